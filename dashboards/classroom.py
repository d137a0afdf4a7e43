"""Serves a teacher's class by itself.

Run it with `panel serve dashboards/classroom.py --address 127.0.0.1`.
"""

from cinco.ui.classroom.page import class_page

class_page().servable(title="Cinco")
