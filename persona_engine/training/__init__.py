"""Trains and evaluates the model. It needs the `train` extra, and inference never imports it."""
