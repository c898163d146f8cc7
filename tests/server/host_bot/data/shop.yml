version: "3.1"

rules:
  - rule: menu
    steps: [{intent: menu}, {action: utter_menu}]
  - rule: order
    steps: [{intent: order}, {action: utter_ordered}]
  - rule: crash
    steps: [{intent: crash}, {action: action_crash}]
  - rule: misreply
    steps: [{intent: misreply}, {action: action_misreply}]
  - rule: remind
    steps: [{intent: remind}, {action: action_remind}]
  - rule: reminded
    steps: [{intent: reminded}, {action: utter_reminded}]
  - rule: report
    steps: [{intent: report}, {action: action_report}]
