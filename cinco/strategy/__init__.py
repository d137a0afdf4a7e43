"""Players, their training, action values and hints."""
