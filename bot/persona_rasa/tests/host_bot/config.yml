recipe: default.v1
assistant_id: host
language: en
pipeline:
  - name: KeywordIntentClassifier
policies:
  - name: MemoizationPolicy
    max_history: 8
  - name: RulePolicy
