"""Serves a teacher's class by itself.

Run it with `panel serve dashboards/classroom.py`. Only this machine is shown the page.
"""

from cinco.ui.scripts import show_route

show_route("/class")
