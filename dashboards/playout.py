"""Serves the board for playing a position out by itself.

Run it with `panel serve dashboards/playout.py --address 127.0.0.1`.
"""

from cinco.ui.coach.routes import playout_page

playout_page().servable(title="Cinco")
