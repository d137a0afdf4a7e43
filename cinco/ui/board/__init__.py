"""The Cinco board: the page at `/`, and the same board in a notebook cell.

Read `session.py` first, which is a match as one seat plays it, and `serialise.py`, which is how
the browser is told of it. `page.py` has the messages of a tab at a board. `lobby.py` is the page
at `/`: it adds the menu (`menu.py`), saved matches (`matches.py`, `for_two.py`), their clock
(`timekeeper.py`, `clock.py`), the ladder of Desafíos (`ladder.py`) and the lessons (`practice.py`,
`lessons.py`). `standalone.py` and `notebook.py` are the board without any of that. `hints.py` is
the guide and the coach, and `extras.py`, `manual.py` and `thumb.py` make texts and pictures.
"""
