metadata:
  - theos_page: {persona: Theo}
  - junos_page: {persona: Juno}

test_cases:
  - test_case: the default persona answers first
    steps:
      - user: hello
      - utter: utter_persona_greet
      - slot_was_set:
          - persona: Mira
      - user: bye
      - bot: Goodbye, and thanks for the chat.

  - test_case: a switch changes the answers
    steps:
      - user: I start conversations.
      - slot_was_set:
          - persona_answer: 5
      - user: switch to Otto
      - bot: You're now talking to Otto. A calm, exacting loner who trusts routine.
      - user: I start conversations.
      - slot_was_set:
          - persona_answer
      - slot_was_not_set:
          - persona_answer: 5
          - persona

  - test_case: a payload chooses too
    steps:
      - user: '/choose_persona{"persona": "theo"}'
      - slot_was_set:
          - persona: Theo

  - test_case: an unknown name gets the list
    steps:
      - user: hello
      - user: switch to Zork
        assertions:
          - bot_uttered: {utter_name: utter_persona_list, text_matches: "no persona named 'Zork'"}
          - slot_was_not_set: [name: persona]

  - test_case: metadata chooses whenever it changes, and does not undo a typed switch
    metadata: theos_page
    steps:
      - user: hello
      - slot_was_set:
          - persona: Theo
      - user: talk to Hana
      - slot_was_set:
          - persona: Hana
      - user: I like order.
      - slot_was_not_set:
          - persona
      - user: I like order.
        metadata: junos_page
      - slot_was_set:
          - persona: Juno
