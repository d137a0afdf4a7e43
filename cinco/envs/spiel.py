"""One deal as an OpenSpiel game, with a chance node wherever a card is picked.

The first chance node picks the starter's seat. Every other picks a card, by its index in the deck:
first the two hands and the face-up card, and after each action whatever cards it needs. An action
takes effect only when its last chance node is resolved (see `asking`). A face-down card is picked
only when someone takes it.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from cinco.core.checks import seed_or_secret
from cinco.core.extras import requiring_extra
from cinco.engine import single
from cinco.engine.config import GOAL, TURN_CAP, USUAL
from cinco.engine.house import deck_of
from cinco.engine.opening import position
from cinco.engine.sight import SEAT, PackedEvent, Sight, as_rival_sees, field
from cinco.engine.state import NOTHING, OVER, CardMask, sum_of
from cinco.envs import asking, encoding
from cinco.envs.guessing import guess_state
from cinco.game.actions import IllegalAction
from cinco.game.cards import DECK, cards_in
from cinco.game.rules import ENDINGS, CallRule, Outcome, Rules
from cinco.game.view import EVENT, Preamble, View, decode_event

with requiring_extra("openspiel"):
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
_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)
_SEATS = 0b11  # The options of the first chance node: the cut, whose outcome is the starter's seat.
_FOLLOWED = ("rival_known", "rival_possible", "own_known", "own_possible")


def load_game(rules: Rules) -> Any:
    """Return the game for these traditional rules, through OpenSpiel's registry."""
    return pyspiel.load_game(NAME, {"call": str(rules.call), **rules.house_changes})


def _game_info(rules: Rules) -> Any:
    """Return the sizes and bounds that OpenSpiel asks of a game."""
    return pyspiel.GameInfo(
        num_distinct_actions=encoding.ACTION_COUNT,
        max_chance_outcomes=len(DECK),
        num_players=2,
        min_utility=float(min(rules.scoring.results)),
        max_utility=float(max(rules.scoring.results)),
        utility_sum=0.0,
        max_game_length=2 * TURN_CAP,  # Under at_once, a turn may have two decisions.
    )


class Resampler:
    """A seeded `resample_from_infostate` for IS-MCTS. It is a class so that it can be pickled."""

    def __init__(self, seed: int | None) -> None:
        self._rng = Random(seed_or_secret(seed))

    def __call__(self, state: "CincoState", player: int) -> "CincoState":
        return state.resample_from_infostate(player, self._rng.random)


class CincoGame(pyspiel.Game):  # type: ignore[misc]
    """One deal of Cinco. Its parameters are the call rule and the house rules."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = params or {}
        # The game's string names only the house rules that were changed.
        unusual = {name: value for name, value in given.items() if USUAL.get(name) != value}
        super().__init__(_TYPE, _game_info(_rules_for(**given)), unusual)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (_rules_for(**self.get_parameters()),)

    def new_initial_state(self) -> "CincoState":
        """Return the state before the cut, which is a chance node."""
        return CincoState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Return a bound on a deal's chance nodes, of which a turn has at most three."""
        return 3 * TURN_CAP

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer | None":
        """Return an observer of what a single player knows, both public and private.

        For any other kind it returns None, which is OpenSpiel's "not supported".
        """
        if params:
            raise ValueError(f"Cinco's observer takes no parameters, not {params}.")
        if not kind:
            return _Observer(perfect_recall=False)
        if kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return _Observer(kind.perfect_recall)
        return None


class _PendingAction(NamedTuple):
    """An action that is chosen, and waits for chance to pick its cards."""

    number: int
    given: int  # The cards picked so far, as `asking` packs them.
    purpose: int  # What the next card is for.


