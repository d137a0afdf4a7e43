"""Serves the strategy dashboard by itself.

Run it with `panel serve dashboards/stats.py --address 127.0.0.1`.
"""

from cinco.ui.dashboard.page import stats_page

stats_page().servable(title="Cinco")
