version: "3.1"

intents:
  - persona_question
  - persona_why
  - choose_persona
  - persona_list
  - persona_fill_in
  - persona_test
  - persona_leave_test
  - persona_visitor_scores
  - persona_mirror
  - persona_unmirror
  - persona_who
  - persona_help
  - persona_greet
  - persona_goodbye

entities:
  - persona:
      influence_conversation: false
  - persona_item:
      influence_conversation: false
  - persona_value:
      influence_conversation: false

# Only the actions set these. A slot mapped from an entity could be set by any visitor's payload.
slots:
  persona:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  persona_trait:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  persona_answer:
    type: any
    mappings:
      - type: custom
  persona_visitor_scores:
    type: any
    mappings:
      - type: custom
  persona_mirroring:
    type: any
    mappings:
      - type: custom
  persona_explanation:
    type: any
    mappings:
      - type: custom
  persona_in_metadata:
    type: any
    mappings:
      - type: custom
  persona_picked:
    type: any
    mappings:
      - type: custom
  persona_test:
    type: any
    mappings:
      - type: custom

# To reword a persona's reply, add its `utter_persona_*` response here. The names are in docs/chat.md.
responses:
  utter_restart:
    - text: Let's start again.
  utter_back:
    - text: I've undone your last message.

# They read the domain for reworded replies.
actions:
  - action_persona_answer: {send_domain: true}
  - action_persona_explain: {send_domain: true}
  - action_persona_choose: {send_domain: true}
  - action_persona_list: {send_domain: true}
  - action_persona_fill_in: {send_domain: true}
  - action_persona_test: {send_domain: true}
  - action_persona_leave_test: {send_domain: true}
  - action_persona_visitor_scores: {send_domain: true}
  - action_persona_mirror: {send_domain: true}
  - action_persona_unmirror: {send_domain: true}
  - action_persona_introduce: {send_domain: true}
  - action_persona_help: {send_domain: true}
  - action_persona_greet: {send_domain: true}
  - action_persona_goodbye: {send_domain: true}

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
