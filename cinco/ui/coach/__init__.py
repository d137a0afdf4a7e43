"""The coach: the review of a match, the puzzles and the analysis board."""
