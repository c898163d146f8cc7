test_cases:
  - test_case: why gives the trait and the score
    steps:
      - user: I am the life of the party.
      - user: why?
        assertions:
          - action_executed: action_persona_explain
          - bot_uttered: {utter_name: utter_persona_why, text_matches: 'extraversion.* 35 out of 40'}

  - test_case: after a switch, it says whose answer that was
    steps:
      - user: I like order.
      - user: switch to Theo
      - user: why?
        assertions:
          - bot_uttered: {text_matches: "Mira's.* conscientiousness.* 30 out of 40"}

  - test_case: there is nothing to explain at first, or after a refusal
    steps:
      - user: why?
      - utter: utter_persona_no_rating
      - user: I like order.
      - user: What's the weather?
      - slot_was_set:
          - persona_answer: null
      - user: why?
      - utter: utter_persona_no_rating
