# Run it with: persona test
# It holds for any persona. To test one of yours, begin with a step such as `user: switch to Theo`.
test_cases:
  - test_case: answers a question, and explains the answer
    steps:
      - user: Do you enjoy parties?
        assertions:
          - action_executed: action_persona_answer
          - slot_was_set:
              - name: persona_trait
                value: extraversion
      - user: why do you say that?
        assertions:
          - bot_uttered:
              text_matches: "(?i)extraversion"
