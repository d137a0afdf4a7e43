"""Serves the puzzles by itself.

Run it with `panel serve dashboards/puzzles.py --address 127.0.0.1`.
"""

from cinco.ui.coach.routes import puzzles_page

puzzles_page().servable(title="Cinco")
