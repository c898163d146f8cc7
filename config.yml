recipe: default.v1
assistant_id: persona-engine
language: en

# Light on purpose: the engine reads every message itself, and overrules NLU where they differ.
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    ranking_length: 1  # the ranking is stored with every message, and nothing reads it

policies:
  - name: RulePolicy
    core_fallback_action_name: action_persona_answer
