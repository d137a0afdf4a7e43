"""The OpenSpiel game. Chance is explicit: its outcomes are cards, by their place in the deck."""

from collections.abc import Callable
from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np

from cinco.core.checks import seed_or_secret
from cinco.core.extras import needing
from cinco.engine import single
from cinco.engine.config import GOAL, TURN_CAP, USUAL
from cinco.engine.house import deck_of
from cinco.engine.opening import position
from cinco.engine.sight import SEAT, Sight, as_rival_sees, field
from cinco.engine.state import NOTHING, OVER, sum_of
from cinco.envs import encoding
from cinco.envs.asking import answered, question
from cinco.envs.guessing import guessed
from cinco.game.actions import IllegalAction
from cinco.game.cards import DECK, cards_in
from cinco.game.rules import ENDINGS, CallRule, Outcome, Rules
from cinco.game.view import EVENT, Preamble, View, decoded_event

with needing("openspiel"):
    import pyspiel

NAME = "python_cinco"
_TYPE = pyspiel.GameType(
    short_name=NAME,
    long_name="Cinco",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"call": str(CallRule.OWN_TURN), **USUAL},
)
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_SEATS = 0b11  # the first chance node is the cut, whose outcome is the starter's seat


def loaded(rules: Rules) -> Any:
    return pyspiel.load_game(NAME, {"call": str(rules.call), **rules.house_changes})


def _info(rules: Rules) -> Any:
    return pyspiel.GameInfo(
        num_distinct_actions=len(encoding.ACTIONS),
        max_chance_outcomes=len(DECK),
        num_players=2,
        min_utility=float(min(rules.scoring.results)),
        max_utility=float(max(rules.scoring.results)),
        utility_sum=0.0,
        max_game_length=2 * TURN_CAP,  # under at_once a turn may have two decisions
    )


class Resampler:
    def __init__(self, seed: int | None) -> None:
        self._rng = Random(seed_or_secret(seed))

    def __call__(self, state: "CincoState", player: int) -> "CincoState":
        return state.resample_from_infostate(player, self._rng.random)


class CincoGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = params or {}
        # The game's string names only the house rules that were changed.
        unusual = {name: value for name, value in given.items() if USUAL.get(name) != value}
        super().__init__(_TYPE, _info(_rules(**given)), unusual)

    def __reduce__(self) -> tuple[Any, ...]:
        return loaded, (_rules(**self.get_parameters()),)

    def new_initial_state(self) -> "CincoState":
        return CincoState(self)

    def max_chance_nodes_in_history(self) -> int:
        return 3 * TURN_CAP

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer | None":
        """There is one: all that a single player knows. None is OpenSpiel's "not supported"."""
        if params:
            raise ValueError(f"Cinco's observer takes no parameters, not {params}.")
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if kind and not (kind.public_info and kind.private_info == own):
            return None
        return _Observer(bool(kind and kind.perfect_recall))


