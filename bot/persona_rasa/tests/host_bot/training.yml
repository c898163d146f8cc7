version: "3.1"
nlu:
  - {intent: chat, examples: "- hello\n"}
  - {intent: order, examples: "- pizza\n"}
stories:
  - story: The same word means three things
    steps:
      - intent: order
      - action: utter_pizza
      - intent: affirm
      - action: utter_cheese
      - intent: affirm
      - action: utter_deliver
      - intent: affirm
      - action: utter_ordered
rules:
  - rule: Chat
    steps: [{intent: chat}, {action: utter_chat}]
  - rule: Remind
    steps: [{intent: remind}, {action: utter_reminder}]
  - rule: Begin the form
    steps: [{intent: book}, {action: trip_form}, {active_loop: trip_form}]
  - rule: End the form
    condition: [{active_loop: trip_form}]
    steps: [{action: trip_form}, {active_loop: null}, {slot_was_set: [{requested_slot: null}]}, {action: utter_booked}]
