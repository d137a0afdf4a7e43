"""Every message of every page, and the readers that no other test fuzzes: refused, or taken."""

import base64
import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco import Match, Position, Rules
from cinco.coach.progress import Progress, read_progress, trends
from cinco.core.checks import display_name
from cinco.game.position_text import ranks_in
from cinco.game.rules import change_house_rules
from cinco.stats import exact
from cinco.store import open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.classroom.page import ClassPage
from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.cousins.page import CousinsPage
from cinco.ui.notebook import check
from cinco.ui.server.addresses import public_url
from tests.fuzzing import json_values, mutated, spliced
from tests.pairs import HERE, pair
from tests.processes import ROOT
from tests.tabs import Tab

PROGRESS = (ROOT / "tests/samples/progress-1.json").read_bytes()
SETUPS = [{"mode": "traditional"}, {"mode": "traditional", "target": 45}, {"house": "york"}]
# The fields of bodies that are read without a shape.
LOOSE = ("kind", "card", "slot", "name", "cards", "action", "code", "open", "resume")


def alone(page):
    return [Tab(page)]


def with_a_finished_match(page):
    host, _ = pair()
    host.send("resign", match=host.match)
    return [Tab(page, host.token)]


def in_a_class():
    teacher, pupil = Tab(ClassPage), Tab(ClassPage)
    teacher.send("create", name="5.º B")
    pupil.send("join", code=teacher.state["class"]["code"], name="Ana")
    return [teacher, pupil]


SCENES = {
    "lobby": lambda: alone(LobbyPage),
    "friends": pair,
    "cousins": lambda: pair(CousinsPage, house="york"),
    "class": in_a_class,
    "review": lambda: with_a_finished_match(ReviewPage),
    "puzzles": lambda: with_a_finished_match(PuzzlePage),
    "analysis": lambda: alone(AnalysisPage),
    "playout": lambda: alone(PlayoutPage),
}


def handlers_of(page):
    """Each with the fields that it reads."""
    found = {}
    for name, method in sorted(page.handlers.items()):
        shape = getattr(method.handling.read, "__self__", None)
        fields = shape.model_fields.items() if shape else ()
        found[name] = [field.alias or key for key, field in fields] or LOOSE
    return found


def likely_values(tab):
    """So that most messages get past the check of their shape."""
    listed = open_store().matches.list_matches_of(tab.page.owner, LobbyPage.game_type(), True, 1, 0)
    return {
        "match": [tab.match or "", *(each.id for each in listed)],
        "code": [(tab.state.get("class") or {}).get("code", "")],
        "here": [HERE, "http://[", "javascript:x"],
        "setup": SETUPS,
        "names": [["Ana", ""]],
        "name": ["Ana", "sum", "\ud800", "\0"],
        "mode": ["traditional", "tutorial"],
        "kind": ["draw", "pass", "done"],
        "position": ["hand 1 4 9 / up 7"],
        "text": ["hand 1 4 9 / up 7"],
        "file": [base64.b64encode(gzip.compress(PROGRESS)).decode()],
    }


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES)
def test_no_message_makes_a_page_fail(scene, caplog):
    handlers = handlers_of(SCENES[scene]()[0].page)
    usual = st.sampled_from([0, 1, -1, 2**63, True, False])
    taken = set()

    @settings(max_examples=100)
    @given(st.data())
    def converse(data):
        tabs = SCENES[scene]()
        for _ in range(12):
            tab, name = data.draw(st.sampled_from(tabs)), data.draw(st.sampled_from([*handlers]))
            likely, body = likely_values(tab), {}
            for field in handlers[name]:
                if (way := data.draw(st.integers(0, 7))) < 6 and field in likely:
                    body[field] = data.draw(st.sampled_from(likely[field]))
                elif way > 3:
                    body[field] = data.draw(json_values if way == 7 else usual)
            reply = tab.send(name, **body)
            assert reply.get("code") != "fault" and not caplog.records, (name, body)
            taken.update([name] * ("code" not in reply))

    converse()
    assert len(taken) >= len(handlers) / 3


@settings(max_examples=300)
@given(mutated(json.loads(PROGRESS)).map(json.dumps).map(str.encode) | spliced(PROGRESS))
def test_a_progress_file_is_refused_or_can_be_kept_and_shown(source):
    try:
        read = read_progress(source)
    except ValueError:
        return
    if read:
        progress = Progress(open_store().owners.new())
        progress.join(read)
        trends(list(progress.tallies().values()))
        assert read_progress(progress.to_json().encode())


def read_rule(text):
    return change_house_rules(Rules(), [text])


READERS = {
    b"lone_five=1": read_rule,
    b"no_repeat=no": read_rule,
    b"hand 1 4 10 / up 7 / deck 40 / hand_size 4": Position.parse,
    b"https://example.org:8443/cinco/": public_url,
    "José Ñu".encode(): display_name,
    b"5 Rey": lambda text: exact.chance_of_holding(ranks_in(text)),
    b"1.100,5 / 3 %": lambda text: check("value", text),
    (ROOT / "tests/samples/match-2.json").read_bytes(): Match.from_json,
}


@pytest.mark.parametrize("sample", READERS, ids=lambda sample: sample[:12].decode())
def test_a_text_is_read_or_refused(sample):
    READERS[sample](sample.decode())

    @settings(max_examples=200)
    @given(spliced(sample).map(lambda text: text.decode(errors="replace")) | st.text(max_size=12))
    def read(text):
        with suppress(ValueError):
            READERS[sample](text)

    read()
