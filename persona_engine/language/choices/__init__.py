"""Parses either-or questions into two options."""
