"""Serves the review of a match by itself.

Run it with `panel serve dashboards/review.py --address 127.0.0.1`.
"""

from cinco.ui.coach.routes import review_page

review_page().servable(title="Cinco")
