"""Serves the tavern by itself.

Run it with `panel serve dashboards/play.py --address 127.0.0.1`.
"""

from cinco.ui.board.lobby import board_page

board_page().servable(title="Cinco")
