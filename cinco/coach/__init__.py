"""The coach, which judges how a game was played.

Read `mistakes` first: it decides whether one move is a mistake and what it cost. `review` applies
that to every move of a finished match. `puzzles` defines a puzzle and its file, and `mining` finds
puzzles in simulated deals. `attempts` says how a learner stands with one puzzle, and `progress`
keeps all of those, with the rating and the kinds of mistake.
"""
