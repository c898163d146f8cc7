"""The web server of `persona serve`. A request passes through `access`, a channel and `validator` to Rasa."""
