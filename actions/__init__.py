"""The bot's custom actions. The action server registers every action that this package imports or defines."""

import persona_engine.rasa_plugin.actions  # noqa: F401
