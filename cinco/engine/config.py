"""The numbers of the rules: points and limits. Everything else takes them from here."""

GOAL = 5  # the sum to call
HAND_SIZE = 3  # C3

LONE_FIVE_POINTS, SUM_FIVE_POINTS = 5, 2  # C16
APPROXIMATION_POINTS = 1  # C18: for the nearer sum, and for each in a tie
FORFEIT_POINTS = 1  # C15

FORFEIT_EMPTIES = 3  # C15
TURN_CAP = 1000  # C19
TARGETS = (15, 45)  # C20: a game and a series
MAX_SCORE = 999  # that a position or a hint accepts

# The winner's points, by the name of the ending and in the order of the engine's numbers.
ENDING_POINTS = {
    "lone_five": LONE_FIVE_POINTS,
    "sum_five": SUM_FIVE_POINTS,
    "approximation": APPROXIMATION_POINTS,
    "tie": APPROXIMATION_POINTS,
    "forfeit": FORFEIT_POINTS,
    "capped": APPROXIMATION_POINTS,
}

# A result is what a deal was worth to a player: own points less the rival's. The worst comes first.
RESULTS = tuple(sorted({sign * n for n in ENDING_POINTS.values() for sign in (-1, 0, 1)}))
# Own points and the rival's, by result.
GAINS = tuple((max(n, 0), max(-n, 0)) if n else (APPROXIMATION_POINTS,) * 2 for n in RESULTS)
