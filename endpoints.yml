# For `persona rasa shell` and `persona rasa run`. `persona chat` and `persona serve` start their own action server.
action_endpoint:
  url: http://127.0.0.1:5055/webhook
