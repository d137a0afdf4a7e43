"""Serves the puzzles by itself.

Run it with `panel serve dashboards/puzzles.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/puzzles")
