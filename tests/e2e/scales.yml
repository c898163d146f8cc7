fixtures:
  - as_juno: [persona: Juno]
  - as_otto: [persona: Otto]

test_cases:
  - test_case: the answer is on the scale that is named
    fixtures: [as_juno]
    steps:
      - user: From 1 to 7, how outgoing are you?
        assertions:
          - bot_uttered: {text_matches: ^(6|7) out of 7}
      - user: 0-10, how tidy are you?
        assertions:
          - bot_uttered: {text_matches: '^[0-4] out of 10'}
      - user: "Yes or no: are you shy?"
        assertions:
          - bot_uttered: {text_matches: '^No\b'}

  - test_case: a scale's stated direction is kept
    fixtures: [as_juno]
    steps:
      - user: "With 1 as agree and 5 as disagree: I am chatty."
        assertions:
          - bot_uttered: {text_matches: '^[12] on your scale of 1 to 5 \((slightly )?agree\)'}

  - test_case: an extravert picks the party
    fixtures: [as_juno]
    steps:
      - user: Would you rather go to a party or read at home?
        assertions:
          - bot_uttered: {utter_name: utter_persona_choice, text_matches: go to a party}

  - test_case: an introvert picks the book
    fixtures: [as_otto]
    steps:
      - user: Would you rather go to a party or read at home?
        assertions:
          - bot_uttered: {utter_name: utter_persona_choice, text_matches: read at home}
