version: "3.1"

intents: [menu, order, crash, misreply, remind, reminded, report]
entities: [size]

slots:
  size:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: size

responses:
  utter_menu:
    - text: Which size?
      buttons:
        - title: Small
          payload: '/order{{"size": "small"}}'
  utter_ordered:
    - text: Ordered {size}.
  utter_reminded:
    - custom:
        data:
          text: Time is up.

actions: [action_crash, action_misreply, action_remind, action_report]