class CincoState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: CincoGame) -> None:
        super().__init__(game)
        self._rules = _rules(**game.get_parameters())
        self._player, self._starter = _CHANCE, 0
        self._pile, self._hands = _SEATS, [0, 0]  # what chance picks from; the hands being dealt
        self._state: single.Numbers = ()  # packed; empty until the cards are dealt
        self._sight: single.Numbers = ()
        self._logs = [b"", b""]
        self._asked: tuple[int, int, int] | None = None  # an action, its cards so far, and the next

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == _TERMINAL

    def returns(self) -> list[float]:
        first, second = self._outcome.points if self._outcome else (0, 0)
        return [float(first - second), float(second - first)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        chance = 1 / max(1, self._pile.bit_count())
        return [(index, chance) for index in range(len(DECK)) if self._pile >> index & 1]

    def view(self, player: int) -> View | None:
        """What `cinco.player` and `cinco.hint` take. None until the cards are dealt."""
        if not self._state:
            return None
        sight = single.seen(self._state, player == self._mover)
        preamble = Preamble(self._rules, self._starter, (), (), ())
        return View((player, preamble, sight, self._logs[player], self._outcome))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "CincoState":
        """A state that the player to move cannot tell from this one, made from their view alone."""
        view = self.view(player)
        if view is None or player != self._player:
            raise ValueError("Only the state of the player to move can be resampled.")
        world = CincoState(self.get_game())
        world._starter = view.starter
        public = (as_rival_sees(e) if field(e, SEAT) == player else e for e in view.packed_events)
        world._logs[player] = b"".join(map(EVENT.pack, view.packed_events))
        world._logs[1 - player] = b"".join(map(EVENT.pack, public))
        state = single.packed(guessed(view, Random(sampler())))
        world._arrive(state, single.seen(state, True))
        return world

    def _legal_actions(self, player: int) -> list[int]:
        seen = Sight._make(self._sight)
        return list(_legal(seen.legal, seen.hand))

    def _apply_action(self, number: int) -> None:
        if self._player == _CHANCE:
            legal = number >= 0 and self._pile >> number & 1
        else:
            legal = self._player >= 0 and number in self._legal_actions(self._player)
        if not legal:
            raise IllegalAction(f"Action {number} is not legal now.")
        if self._player != _CHANCE:
            self._ask(number, 0)
        elif self._asked:
            action, given, purpose = self._asked
            self._ask(action, given | number + 1 << 6 * purpose)
        else:
            self._deal(number)

    def _deal(self, number: int) -> None:
        """The cut, a hand each, another for one that sums to 5, and the face-up card."""
        hands, size, house = self._hands, self._rules.hand_size, self._rules.packed_house
        short = [seat for seat in (0, 1) if hands[seat].bit_count() < size]
        if self._pile == _SEATS:
            self._starter = number
        elif short:
            hands[short[0]] |= 1 << number
        else:
            mine, theirs = hands[self._starter], hands[1 - self._starter]
            state = single.packed(
                position(house, (mine, theirs), 1 << number, 0, (NOTHING, NOTHING), (0, 0), 0)
            )
            self._arrive(state, single.seen(state, True))
            return
        fives = [seat for seat in (0, 1) if sum_of(hands[seat]) == GOAL]
        if fives and (hands[0] | hands[1]).bit_count() == 2 * size:
            hands[fives[0]] = 0
        self._pile = deck_of(house) ^ hands[0] ^ hands[1]

    def _ask(self, number: int, given: int) -> None:
        at_once = self._rules.call is CallRule.AT_ONCE
        purpose, self._pile = question(self._state, number, given, at_once)
        if self._pile:
            self._player, self._asked = _CHANCE, (number, given, purpose)
            return
        seat = self._mover
        state, sight, own, rivals = answered(self._state, number, seat, given, at_once)
        self._logs[seat] += EVENT.pack(own)
        self._logs[1 - seat] += EVENT.pack(rivals)
        self._arrive(state, sight)

    def _arrive(self, state: single.Numbers, sight: single.Numbers) -> None:
        self._state, self._sight, self._asked, self._pile = state, sight, None, 0
        self._player = _TERMINAL if Sight._make(sight).phase >= OVER else self._mover

    @property
    def _mover(self) -> int:
        return self._starter ^ Sight._make(self._sight).turn & 1

    @property
    def _outcome(self) -> Outcome | None:
        if self._player != _TERMINAL:
            return None
        mine, theirs = single.scored(self._state)
        ending = ENDINGS[Sight._make(self._sight).phase - OVER]
        return Outcome((theirs, mine) if self._mover else (mine, theirs), ending)

    def _action_to_string(self, player: int, number: int) -> str:
        if player != _CHANCE:
            return str(encoding.ACTIONS[number])
        return f"seat {number} starts" if self._pile == _SEATS else str(DECK[number])

    def __str__(self) -> str:
        if not self._state:
            return f"dealing {[[str(card) for card in cards_in(hand)] for hand in self._hands]}"
        return "\n".join(repr(self.view(player)) for player in (0, 1))


class _Observer:
    """Reads a state only through a player's View."""

    def __init__(self, perfect_recall: bool) -> None:
        self._recalls = perfect_recall
        self.tensor = None if perfect_recall else np.zeros(encoding.OBSERVATION_SIZE, np.float32)
        fields = () if self.tensor is None else encoding.FIELDS.items()
        self.dict = {name: self.tensor[part] for name, part in fields}  # type: ignore[index]

    def set_from(self, state: CincoState, player: int) -> None:
        if self.tensor is not None:
            view = state.view(player)
            self.tensor[:] = encoding.observation(view) if view else 0

    def string_from(self, state: CincoState, player: int) -> str:
        view = state.view(player)
        if view is None:
            return f"seat {player}, dealing"
        pile = [card.rank for card in cards_in(view.sight.discards)]
        events = view.packed_events if self._recalls else view.packed_events[-encoding.RECENT :]
        now = f"{view!r} starter {view.starter}, discards {pile}, empties {view.empties}"
        return "\n".join([now, *map(_told, events)])


@cache
def _rules(**parameters: Any) -> Rules:
    return Rules(**parameters)


@lru_cache(maxsize=4096)
def _legal(kinds: int, hand: int) -> tuple[int, ...]:
    mask = np.empty(len(encoding.ACTIONS), np.int8)
    encoding.fill_mask(mask, kinds, hand)
    return tuple(mask.nonzero()[0].tolist())


@lru_cache(maxsize=8192)
def _told(event: int) -> str:
    e = decoded_event(event)
    parts = {"slot": e.slot, "gave": e.gave, "got": e.got, "and": e.got_too, "showing": e.face_up}
    known = (f"{name} {getattr(x, 'rank', x)}" for name, x in parts.items() if x is not None)
    return " ".join([f"{e.seat} {e.kind}", *known])


# As OpenSpiel's own Python games do, since unpickling a state looks its game up by name.
pyspiel.register_game(_TYPE, CincoGame)
