"""Parses the response scale that a question requests."""
