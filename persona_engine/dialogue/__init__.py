"""Dialogue management, independent of Rasa.

`conversation` routes a message: it resolves the persona (`resolver`), calls the engine, applies the safety policy
(`safety`), and calls the handler for the message's kind (`handlers`), which updates `state` and returns `responses`.
"""
