action_endpoint:
  url: http://localhost:5055/webhook

event_broker:
  type: file
  path: events.jsonl
