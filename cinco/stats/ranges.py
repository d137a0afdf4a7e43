"""These frames tell what each player may hold after a line, and what is done with each hand.

A line is given as a `cinco.Line` or as its text. In a public one, such as "up 7: he discards 9",
neither hand is known, and "" is the opening. Both seats are taken to play as El Cuervo does, for
the points of the deal, so a `score` in the line changes nothing. A hand is named by its cards in
rising order, as in "1 4" or "5 6+", where "6+" is any card above 5. An empty one is "none".

The figures come from a weighted sample of deals that agree with the line, and `samples` is how many
plain deals it is worth. The same line and `seed` give the same figures.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import instance, seed_number
from cinco.core.statistics import Z95
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP, LEFT, RIGHT
from cinco.game.lines.exploring import Turn, line_or_opening, next_turns
from cinco.game.lines.line import Line
from cinco.game.lines.steps import ME, RIVAL, Ranks, blur_ranks
from cinco.game.lines.writing import write_ranks
from cinco.stats.estimates import Columns, estimates_frame, normal, share
from cinco.stats.situations import MOVES
from cinco.strategy.search.knowledge import Knowledge, knowledge_of
from cinco.strategy.search.ranges.appraising import choice_values, play_on
from cinco.strategy.search.ranges.filtering import Ranges, ranges_after, ranks_in

__all__ = ["fives", "hands", "moves", "strategy"]

WHO = {ME: "me", RIVAL: "rival"}
NO_CARDS = "none"

_T95 = 2.365  # Student's t for the seven degrees of freedom of eight batches
_BATCH_FOR_MOVES = 1024  # particles
_PLAY_OUTS = 8000  # shared among the next moves by their chances
_FEWEST_PLAY_OUTS = 50
_STRATEGY_KEYS = ["hand", "move", "action", "card"]
_ESTIMATE_COLUMNS = ["measure", "estimate", "error", "lower", "upper", "samples"]


def hands(line: Line | str, seed: int = 0) -> pd.DataFrame:
    """Estimate the chance that each player holds each hand after a line.

    Args:
        line: Any line, public or not.
        seed: The seed of the sample.

    Returns:
        The measure `chance` by `who`, which is "me" or "rival", and by `hand`, likeliest first.
        A hand that cannot be held has no row, and nor may one that is all but never held.

    Raises:
        ValueError: If the text is no line, or the line cannot have happened.

    Example:
        >>> from cinco.stats import ranges
        >>> from cinco.stats.estimates import where
        >>> his = where(ranges.hands("up 7: he discards 9"), who="rival")
        >>> round(float(his["estimate"].sum()), 6)
        1.0
    """
    line = _as_line(line)
    ranges = _ranges(line, seed)
    frames = []
    for seat, who in WHO.items():
        held, weights = _weights_by_hand(ranges, line, seat)
        chances = _chances(weights, ranges, is_known=_known_hand(line, seat) is not None)
        axes = {"who": [who], "hand": map(_name, held)}
        frame = estimates_frame(axes, {"chance": chances})
        frames.append(frame.sort_values("estimate", ascending=False, kind="stable"))
    return pd.concat(frames, ignore_index=True)


def fives(line: Line | str, seed: int = 0) -> pd.DataFrame:
    """Estimate the chance that each player's hand sums to 5 after a line.

    Args:
        line: Any line, public or not.
        seed: The seed of the sample.

    Returns:
        The measure `five` by `who`, which is "me" or "rival".

    Raises:
        ValueError: If the text is no line, or the line cannot have happened.

    Example:
        >>> from cinco.stats import ranges
        >>> ranges.fives("deal 1 4 9 / up 7: I discard 9")["estimate"].tolist()
        [1.0, 0.0]
    """
    line = _as_line(line)
    ranges = _ranges(line, seed)
    frames = []
    for seat, who in WHO.items():
        held, weights = _weights_by_hand(ranges, line, seat)
        is_five = np.array([sum(ranks) == GOAL for ranks in held])
        is_known = _known_hand(line, seat) is not None or not line.stage.cards.may_hold_five(seat)
        chance = _chances(weights[:, is_five].sum(axis=1, keepdims=True), ranges, is_known)
        frames.append(estimates_frame({"who": [who]}, {"five": chance}))
    return pd.concat(frames, ignore_index=True)


def strategy(line: Line | str, seed: int = 0) -> pd.DataFrame:
    """Tell how often whoever is to move plays each move with each hand, and what it is worth.

    If the line stops before a round's face-up card, the figures are averages over that card.

    Args:
        line: Any line, public or not.
        seed: The seed of the sample.

    Returns:
        A row for each `hand`, likeliest first, and each of its moves, best first. The `move` is
        worded as in a line, such as "discard 6+" or "swap 2 left", and is also given as an `action`
        and the `card` that it gives up. `chance` is that of the hand, and `mix` is how often that
        hand plays the move, give or take `mix_error`. The estimate is of the move's `value` in net
        points. There are no rows if the deal is over.

    Raises:
        ValueError: If the text is no line, or the line cannot have happened.

    Example:
        >>> from cinco.stats import ranges
        >>> from cinco.stats.estimates import where
        >>> moves = where(ranges.strategy("up 7:"), hand="1 4 6+")
        >>> moves.loc[moves["mix"].idxmax(), "move"]
        'discard 6+'
    """
    line = _as_line(line)
    if line.awaits == "nothing":
        return pd.DataFrame(
            columns=[*_STRATEGY_KEYS, "chance", "mix", "mix_error", *_ESTIMATE_COLUMNS]
        )
    ranges = _ranges(line, seed)
    codes, hand_of_particle = ranges.group_by_hand(of_mover=True)
    hand_weights = ranges.add_up(hand_of_particle, len(codes))
    mixes, mix_errors = _mixes_by_hand(ranges, hand_of_particle, hand_weights)
    knowledge = knowledge_of(line.rules)
    values = choice_values(ranges, hand_of_particle, knowledge, line, _generator(seed))

    hand, choice = (mixes > 0).nonzero()  # every legal choice has some share, however small
    names = np.array([_name(ranks_in(code)) for code in codes.tolist()])
    frame = pd.DataFrame(MOVES, columns=["action", "card"]).iloc[choice]
    frame = frame.assign(
        hand=names[hand],
        move=np.array(_word_choices(line))[choice],
        chance=hand_weights.mean(axis=0)[hand],
        mix=mixes[hand, choice],
        mix_error=mix_errors[hand, choice],
        measure="value",
        **normal(values.points[hand, choice], values.errors[hand, choice], values.samples[hand]),
    )
    frame = frame.sort_values(["chance", "hand", "estimate"], ascending=[False, True, False])
    columns = [*_STRATEGY_KEYS, "chance", "mix", "mix_error", *_ESTIMATE_COLUMNS]
    return frame[columns].reset_index(drop=True)


def moves(line: Line | str, seed: int = 0) -> pd.DataFrame:
    """Estimate how often each thing that may be seen next happens, and how the deal then goes.

    Args:
        line: Any line, public or not.
        seed: The seed of the sample.

    Returns:
        Three rows for each `step`, commonest first. A step is a move or a face-up card as a line
        words it, such as "he steals 4" or "up 6+". The measures are its `chance`, and then from
        play-outs the `net` points and the chance to `win` of whoever is to move. Those two are NaN
        for a step that no hand of the sample allows. There are no rows if the deal is over.

    Raises:
        ValueError: If the text is no line, or the line cannot have happened.

    Example:
        >>> from cinco.stats import ranges
        >>> from cinco.stats.estimates import where
        >>> where(ranges.moves("deal 1 4 9 / up 7:"), measure="chance")["step"][0]
        'I discard 6+'
    """
    line = _as_line(line)
    turns = next_turns(line)
    if not turns:
        return pd.DataFrame(columns=["step", *_ESTIMATE_COLUMNS])
    rng = _generator(seed)
    ranges = _ranges(line, seed).resample(_BATCH_FOR_MOVES, rng)
    weights = []
    outcomes = []
    for turn in turns.values():
        after = _after_turn(ranges, turn, rng)
        weights.append(after.weights.sum(axis=1))
        outcomes.append(_outcome(after, line.stage.state.turn, rng))

    by_batch = np.array(weights).T
    by_batch /= by_batch.sum(axis=1, keepdims=True)
    net, spread, win, samples = np.array(outcomes).T
    errors = spread / np.sqrt(np.maximum(samples, 1))
    measures = {
        "chance": _chances(by_batch, ranges, is_known=len(turns) == 1),
        "net": normal(net, errors, samples.astype(int)),
        "win": share(win * samples, samples.astype(int)),
    }
    frame = estimates_frame({"step": turns}, measures)
    commonness = np.repeat(measures["chance"]["estimate"], len(measures))
    return frame.iloc[np.argsort(-commonness, kind="stable")].reset_index(drop=True)


def _as_line(line: Line | str) -> Line:
    return line_or_opening(line) if isinstance(line, str) else instance(line, Line)


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed_number(seed))


def _ranges(line: Line, seed: int) -> Ranges:
    return _filter_once(line, knowledge_of(line.rules), seed_number(seed))


@lru_cache(maxsize=4)  # a page asks for every frame of one line, and each sample takes 20 MB
def _filter_once(line: Line, knowledge: Knowledge, seed: int) -> Ranges:
    return ranges_after(line, knowledge.policy, _generator(seed))


def _name(ranks: Ranks) -> str:
    return write_ranks(ranks) or NO_CARDS


def _known_hand(line: Line, seat: int) -> Ranks | None:
    """Return a seat's hand if the line leaves no doubt of it."""
    if seat == RIVAL and line.rival_shows is not None:
        return blur_ranks(line.rival_shows)
    holding = line.stage.cards.hands[seat]
    if holding.total is None:
        return None
    return blur_ranks(sorted(token.rank for token in holding.sure))


