"""The range explorer without a browser: its buttons, its sentence, its grids and its link."""

import html
import re
from urllib.parse import parse_qs

import numpy as np
import pytest

from cinco import Line
from cinco.core.texts import LANGUAGES
from cinco.game.lines.exploring import next_turns
from cinco.stats import ranges
from cinco.stats.estimates import where
from cinco.ui import plots
from cinco.ui.dashboard.line_markup import LineMarkup
from cinco.ui.plots.words import Words
from tests.ui.dashboard.test_views import markup, opened


def explorer(line="", language="en", **query):
    return opened(language, view="ranges", line=line, **query)


def line_of_link(dashboard):
    (query,) = re.findall(r'href="analysis\?([^"]+)"', markup(dashboard))
    return Line.parse(parse_qs(html.unescape(query))["line"][0])


def test_taps_go_on_and_back_and_a_second_tap_on_one_button_changes_nothing():
    dashboard = explorer()
    topic = dashboard.topic
    for value in ("0 up 6+", "0 up 6+", "1 I discard 2", "1 I discard 2", "2 he flies"):
        topic.tap("next", value)
    assert topic.query() == {"line": "up 6+: I discard 2"}
    assert parse_qs(dashboard.browser.search)["line"] == [topic.line]
    five = Words().percent(ranges.fives(topic.line)["estimate"][0])
    assert topic.answer().startswith(f"A low discard that leaves 2 cards is a 5 about {five} ")
    topic.tap("back", "0")
    assert topic.query() == {}


def test_a_tapped_hand_opens_on_the_board_in_the_seat_that_holds_it():
    dashboard = explorer("up 7: I discard 9", hand="1 4 6+")
    line = line_of_link(dashboard)
    assert str(line).endswith("up 7: he discards 9") and line.start.hand[:2] == (1, 4)
    assert "With 1·4·6+" in markup(dashboard)


def test_a_line_that_cannot_be_followed_is_told_why_and_stays_text():
    dashboard = explorer("up 7: he discards 9", "es")
    dashboard.topic.line = "up 7: he discards 9, he draws <img src=x>"
    assert "Ronda 1" in dashboard.topic.answer() and "<img" not in markup(dashboard)
    assert str(dashboard.topic.shown) == "up 7: he discards 9"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("deal 2 5 10 / up 7: I discard 2", "A low discard that leaves 2 cards is a 5 about"),
        ("at_once / up 7: he draws", "A draw that leaves 4 cards is hardly ever a 5"),
        ("up 7: he draws, I pass / up 2: he steals 9", "cannot be a 5 here"),
        ("hand 5 9 / up 7 / rival 1 / last discard discard", "Here he holds 5 about"),
        ("hand 5 9 / rival 1 / up 7: I pass", "likeliest hand is"),
        (
            "up 7: he discards 9, I steal 2 / up 1: he passes, I pass / up 1: he discards 3",
            "leaves the hand empty",
        ),
        ("up 7: he discards 9, I pass / up 1: he calls, he shows 2 3", "made with 2·3"),
        ("at_once / up 7: he discards 9, he is to move", "is a 5 about 100%"),
        ("at_once / deal 1 4 9 / up 7: I discard 9", "is a 5 about 100%"),
        ("score 14 3 / deck 40 / second / up 7:", "Nobody has given anything away"),
        ("hand 5 9", "name its face-up card first"),
    ],
)
def test_every_kind_of_line_has_its_sentence(line, said):
    dashboard = explorer(line)
    assert said in dashboard.topic.answer()
    assert not re.search(r"\bnan\b|[{}]|None", markup(dashboard))
    if dashboard.topic.shown.awaits != "nothing":
        assert not line_of_link(dashboard).is_public


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_button_is_worded_as_a_line_can_be_typed(language):
    line = Line.parse("at_once / deal 1 4 9 / up 7: he swaps left")
    writer = LineMarkup(Words(language, "ranges"))
    for turn in next_turns(line).values():
        longer = line.then(*turn)
        text = re.findall(r'aria-label="([^"]+)"', writer.trail(longer, False))[-1]
        assert Line.parse(f"{line}, {text}") == longer


def test_the_grids_give_each_hand_one_cell_whose_stripes_are_its_mix():
    strategy = ranges.strategy("up 7: he discards 9")
    plot = plots.strategy_grid(strategy)
    cells = plot.select_one({"name": "cells"}).data_source.data
    drawn = strategy[np.isfinite(cells["x"])]
    assert sorted(drawn["hand"]) == sorted(strategy["hand"].unique())
    steals = where(strategy, action="steal").set_index("hand")["mix"][drawn["hand"]]
    stripes = next(item for item in plot.legend[0].items if item.label.value == "Steal")
    assert stripes.renderers[0].data_source.data["width"] == pytest.approx(0.94 * steals)

    hands = ranges.hands("up 7: he discards 9")
    cells = plots.range_grid(hands).select_one({"name": "cells"}).data_source.data
    assert len(set(zip(cells["x"], cells["y"], strict=True))) == len(hands)
