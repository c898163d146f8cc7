"""The trained model, which predicts an item's parameters from a sentence."""
