"""The Cinco page as its tests see it: in Chromium (`Guest`), and what a seat may know of a deal."""

import json
import math
import re
import time
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import pytest

import cinco
from cinco.engine.modes.catalogue import CHARACTERS, EXTRA_NAMED
from cinco.game.cards import DECK
from tests import seeds
from tests.browsing import DESKTOP, PHONE, PORTRAIT, Served

AT_REST = ".table:is([data-phase=turn], [data-phase=acted], [data-phase=over])"
NO_ANIMATIONS = """localStorage.setItem("cinco.board.speed", '"none"');
    localStorage.setItem("cinco.board.muted", "true")"""  # sound costs as much time as motion
CARD = re.compile(r"\b(\d{1,2})(?:-| de )(oros|copas|espadas|bastos)")
RAW_KEY = re.compile(r"\b[a-z_]+\.[a-z_0-9]+\b|[{}]|undefined|null|NaN")
SCREENS = [device["viewport"] for device in (PHONE, PORTRAIT, DESKTOP)]
_OTHERS = ((1024, 768), (1280, 800), (1920, 1080), (667, 375), (844, 300), (740, 280), (568, 320))
SCREENS += [{"width": width, "height": height} for width, height in _OTHERS]
LANDSCAPES = [screen for screen in SCREENS if screen["width"] > screen["height"]]
LAYOUT_FAULTS = (Path(__file__).parent / "ui/layout_faults.js").read_text(encoding="utf-8")
_DOUBLE_TAP_SECONDS, _DOUBLE_TAP_PIXELS = 0.4, 30  # a little more than in taps.js
_PANEL_SERVE = ("panel", "serve", "--address", "127.0.0.1")


