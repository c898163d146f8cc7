"""Measures a model on the development or the test split."""
