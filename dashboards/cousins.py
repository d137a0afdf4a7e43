"""Serves The Cousins' War by itself.

Run it with `panel serve dashboards/cousins.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/cousins")