class Guest:
    """Someone at the page. Each gesture waits for the table to come to rest."""

    def __init__(self, visit):
        self.visit, self.page = visit, visit.page
        self.touch = self.page.evaluate("navigator.maxTouchPoints") > 0
        self._spot, self._tapped_at = (0, 0), 0

    def __call__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def rest(self):
        return self(AT_REST).get_attribute("data-phase")

    def tap(self, target):
        target = self(target) if isinstance(target, str) else target
        # Forced past aria-disabled: such a button explains itself when tapped.
        force = target.get_attribute("aria-disabled") == "true"
        if self.touch and (box := target.bounding_box()):
            self._aim((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        (target.tap if self.touch else target.click)(force=force)
        self._tapped_at = time.monotonic()

    def _aim(self, spot):
        """Waits until a tap there would not be the second half of a double one."""
        if math.dist(spot, self._spot) < _DOUBLE_TAP_PIXELS:
            time.sleep(max(0, self._tapped_at + _DOUBLE_TAP_SECONDS - time.monotonic()))
        self._spot = spot

    def touch_at(self, spot):
        self._aim(spot)
        self.page.touchscreen.tap(*spot)
        self._tapped_at = time.monotonic()

    def play(self, *selectors):
        for selector in selectors:
            self.rest()
            self.tap(selector)
        return self.rest()

    def press(self, *keys):
        for key in keys:
            self.rest()
            self.page.keyboard.press(key)
        return self.rest()

    def start(self, mode="traditional"):
        self.tap(f".mode[data-mode={mode}]")
        if mode == "tutorial":
            self.tap("dialog .go")
        self.rest()
        return self

    def follow_the_star(self):
        """Makes the move that is marked on the cards, by tapping what is marked."""
        best = self(".action[data-hint=best]")
        kind = best.get_attribute("data-kind")
        taps = {
            "draw": [".deck[data-hint=best]"],
            "steal": [".rival[data-hint=best]", ".rival"],
            "discard": [".own[data-hint=best] >> nth=0", ".pile[data-hint=best]"],
            "replace": [".own[data-hint=best] >> nth=0", ".centre[data-hint=best]"],
        }
        return self.play(*taps.get(kind, [action(kind)]))

    def hand(self):
        return self(".own").evaluate_all("places => places.flatMap(place => place.cards)")

    def ranks(self):
        return [int(card.partition("-")[0]) for card in self.hand()]

    def heard(self):
        return " ".join(self("[role=log] p").all_text_contents())


def page_script(name):
    """A script to run in the page, without the comment that is its first line."""
    path = Path(__file__).parent / "ui" / "board" / f"{name}.js"
    return path.read_text(encoding="utf-8").partition("\n")[2]


def assert_fits(guest, screens=SCREENS):
    before, faults = guest.page.viewport_size, []
    for screen in screens:
        guest.page.set_viewport_size(screen)
        if found := guest(".tavern").evaluate(LAYOUT_FAULTS):
            faults.append("{width}x{height}: ".format(**screen) + "; ".join(found))
    guest.page.set_viewport_size(before)
    assert not faults, "\n".join(faults)


def action(kind):
    return f".action[data-kind={kind}]"


def own(rank):
    return f".own[data-card^='{rank}-'] >> nth=0"


def cards_in(text):
    return {f"{rank}-{suit}" for rank, suit in CARD.findall(text)}


def known_to(view):
    """Every card that a seat's own view holds, anywhere."""
    cards = [*view.hand, *view.centre, *view.discards, *view.offer, *sum(view.cuts, ())]
    for e in view.history:
        cards += [e.gave, e.got, e.got_too, e.face_up, *e.saw, *sum(e.swapped or (), ())]
    return {f"{card.rank}-{card.suit}" for card in cards if card}


def seen_by_reader(deal, moves, before_done=False):
    """The cards that C22 lets seat 0 have seen after so many moves, from the open record."""
    opening = deal.opening
    seen = {*opening.hands[0], opening.centre[1], *(card for cut in opening.cuts for card in cut)}
    centre = list(opening.centre)
    for number, move in enumerate(deal.moves[:moves], start=1):
        kind, card, slot = move.action.kind, move.action.card, move.action.slot
        if move.seat == 0 or kind == "steal":
            seen.update(move.drew)
        if kind == "replace" and (move.seat == 0 or slot == 1):
            seen |= {card, centre[slot]}
        if kind == "replace":
            centre[slot] = card
        if kind == "discard":
            seen.add(card)
        if move.centre and not (before_done and number == moves):
            centre = list(move.centre)
            seen.add(centre[1])
    if deal.outcome and moves == len(deal.moves):
        seen.update(deal.hands[1])
    return {f"{card.rank}-{card.suit}" for card in seen}


@lru_cache(maxsize=1)
def seen_by_extras(deal):
    """The cards that extras have shown seat 0 besides, by the number of moves made."""
    seen, truth, so_far = set(), cinco.Deal.replay(deal.opening, rules=deal.rules), [set()]
    for move in deal.moves:
        extra = EXTRA_NAMED.get(move.action.extra or truth.view(move.seat).choosing)
        effect, mine = extra and extra.effect, move.seat == 0
        if effect == "swap_hands" or (mine and effect == "peek_hand" and not move.drew):
            seen.update(truth.hands[1])
        if mine and effect == "peek_centre":
            seen.update(truth.centre)
        if effect in ("discard", "trade", "search_pile"):
            seen.update(filter(None, (move.action.card, *move.drew)))
        truth.replay_move(move)
        so_far.append({f"{card.rank}-{card.suit}" for card in seen})
    return so_far


def assert_nothing_hidden(state, deals):
    table = state["table"]
    deal, moves = deals[table["deal"]], table["moves"]
    seen = seen_by_reader(deal, moves, table["phase"] == "acted")
    if any(deal.opening.extras):
        seen |= seen_by_extras(deal)[moves]
        played = {move.action.extra for move in deal.moves[:moves] if move.seat == 1}
        secret = set(deal.opening.extras[1]) - played - set(CHARACTERS)
        assert not secret & {extra["name"] for extra in table["position"]["extras"][1]}
        for name in secret - set(deal.opening.extras[0]):
            assert f'"{name}"' not in json.dumps(state)
    assert cards_in(json.dumps(state)) <= seen
    assert "seed" not in json.dumps(state)


def hoard(count):
    """A position with so many cards in hand, of as many ranks as can be."""
    ranks = [card.rank for card in sorted(DECK, key=lambda card: card.suit)]
    return {"hands": [ranks[:count], ranks[-1:]], "centre": ranks[-4:-1]}


def first_seed(wanted):
    return next(seed for seed in range(10**5) if wanted(cinco.Deal(seed)))


@pytest.fixture
def reader_starts(request):
    """The next match begins on the reader's turn, so nothing depends on the rival's first move."""
    seeds.begin(request.node.nodeid, first_seed(lambda deal: deal.starter == 0))


@pytest.fixture(scope="session")
def stage(tmp_path_factory):
    """`panel serve` with the real dashboard at /play, and arranged boards at /staged."""
    scripts = ("dashboards/play.py", "tests/ui/board/staged.py")
    with Served(tmp_path_factory.mktemp("stage"), (*_PANEL_SERVE, *scripts)) as served:
        yield served


@pytest.fixture
def enter(visit):
    """`enter(url)` opens the page as a Guest, who must meet no error and no outside request."""
    guests = []

    def open_page(url, device=DESKTOP, *, animated=False, script="", **options):
        script = script if animated else f"{NO_ANIMATIONS};{script}"
        guests.append(Guest(visit(url, device, script=script, **options)))
        return guests[-1]

    yield open_page
    for guest in guests:
        assert (guest.visit.errors, guest.visit.outside) == ([], [])


@pytest.fixture
def staged(stage, enter):
    """`staged(hands=..., centre=...)` seats a Guest at that position: see staged.py."""

    def open_scene(device=DESKTOP, options=None, **scene):
        url = f"{stage.url}/staged?scene={quote(json.dumps(scene))}"
        return enter(url, device, **(options or {}))

    return open_scene
