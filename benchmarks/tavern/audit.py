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
    """How many positions were checked. Raises if one was lost, changed or someone else's."""
    store, checked = Store(path), 0
    for guest in guests:
        owner = store.owners.of_browser(guest.token)
        positions = {
            id: _positions(store.matches.open(owner, LobbyPage.game_type(), id).game, guest.seat)
            for id in {id for id, _, _ in guest.shown}
        }
        for id, at, position in guest.shown:
            if positions[id].get(at) != _cards(position):
                raise AssertionError(f"Match {id} does not hold what was shown at revision {at}.")
            checked += 1
    store.database.close()
    return checked


def _positions(saved: Match, seat: int) -> dict[int, Json]:
    """By revision, in a match that gets the same seed and actions and is never interrupted."""
    twin, positions = Match(saved.target, saved.rules, saved.header()["seed"]), {}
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
    same = {name: position[name] for name in ("centre", "discards", "deck", "last")}
    return {"hand": sorted(position["hand"]), "rival": len(position["rival"]), **same}
