"""Serves the analysis board by itself.

Run it with `panel serve dashboards/analysis.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/analysis")
