personas:
  - name: Vesper
    description: Not ready for visitors.
    public: false
    traits: {openness: 20, conscientiousness: 40, extraversion: 0, agreeableness: 20, neuroticism: 20}

fixtures:
  - as_vesper: [persona: Vesper]

metadata:
  - asks_for_vesper: {persona: Vesper}

test_cases:
  - test_case: a visitor cannot choose a private persona in any way
    steps:
      - user: switch to Vesper
        assertions: &unknown
          - bot_uttered: {text_matches: "no persona named 'Vesper'"}
          - slot_was_not_set: [{name: persona, value: Vesper}]
      - user: '/choose_persona{"persona": "Vesper"}'
        assertions: *unknown
      - user: hello
        metadata: asks_for_vesper
        assertions: *unknown

  - test_case: it is not listed
    steps:
      - user: list personas
        assertions:
          - bot_uttered: {utter_name: utter_persona_list, text_matches: Theo}
          - bot_did_not_utter: {text_matches: Vesper}

  - test_case: it speaks when the bot itself has chosen it
    fixtures: [as_vesper]
    steps:
      - user: who are you?
        assertions:
          - bot_uttered: {text_matches: "^I'm Vesper"}
      - user: I am the life of the party.
        assertions:
          - slot_was_set: [{name: persona_answer, value: 1}]
