"""The Rasa adapter: `actions` passes the tracker's `message` and slots to a `Conversation`, and `rendering` converts
its replies to Rasa messages."""

# The environment variable that names the initial persona, overriding the database's default.
DEFAULT_VARIABLE = "PERSONA_DEFAULT"
# The environment variable that is set to 1 when the shell is the only channel that reaches this action server.
SHELL_VARIABLE = "PERSONA_SHELL"
