"""What judges a game: mistakes, reviews and puzzles."""
