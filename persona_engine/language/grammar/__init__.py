"""Rule-based English grammar: first-person restatement, negation and contractions."""