def _weights_by_hand(ranges: Ranges, line: Line, seat: int) -> tuple[list[Ranks], NDArray[Any]]:
    """Return the hands that a seat may hold, and their weights by batch and hand."""
    known = _known_hand(line, seat)
    if known is not None:
        return [known], np.ones((len(ranges.weights), 1))
    codes, hand_of_particle = ranges.group_by_hand(of_mover=seat == line.stage.mover)
    return list(map(ranks_in, codes.tolist())), ranges.add_up(hand_of_particle, len(codes))


def _chances(by_batch: NDArray[Any], ranges: Ranges, is_known: bool) -> Columns:
    """Return the columns of some chances, given each batch's estimate of them.

    The sample counts for as many plain deals as its weights are worth, or for fewer if the batches
    disagree more than that many would. A chance that `is_known` has no error.
    """
    chances = by_batch.mean(axis=0).clip(0, 1)
    worth = ranges.effective_size
    if is_known:
        return normal(chances, 0.0, int(worth))
    variance = by_batch.var(axis=0, ddof=1) / len(by_batch) * (_T95 / Z95) ** 2
    with np.errstate(divide="ignore", invalid="ignore"):
        by_disagreement = chances * (1 - chances) / variance
    by_disagreement[np.isclose(variance, 0, atol=1e-20)] = worth
    samples = by_disagreement.clip(1, worth).astype(int)
    return share(chances * samples, samples)


