"""Serves the analysis board by itself.

Run it with `panel serve dashboards/analysis.py --address 127.0.0.1`.
"""

from cinco.ui.coach.routes import analysis_page

analysis_page().servable(title="Cinco")
