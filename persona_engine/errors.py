"""The exception for user-facing errors."""


class PersonaError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""