def _mixes_by_hand(
    ranges: Ranges, hand_of_particle: NDArray[np.intp], hand_weights: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return how often each hand makes each choice, and the standard errors of those ratios."""
    batches, hand_count = hand_weights.shape
    by_choice = [ranges.add_up(hand_of_particle, hand_count, mix) for mix in ranges.mixes.T]
    played = np.stack(by_choice, axis=-1)  # by batch, hand and choice
    totals = hand_weights.sum(axis=0)[:, None]
    mixes = played.sum(axis=0) / totals
    residuals = played - mixes * hand_weights[:, :, None]
    errors = np.sqrt((residuals**2).sum(axis=0) * batches / (batches - 1)) / totals
    return mixes, errors


def _word_choices(line: Line) -> list[str]:
    """Return each of `MOVES` as a line words it after this one, without its subject."""
    laid_slots = [laid.slot for laid in line.stage.cards.laid if line.awaits != "face_up"]
    laid_slot = laid_slots[0] if laid_slots else RIGHT
    sides = {LEFT: "left", FACE_UP: "", RIGHT: "right"}
    slots = {
        "replace_face_up": FACE_UP,
        "replace_face_down": RIGHT if laid_slot == LEFT else LEFT,
        "replace_laid": laid_slot,
    }
    texts = []
    for action, card in MOVES:
        words = ("swap", card, sides[slots[action]]) if action in slots else (action, card)
        texts.append(" ".join(words).strip())
    return texts


def _after_turn(ranges: Ranges, turn: Turn, rng: np.random.Generator) -> Ranges:
    """Return the ranges after a turn that El Cuervo's own mix weighs, with no random moves."""
    first, *answers = turn
    ranges = ranges.after(first, bool(answers), 0.0, rng)
    for answer in answers:
        ranges = ranges.after(answer, False, 0.0, rng)
    return ranges


def _outcome(after: Ranges, turn: int, rng: np.random.Generator) -> tuple[float, ...]:
    """Play some deals out for whoever moved on `turn`, as many as their weight deserves.

    Returns the mean net points, their standard deviation, the share won and the effective number.
    """
    chance = after.weights.sum(axis=1).mean()
    if chance == 0:
        return np.nan, np.nan, np.nan, 0
    count = max(int(chance * _PLAY_OUTS), _FEWEST_PLAY_OUTS)
    points = play_on(after, count, turn, rng)
    samples = max(round(1 / (1 / count + 1 / after.effective_size)), 1)
    return points.mean(), points.std(ddof=1), (points > 0).mean(), samples
