"""Serves the review of a match by itself.

Run it with `panel serve dashboards/review.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/review")
