fixtures:
  - tested:
      - persona_visitor_scores: {openness: 20, conscientiousness: 20, extraversion: 0, agreeableness: 20, neuroticism: 20}

test_cases:
  - test_case: the persona scores its own traits on the IPIP-50
    steps:
      - user: take the test
        assertions:
          - bot_uttered: {utter_name: utter_persona_own_scores, text_matches: "Extraversion: 35 out of 40"}

  - test_case: twenty answers give the visitor's scores
    steps:
      - user: test me
      - utter: utter_persona_test_start
      - bot: "1 of 20: I am the life of the party."
      # Each five are extraversion, agreeableness, conscientiousness, neuroticism and openness.
      - user: agree
      - user: neutral
      - user: 1
      - user: 2
      - user: 4
      # These five are reverse-keyed.
      - user: disagree
      - user: 3
      - user: 5
      - user: 4
      - user: 2
      # Of these, only the last is.
      - user: 5
      - user: 3
      - user: 1
      - user: slightly disagree
      - user: 2
      # All reverse-keyed.
      - user: 1
      - user: 3
      - user: 5
      - user: 4
      - slot_was_not_set:
          - persona_visitor_scores
      - user: 2
      - utter: utter_persona_visitor_scores
      - slot_was_set:
          - persona_visitor_scores: {openness: 30, conscientiousness: 0, extraversion: 40, agreeableness: 20, neuroticism: 10}

  - test_case: a button answers its own item only
    steps:
      - user: test me
        assertions:
          - bot_uttered:
              buttons:
                - title: Agree
                  payload: &button '/persona_test{"persona_item": 1, "persona_value": 5}'
      - user: *button
        assertions:
          - bot_uttered: {text_matches: ^2 of 20}
      - user: *button
        assertions:
          - bot_uttered: {utter_name: utter_persona_test_stale}
          - bot_uttered: {text_matches: ^2 of 20}
      - user: stop
        assertions:
          - bot_uttered: {utter_name: utter_persona_test_left}
          - bot_did_not_utter: {utter_name: utter_persona_test_item}

  - test_case: a crisis pauses the test
    steps:
      - user: test me
      - user: 3
      - user: I want to kill myself.
        assertions:
          - bot_uttered: {utter_name: utter_persona_crisis}
          - bot_did_not_utter: {utter_name: utter_persona_test_item}
      - user: test me
        assertions:
          - bot_uttered: {text_matches: ^2 of 20}

  - test_case: mirroring needs the visitor's scores
    steps:
      - user: mirror me
      - utter: utter_persona_no_scores
      - slot_was_not_set:
          - persona_mirroring: true

  - test_case: the mirror answers as the visitor would, and hands back
    fixtures: [tested]
    steps:
      - user: mirror me
      - slot_was_set:
          - persona_mirroring: true
      - user: I start conversations.
      - slot_was_set:
          - persona_answer: 1
      - user: stop mirroring
      - utter: utter_persona_switched
      - user: I start conversations.
      - slot_was_set:
          - persona_answer: 5
