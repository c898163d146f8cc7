# The channels of `persona serve` for a bot with no credentials.yml. A bot that has one gets only the channels that it
# lists, with the options below as defaults.
rest:

socketio:
  user_message_evt: user_uttered
  bot_message_evt: bot_uttered
  session_persistence: true
