"""The coach's pages as Panel objects."""

from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.component import PageComponent


def analysis_page() -> PageComponent:
    return PageComponent(AnalysisPage)


def playout_page() -> PageComponent:
    return PageComponent(PlayoutPage)


def puzzles_page() -> PageComponent:
    return PageComponent(PuzzlePage)


def review_page() -> PageComponent:
    return PageComponent(ReviewPage)
