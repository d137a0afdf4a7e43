"""The coach's pages: the analysis board, the review of a match, and the puzzles.

Read `page.py` and `jobs.py` first, which all of them share, and then `analysis.py`, which keeps
nothing, and whose answers `analysis_board.py` writes.
`matches.py` has an owner's finished matches judged by `reviewer.py`, for `review.py` and
`puzzles.py`. `playout.py` and `playout_session.py` play a step out on the board.
`serialise.py` writes what the browser is told, and `routes.py` wraps each page for Panel.
"""
