"""Population norms, and the response model from which respondents are simulated."""
