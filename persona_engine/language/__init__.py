"""English text processing: parses a message into the encoder's input, and renders a rating as text."""
