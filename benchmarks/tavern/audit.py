"""Checks what guests were shown against the store, and the store against an unbroken replay."""

from collections.abc import Iterable
from pathlib import Path

from benchmarks.tavern.guest import Guest
from cinco.core.documents import Json
from cinco.game import notation
from cinco.game.match import Match
from cinco.store import Store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.serialise import serialise_position


def audit(path: Path, guests: Iterable[Guest]) -> int:
    """Check each position shown to the guests against the store at `path`, and return how many.

    Raises AssertionError if one was lost, was changed or is someone else's.
    """
    store = Store(path)
    checked = 0
    for guest in guests:
        owner = store.owners.of_browser(guest.token)
        replays = {}
        for match_id, revision, position in guest.shown:
            if match_id not in replays:
                saved = store.matches.open(owner, LobbyPage.game_type(), match_id).game
                replays[match_id] = _replay(saved, guest.seat)
            if replays[match_id].get(revision) != _cards(position):
                raise AssertionError(
                    f"Match {match_id} does not hold what was shown at revision {revision}."
                )
            checked += 1
    store.database.close()
    return checked


def _replay(saved: Match, seat: int) -> dict[int, Json]:
    """Replay a match from its seed, and return the cards that a seat saw at each revision."""
    twin = Match(saved.target, saved.rules, saved.header()["seed"])
    positions = {}
    for revision, entry in enumerate(saved.journal, start=1):
        if "action" in entry:
            twin.act(notation.read_move(entry).action)
        elif "done" in entry:
            twin.done()
        elif revision > 1:
            twin.next_deal()
        view = twin.view(seat)
        positions[revision] = _cards(serialise_position(view, view.hand))
    if twin.journal != saved.journal:
        raise AssertionError("A saved match has other cards than its seed deals.")
    return positions


def _cards(position: Json) -> Json:
    """Return the part of a position that must agree, whatever the order of the hand."""
    same = {name: position[name] for name in ("centre", "discards", "deck", "last")}
    return {"hand": sorted(position["hand"]), "rival": len(position["rival"]), **same}
