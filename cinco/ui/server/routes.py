"""The pages of `cinco play`. Each is imported when first visited."""

from typing import NamedTuple


class Route(NamedTuple):
    """A page of the server: what builds it, and the title of its tab."""

    factory: str  # "module:function"; the function returns any Panel object
    title: str


ROUTES: dict[str, Route] = {
    "/": Route("cinco.ui.board.lobby:board_page", "Cinco"),
    "/review": Route("cinco.ui.coach.routes:review_page", "Cinco"),
    "/puzzles": Route("cinco.ui.coach.routes:puzzles_page", "Cinco"),
    "/analysis": Route("cinco.ui.coach.routes:analysis_page", "Cinco"),
    "/playout": Route("cinco.ui.coach.routes:playout_page", "Cinco"),
    "/class": Route("cinco.ui.classroom.page:class_page", "Cinco"),
    "/stats": Route("cinco.ui.dashboard.page:stats_page", "Cinco"),
    "/cousins": Route("cinco.ui.cousins.page:cousins_page", "The Cousins’ War"),
}
THUMB_SHEET = "cinco.ui.board.thumb:thumb_html"  # plain HTML, at /thumb
