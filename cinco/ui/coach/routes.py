"""The coach's pages as Panel objects."""

from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.component import PageComponent


def analysis_page() -> PageComponent:
    """Return a new tab's analysis board, the page at `/analysis`."""
    return PageComponent(AnalysisPage)


def playout_page() -> PageComponent:
    """Return a new tab's board for playing a position out, the page at `/playout`."""
    return PageComponent(PlayoutPage)


def puzzles_page() -> PageComponent:
    """Return a new tab's puzzles, the page at `/puzzles`."""
    return PageComponent(PuzzlePage)


def review_page() -> PageComponent:
    """Return a new tab's review of a match, the page at `/review`."""
    return PageComponent(ReviewPage)
