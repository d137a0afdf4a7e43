"""The coach's pages as Panel objects."""

from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.shell import Shell


def analysis_page() -> Shell:
    return Shell(AnalysisPage)


def playout_page() -> Shell:
    return Shell(PlayoutPage)


def puzzles_page() -> Shell:
    return Shell(PuzzlePage)


def review_page() -> Shell:
    return Shell(ReviewPage)
