"""A deal of Estándar or Desafíos as one seat knows it."""

from functools import lru_cache
from typing import NamedTuple, cast

from cinco.engine.modes.catalogue import EXTRA_NAMES, names_in
from cinco.engine.modes.sight import Glimpse
from cinco.engine.modes.state import (
    CHOOSE,
    DISCARD_SOME,
    EFFECT,
    NO_EXTRA,
    SEARCH_PILE,
    SWAP_HANDS,
    Happening,
)
from cinco.engine.sight import Sight
from cinco.engine.state import DISCARD
from cinco.game.actions import KINDS, Action, Kind, actions_in
from cinco.game.cards import Card, cards_in
from cinco.game.view import Event, View


class Story(NamedTuple):
    """What takes the place of a traditional view's events."""

    glimpse: Glimpse
    happenings: tuple[Happening, ...]
    outset: tuple[Sight, Glimpse]  # what the seat saw before the first of them


class ModeView(View):
    __slots__ = ()

    @property
    def extras(self) -> tuple[str, ...]:
        return names_in(self._glimpse.mine.held)

    @property
    def rival_extras(self) -> tuple[str | None, ...]:
        return (*names_in(self._glimpse.theirs.held), *[None] * self._glimpse.their_hidden)

    @property
    def played_extras(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        g = self._glimpse
        return self._by_seat(names_in(g.mine.played), names_in(g.theirs.played))

    @property
    def guards(self) -> tuple[int, int]:
        return self._by_seat(self._glimpse.mine.guard, self._glimpse.theirs.guard)

    @property
    def centre(self) -> tuple[Card | None, Card, Card | None]:
        return _one(self._glimpse.left), self.face_up, _one(self._glimpse.right)

    @property
    def choosing(self) -> str | None:
        return _name(self._glimpse.doing.extra)

    @property
    def offer(self) -> tuple[Card, ...]:
        return cards_in(self._glimpse.doing.offer)

    @property
    def discards(self) -> tuple[Card, ...]:
        pile = list(self._known[1].discards)
        for h in self._story.happenings:
            if h.kind == DISCARD or EFFECT[h.extra] in (DISCARD_SOME, SEARCH_PILE):
                pile = [card for card in pile if card not in cards_in(h.got)]
                pile += cards_in(h.gave | h.saw)
        return tuple(pile)

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(event_of(h, self.starter) for h in self._story.happenings)

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        if self.to_move != self.seat:
            return ()
        if self._glimpse.legal != 1 << CHOOSE:
            uses = (Action(Kind.USE, extra=name) for name in names_in(self._glimpse.usable))
            return (*actions_in(self._sight.legal, self._sight.hand), *uses)
        if not self.offer:
            return tuple(Action(Kind.CHOOSE, card) for card in self.hand)
        swaps = (Action(Kind.CHOOSE, card, take=take) for card in self.hand for take in self.offer)
        return (Action(Kind.CHOOSE), *swaps)

    @property
    def _story(self) -> Story:
        return cast(Story, self._known[3])

    @property
    def _glimpse(self) -> Glimpse:
        return self._story.glimpse


@lru_cache(maxsize=8192)
def event_of(h: Happening, starter: int) -> Event:
    kind, gave, got = KINDS[h.kind], cards_in(h.gave), cards_in(h.got)
    whole_hands = EFFECT[h.extra] == SWAP_HANDS
    taken = (None, None) if whole_hands else (*got, None, None)
    return Event(
        seat=starter ^ h.turn & 1,
        kind=kind,
        slot=h.slot if kind is Kind.REPLACE else None,
        gave=None if whole_hands else _one(h.gave),
        got=taken[0],
        face_up=cards_in(h.face_up)[0],
        got_too=taken[1],
        extra=_name(h.extra),
        saw=cards_in(h.saw) + cards_in(h.saw_too),
        swapped=(gave, got) if whole_hands else None,
        idle=bool(h.idle),
    )


def _one(card: int) -> Card | None:
    return cards_in(card)[0] if card else None


def _name(extra: int) -> str | None:
    return None if extra == NO_EXTRA else EXTRA_NAMES[extra]
