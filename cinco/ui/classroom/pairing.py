"""«Armar parejas». The engine is imported late, so that the class's page shows first."""

import random

from cinco.core.checks import seed_or_secret
from cinco.core.errors import InputError
from cinco.store import Class, Pupil, Saved, Seat, open_store
from cinco.ui.board.for_two import CincoForTwo
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import NewMatch
from cinco.ui.page import Page
from cinco.ui.server.presence import PRESENCE


def pair_pupils(page: Page, group: Class, everyone: bool) -> None:
    """Seat the pupils who are here two by two, at random, at new traditional matches.

    The odd one out plays El Cuervo. Those who are still at their last table are left there, unless
    `everyone` is to move. If that leaves nobody to seat, it raises an InputError.
    """
    from cinco.ui.board.matches import warm_up_engine

    page.wait_for(warm_up_engine)
    store = open_store()
    pupils = [pupil for pupil in store.classes.pupils(group) if PRESENCE.is_here(pupil.owner.id)]
    if not pupils:
        raise InputError("class.nobody_here")
    if everyone:
        for pupil in pupils:
            _call_off_if_unplayed(page, pupil)
    else:
        pupils = [pupil for pupil in pupils if _table_of(pupil) is None]
        if not pupils:
            raise InputError("class.nobody_free")

    random.Random(seed_or_secret()).shuffle(pupils)
    pairs = [pupils[first : first + 2] for first in range(0, len(pupils), 2)]
    page.spend("matches", len(pairs))
    for pair in pairs:
        saved = _add_match(pair)
        for pupil in pair:
            store.classes.seat(group, pupil, saved.id)
            store.summonses.send(pupil.owner.id, saved.id, "paired")


def _table_of(pupil: Pupil) -> Saved | None:
    """Return the match that the teacher last gave a pupil, if it is still theirs to finish."""
    matches = open_store().matches
    kind = LobbyPage.game_type()
    listed = matches.look_up(pupil.owner, kind, pupil.match) if pupil.match else None
    if listed is None or listed.finished:
        return None
    return matches.open(pupil.owner, kind, listed.id)


def _call_off_if_unplayed(page: Page, pupil: Pupil) -> None:
    """Call off a pupil's table if one of its two has yet to move, so that nobody waits at it."""
    saved = _table_of(pupil)
    if saved is None or not saved.seats:
        return
    if not all(CincoForTwo(page).has_played(saved.game, seat) for seat in (0, 1)):
        open_store().matches.call_off(saved.id)
        page.connection.clear_table(saved)


def _add_match(pupils: list[Pupil]) -> Saved:
    """Save a new traditional match between two pupils, or between one and El Cuervo."""
    from cinco.ui.board.matches import friends_match, new_match, session_at

    matches = open_store().matches
    game_type = LobbyPage.game_type()
    wanted = NewMatch(mode="traditional")
    if len(pupils) == 2:
        seats = tuple(Seat(pupil.owner.id, pupil.name) for pupil in pupils)
        return matches.add_between(seats, game_type, friends_match(wanted))
    saved = matches.add(pupils[0].owner, game_type, new_match(wanted, seat=0))
    session_at(saved, seat=0).begin_deal()
    saved.save()
    return saved