class CincoState(pyspiel.State):  # type: ignore[misc]
    """A node of the game tree. OpenSpiel calls the underscore methods that its `State` names."""

    def __init__(self, game: CincoGame) -> None:
        super().__init__(game)
        self._rules = _rules_for(**game.get_parameters())
        self._player = _CHANCE
        self._starter = 0
        self._chance_options = _SEATS  # A bit for each outcome of this chance node.
        self._hands = [0, 0]  # By seat, while they are being dealt.
        self._state: single.Numbers = ()  # It is packed, and empty until the cards are dealt.
        self._sight: single.Numbers = ()  # What the mover sees.
        self._logs = [b"", b""]  # The packed events, as each seat saw them.
        self._pending: _PendingAction | None = None

    def current_player(self) -> int:
        """Return the seat to move, or OpenSpiel's id for a chance node or for the end."""
        return self._player

    def is_terminal(self) -> bool:
        """Return whether the deal is over."""
        return self._player == _TERMINAL

    def returns(self) -> list[float]:
        """Return each seat's points less its rival's, which are 0 until the deal is over."""
        outcome = self._outcome
        first, second = outcome.points if outcome else (0, 0)
        return [float(first - second), float(second - first)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return each outcome of this chance node with its probability. All are equally likely."""
        options = self._chance_options
        probability = 1 / max(1, options.bit_count())
        return [(index, probability) for index in range(len(DECK)) if options & (1 << index)]

    def view(self, player: int) -> View | None:
        """Return a seat's View, for `cinco.player` and `cinco.hint`, or None before it is dealt."""
        if not self._state:
            return None
        sight = single.packed_sight(self._state, player == self._mover)
        preamble = Preamble(self._rules, self._starter)
        return View((player, preamble, sight, self._logs[player], self._outcome))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "CincoState":
        """Return a state that the player to move cannot tell from this one.

        It is made from that player's view alone, with one number from `sampler` as its seed.
        """
        view = self.view(player)
        if view is None or player != self._player:
            raise ValueError("Only the state of the player to move can be resampled.")
        world: CincoState = CincoState(self.get_game())
        world._starter = view.starter
        own_events = view.packed_events
        public_events = [
            as_rival_sees(event) if field(event, SEAT) == player else event for event in own_events
        ]
        world._logs[player] = b"".join(map(EVENT.pack, own_events))
        world._logs[1 - player] = b"".join(map(EVENT.pack, public_events))
        state = single.pack_state(guess_state(view, Random(sampler())))
        world._enter(state, single.packed_sight(state, True))
        return world

    def _legal_actions(self, player: int) -> list[int]:
        seen = Sight._make(self._sight)
        return list(_legal_numbers(seen.legal, seen.hand))

    def _apply_action(self, number: int) -> None:
        """Take a player's action or an outcome of chance, or raise IllegalAction."""
        if self._player == _CHANCE:
            legal = number >= 0 and (self._chance_options >> number) & 1
        else:
            legal = not self.is_terminal() and number in self._legal_actions(self._player)
        if not legal:
            raise IllegalAction(f"Action {number} is not legal now.")

        if self._player != _CHANCE:
            self._continue_action(number, 0)
        elif self._pending:
            given = asking.give_card(self._pending.given, self._pending.purpose, number)
            self._continue_action(self._pending.number, given)
        else:
            self._continue_opening(number)

    def _continue_opening(self, outcome: int) -> None:
        """Take the opening's next outcome: the cut, each hand's cards, then the face-up card."""
        hands = self._hands
        hand_size = self._rules.hand_size
        short_seats = [seat for seat in (0, 1) if hands[seat].bit_count() < hand_size]
        if self._chance_options == _SEATS:
            self._starter = outcome
        elif short_seats:
            hands[short_seats[0]] |= 1 << outcome
        else:
            self._start_play(face_up=1 << outcome)
            return

        # Once both hands are full, one that sums to 5 goes back and is dealt again.
        both_full = (hands[0] | hands[1]).bit_count() == 2 * hand_size
        seats_with_five = [seat for seat in (0, 1) if sum_of(hands[seat]) == GOAL]
        if both_full and seats_with_five:
            hands[seats_with_five[0]] = 0
        self._chance_options = deck_of(self._rules.packed_house) ^ hands[0] ^ hands[1]

    def _start_play(self, face_up: CardMask) -> None:
        """Go to the starter's first turn, with no discards, last actions or empty hands."""
        hands = (self._hands[self._starter], self._hands[1 - self._starter])
        first = position(self._rules.packed_house, hands, face_up, 0, (NOTHING, NOTHING), (0, 0), 0)
        state = single.pack_state(first)
        self._enter(state, single.packed_sight(state, True))

    def _continue_action(self, number: int, given: int) -> None:
        """Go to the action's next chance node, or play it if `given` has all its cards."""
        at_once = self._rules.call is CallRule.AT_ONCE
        purpose, self._chance_options = asking.next_chance(self._state, number, given, at_once)
        if self._chance_options:
            self._player = _CHANCE
            self._pending = _PendingAction(number, given, purpose)
            return
        seat = self._mover
        state, sight, own_event, rivals_event = asking.apply_action(
            self._state, number, seat, given, at_once
        )
        self._logs[seat] += EVENT.pack(own_event)
        self._logs[1 - seat] += EVENT.pack(rivals_event)
        self._enter(state, sight)

    def _enter(self, state: single.Numbers, sight: single.Numbers) -> None:
        """Become a decision node or the end, given its packed state and what its mover sees."""
        self._state = state
        self._sight = sight
        self._pending = None
        self._chance_options = 0
        self._player = _TERMINAL if Sight._make(sight).phase >= OVER else self._mover

    @property
    def _mover(self) -> int:
        """Return the seat whose hand is the state's `mine`, even at a chance node or at the end."""
        return self._starter ^ (Sight._make(self._sight).turn & 1)

    @property
    def _outcome(self) -> Outcome | None:
        if self._player != _TERMINAL:
            return None
        mine, theirs = single.packed_points(self._state)
        points = (theirs, mine) if self._mover == 1 else (mine, theirs)
        return Outcome(points, ENDINGS[Sight._make(self._sight).phase - OVER])

    def _action_to_string(self, player: int, number: int) -> str:
        if player != _CHANCE:
            return str(encoding.ACTIONS[number])
        if self._chance_options == _SEATS:
            return f"seat {number} starts"
        return str(DECK[number])

    def __str__(self) -> str:
        if not self._state:
            hands = [list(map(str, cards_in(hand))) for hand in self._hands]
            return f"dealing {hands}"
        return "\n".join(repr(self.view(player)) for player in (0, 1))


class _Observer:
    """OpenSpiel's observer, which reads a state only through a player's View.

    With perfect recall it gives the information state, as a string only. Without, it gives the
    observation, as a string and in `tensor`, of which `dict` has each field by name.
    """

    def __init__(self, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor: encoding.Floats | None = None
        self.dict: dict[str, encoding.Floats] = {}
        if not perfect_recall:
            tensor = np.zeros(encoding.OBSERVATION_SIZE, np.float32)
            self.tensor = tensor
            self.dict = {name: tensor[part] for name, part in encoding.FIELDS.items()}

    def set_from(self, state: CincoState, player: int) -> None:
        """Overwrite `tensor` with a player's observation, or with zeros before it is dealt."""
        if self.tensor is not None:
            view = state.view(player)
            self.tensor[:] = encoding.observation(view) if view else 0

    def string_from(self, state: CincoState, player: int) -> str:
        """Return what a player knows as text: a line for the present, and one for each move."""
        view = state.view(player)
        if view is None:
            return f"seat {player}, dealing"
        pile = [card.rank for card in cards_in(view.sight.discards)]
        present = f"{view!r} starter {view.starter}, discards {pile}, empties {view.empties}"
        events = view.packed_events
        if not self._perfect_recall:
            present += f", {_describe_followed(view)}"
            events = events[-encoding.RECENT :]
        return "\n".join([present, *map(_describe_event, events)])


@cache
def _rules_for(**parameters: Any) -> Rules:
    """Return the Rules for a game's parameters, checked only once since every state asks."""
    return Rules(**parameters)


@lru_cache(maxsize=4096)
def _legal_numbers(kinds: int, hand: CardMask) -> tuple[int, ...]:
    """Return the numbers of a hand's legal actions, given the mask of legal kinds."""
    mask = np.empty(encoding.ACTION_COUNT, np.int8)
    encoding.fill_mask(mask, kinds, hand)
    return tuple(np.flatnonzero(mask).tolist())


def _describe_followed(view: View) -> str:
    """Return the ranks that the seat has followed into each hand, as in "rival_known [5, 5]"."""
    numbers = encoding.observation(view)
    descriptions = []
    for name in _FOLLOWED:
        counts = numbers[encoding.FIELDS[name]].astype(int)
        ranks = np.repeat(np.arange(1, len(counts) + 1), counts)
        descriptions.append(f"{name} {ranks.tolist()}")
    return ", ".join(descriptions)


@lru_cache(maxsize=8192)
def _describe_event(packed_event: PackedEvent) -> str:
    """Return a move as text, with each card that was seen as its rank: "0 draw got 7 showing 2"."""
    event = decode_event(packed_event)
    words = [f"{event.seat} {event.kind}"]
    if event.slot is not None:
        words.append(f"slot {event.slot}")
    cards = {"gave": event.gave, "got": event.got, "and": event.got_too, "showing": event.face_up}
    words += [f"{name} {card.rank}" for name, card in cards.items() if card]
    return " ".join(words)


# As OpenSpiel's own Python games do, since unpickling a state looks its game up by name.
pyspiel.register_game(_TYPE, CincoGame)
