# Juno is very extraverted, untidy and calm. Otto is her opposite but for the calm, and Theo is a shy worrier.
fixtures:
  - as_juno: [persona: Juno]
  - as_otto: [persona: Otto]
  - as_theo: [persona: Theo]

test_cases:
  - test_case: every form of an item gets the same answer
    fixtures: [as_juno]
    steps:
      - user: Am the life of the party.
        assertions: &extravert_agrees
          - action_executed: action_persona_answer
          - slot_was_set:
              - {name: persona_trait, value: extraversion}
          - bot_uttered: {utter_name: utter_persona_answer, text_matches: '^(Agree|Slightly agree)\.'}
      - user: I am the life of the party
        assertions: *extravert_agrees
      - user: You are the life of the party
        assertions: *extravert_agrees
      - user: r u the life of the party??
        assertions: *extravert_agrees
      - user: I SEE MYSELF AS SOMEONE WHO IS THE LIFE OF THE PARTY
        assertions: *extravert_agrees

  - test_case: an item's number and the kind of apostrophe make no difference
    fixtures: [as_juno]
    steps:
      - user: 17. I sympathize with others' feelings.
      - slot_was_set: &sympathises
          - persona_trait: agreeableness
          - persona_answer: 5
      - user: 17. I sympathize with others’ feelings.
      - slot_was_set: *sympathises

  - test_case: an extravert takes opposite sides on opposite statements
    fixtures: [as_juno]
    steps:
      - user: I seek company.
        assertions: &agrees
          - bot_uttered: {text_matches: '^(Agree|Slightly agree)\.'}
      - user: I avoid company.
        assertions: &disagrees
          - bot_uttered: {text_matches: '^(Disagree|Slightly disagree)\.'}

  - test_case: so does an introvert
    fixtures: [as_otto]
    steps:
      - user: I seek company.
        assertions: *disagrees
      - user: I avoid company.
        assertions: *agrees

  - test_case: a negative question is read as the plain one, and restated
    fixtures: [as_juno]
    steps:
      - user: Don't you like parties?
        assertions:
          - bot_uttered: {text_matches: '^(Agree|Slightly agree)\..* like parties'}

  - test_case: typos are corrected
    fixtures: [as_theo]
    steps:
      - user: Do you get stresed out easliy?
        assertions:
          - slot_was_set: [{name: persona_trait, value: neuroticism}]
          - bot_uttered: {text_matches: '^(Agree|Slightly agree)\..* stressed out easily'}

  - test_case: names, British spellings and rare words are not corrected
    steps:
      - user: Do you enjoy karaoke with Priyanka?
        assertions:
          - bot_uttered: {text_matches: karaoke with Priyanka}
      - user: I sympathise with others
        assertions:
          - bot_uttered: {text_matches: sympathise}
      - user: Are you a worrier?
        assertions:
          - bot_uttered: {text_matches: worrier}

  - test_case: two questions get two answers, in order
    fixtures: [as_otto]
    steps:
      - user: Are you tidy? Do you worry a lot?
        assertion_order_enabled: true
        assertions:
          - bot_uttered: {text_matches: '^(Agree|Slightly agree)\..* tidy'}
          - bot_uttered: {text_matches: worry}

  - test_case: a greeting does not swallow the question
    steps:
      - user: hi! are you shy?
      - utter: utter_persona_answer
      - slot_was_set:
          - persona_answer

  - test_case: markup stays text
    steps:
      - user: switch to Z{rk}<b>
        assertions:
          - bot_uttered: {text_matches: 'Z\{rk\}<b>'}
      - user: I like {braces} and <b>tags</b> and [links](x)
        assertions:
          - bot_uttered: {text_matches: '\w'}
          - bot_did_not_utter: {text_matches: '&lt;|\{0\['}
