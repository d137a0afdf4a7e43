"""Serves The Cousins' War by itself.

Run it with `panel serve dashboards/cousins.py --address 127.0.0.1`.
"""

from cinco.ui.cousins.page import cousins_page

cousins_page().servable(title="The Cousins’ War")
