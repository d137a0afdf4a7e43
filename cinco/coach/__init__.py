"""The coach, which judges how a game was played.

Read `mistakes` first: it decides whether one move is a mistake and what it cost. `review` applies
that to every move of a finished match. `puzzles` defines a puzzle and its file, and `mining` finds
puzzles in simulated deals. `progress` keeps a learner's attempts, rating and kinds of mistake.
"""
