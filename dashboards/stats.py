"""Serves the strategy dashboard by itself.

Run it with `panel serve dashboards/stats.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/stats")
