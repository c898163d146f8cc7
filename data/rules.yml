version: "3.1"

rules:
  - rule: Answer a question
    steps:
      - intent: persona_question
      - action: action_persona_answer

  - rule: Explain the last answer
    steps:
      - intent: persona_why
      - action: action_persona_explain

  - rule: Switch persona
    steps:
      - intent: choose_persona
      - action: action_persona_choose

  - rule: List the personas
    steps:
      - intent: persona_list
      - action: action_persona_list

  - rule: Have the persona fill in the IPIP-50
    steps:
      - intent: persona_fill_in
      - action: action_persona_fill_in

  - rule: Give the visitor the short test
    steps:
      - intent: persona_test
      - action: action_persona_test

  - rule: Leave the short test
    steps:
      - intent: persona_leave_test
      - action: action_persona_leave_test

  - rule: Show the visitor's scores
    steps:
      - intent: persona_visitor_scores
      - action: action_persona_visitor_scores

  - rule: Mirror the visitor
    steps:
      - intent: persona_mirror
      - action: action_persona_mirror

  - rule: Stop mirroring the visitor
    steps:
      - intent: persona_unmirror
      - action: action_persona_unmirror

  - rule: Say who is speaking
    steps:
      - intent: persona_who
      - action: action_persona_introduce

  - rule: Say what the bot can do
    steps:
      - intent: persona_help
      - action: action_persona_help

  - rule: Greet
    steps:
      - intent: persona_greet
      - action: action_persona_greet

  - rule: Say goodbye
    steps:
      - intent: persona_goodbye
      - action: action_persona_goodbye
