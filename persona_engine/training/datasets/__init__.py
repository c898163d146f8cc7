"""The sentences and answers that training and evaluation read."""
