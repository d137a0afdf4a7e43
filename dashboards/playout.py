"""Serves the board for playing a position out by itself.

Run it with `panel serve dashboards/playout.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/playout")
