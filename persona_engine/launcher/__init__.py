"""Creates Rasa's environment and model, and starts and stops the bot's two processes. Start reading at `bot`."""

LOOPBACK = "127.0.0.1"
