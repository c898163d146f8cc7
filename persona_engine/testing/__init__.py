"""Conversation tests in Rasa's end-to-end format, run through the real bot.

`discovery` finds the files, `case_files` reads them into `cases`, and `runner` sends each case's messages to the `bot`
and checks the `expectations`. pytest imports this package on every run, so it has no imports.
"""

CHANNEL = "persona_test"
