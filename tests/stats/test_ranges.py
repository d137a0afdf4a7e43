"""The ranges after a line, against plain counting of simulated deals."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import cinco
from cinco import Line
from cinco.engine.state import FACE_UP
from cinco.game.actions import KINDS
from cinco.game.lines.exploring import line_holding, line_or_opening, next_turns, public_line
from cinco.game.lines.steps import ANSWERS, BIG, ME, RIVAL, FaceUp, blur_ranks
from cinco.game.lines.writing import write_ranks
from cinco.stats import ranges
from cinco.stats.estimates import where
from cinco.strategy.arena.duel import Duel
from cinco.strategy.features.hands import BIG_CARDS, cards_of_rank

EXAMPLE = (
    "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8, I swap 5 for 5 left"
    " / up 11: he swaps left, I draw 7 / up 6: he discards 11"
)
RARE_LINES = [
    "up 5: he discards 1, I discard 5 / up 4: he swaps 1, I swap 5 / up 3: he discards 1",
    "up 7: he draws, I pass / up 7: he calls",
    "at_once / up 7: I steal 3, he steals 2 / up 1: I discard 9, he draws, he is done"
    + " / up 8: I pass, he swaps left / up 8: I swap left, he passes" * 8,
    "up 1: he discards 1, I discard 1 / up 9: he swaps 1, I swap 2 / up 5: he discards 2",
    "up 6+: he swaps 6+, I swap 6+ / up 6+: he discards 9, I discard 8 / up 3: he steals 12",
    "at_once / up 7: he draws, he is done, I steal 2 / up 2: he swaps left",
    "up 4: I swap left, he swaps left / up 7: I steal 5, he discards 5 / up 2: I discard 5",
    "deal 9 9 9 / up 9: I steal 5, he steals 5 / up 1: I swap 9 for 9 right, he swaps right",
    "hand 5 9 / rival 1 / last discard discard / up 7: I steal 3, he refills",
    "deck 40 / hand_size 5 / up 7: I draw, he draws / up 3: I steal 1",
]
DEALS = 150_000
SLACK = 0.004  # for the random moves that the ranges allow, and simulated players never make


@cache
def simulated(call):
    """The first moves of El Cuervo against himself, with the starter's result in each row."""
    duel = Duel(("cuervo", "cuervo"), cinco.Rules(call), 1)
    _, moves = duel.rows_and_moves(0, DEALS)
    moves = pd.DataFrame(moves[moves["turn"] < 6])
    return moves.assign(number=moves.groupby("deal").cumcount())


def cards(rank):
    return BIG_CARDS if rank == BIG else cards_of_rank(rank)


def name(mask):
    ranks = [index // 4 + 1 for index in range(48) if mask >> index & 1]
    return write_ranks(blur_ranks(ranks)) or "none"


def fits(rows, move):
    """Which of some simulated moves look like a move of a line."""
    same = rows["kind"] == KINDS.index(move.kind)
    if move.slot is not None:
        same &= (rows["slot"] == FACE_UP) if move.slot == FACE_UP else (rows["slot"] == move.slot)
    if move.gave:
        same &= (rows["hand"] & ~rows["hand_after"] & cards(move.gave)) != 0
    for rank in move.got:
        same &= (rows["hand_after"] & ~rows["hand"] & cards(rank)) != 0
    return same


def next_moves(line):
    """The next move in each simulated deal that began as the line does."""
    moves = simulated(line.rules.call)
    rows = moves[moves["number"] == 0]
    if not line.is_public:
        column = "hand" if line.start.starter == ME else "rival_hand"
        rows = rows[rows[column].map(name) == write_ranks(line.start.hand)]
    number = 0
    for step in line.steps:
        if isinstance(step, FaceUp):
            rows = rows[(rows["face_up"] & cards(step.rank)) != 0]
        else:
            number += 1
            deals = rows.loc[fits(rows, step), "deal"]
            rows = moves[(moves["number"] == number) & moves["deal"].isin(deals)]
    answers = [KINDS.index(kind) for kind in ANSWERS]
    is_offer = rows["kind"].isin(answers) & (rows["turn"] < number)
    return rows[~is_offer]


def assert_agrees(estimates, counted, cases):
    """Each share is within four standard errors of the count's, so that luck cannot fail it."""
    counted = counted.reindex(estimates.index.union(counted.index), fill_value=0)
    estimates = estimates.reindex(counted.index, fill_value=0)
    spread = np.maximum(counted, estimates["estimate"])
    errors = np.sqrt(spread * (1 - spread) / cases + estimates["error"] ** 2)
    assert cases > 400
    assert ((estimates["estimate"] - counted).abs() <= 4 * errors + SLACK).all()


COMMON_LINES = [
    "up 7: he discards 9",
    "up 6+: I discard 6+, he discards 6+",
    "up 3: he swaps 6+",
    "up 6+: he discards 6+, I swap left / up 6+: he swaps left, I discard 6+ / up 6+:",
    "up 6+: he discards 6+, I discard 6+ / up 6+: he swaps left",
    "up 6+: he discards 6+, I discard 6+ / up 6+: he swaps left, I swap right / up 6+:",
    "deal 6+ 6+ 6+ / up 6+: he discards 6+, I discard 6+ / up 6+: he swaps left",
    "at_once / up 6+: he discards 6+",
]


@pytest.mark.slow
@pytest.mark.parametrize("text", COMMON_LINES)
def test_ranges_mixes_and_next_moves_are_those_of_plain_counting(text):
    line = Line.parse(text)
    rows = next_moves(line)
    movers = rows["hand"].map(name)
    held = {line.stage.mover: movers, 1 - line.stage.mover: rows["rival_hand"].map(name)}
    for seat, who in ranges.WHO.items():
        estimates = where(ranges.hands(line), who=who).set_index("hand")[["estimate", "error"]]
        assert_agrees(estimates, held[seat].value_counts(normalize=True), len(rows))

    strategy = ranges.strategy(line)
    for action in ("steal", "discard"):
        played = where(strategy, action=action)
        share = (played["chance"] * played["mix"]).groupby(played["hand"]).sum()
        counted = movers[rows["kind"] == KINDS.index(action)].value_counts() / len(rows)
        assert_agrees(pd.DataFrame({"estimate": share, "error": 0.002}), counted, len(rows))

    if line.awaits != "face_up":
        chances = where(ranges.moves(line), measure="chance")
        actions = chances["step"].str.partition(",")[0]  # without any call that follows at once
        counted = {text: fits(rows, turn[0]).mean() for text, turn in next_turns(line).items()}
        estimates = chances.groupby(actions)[["estimate", "error"]].sum()
        assert_agrees(estimates, pd.Series(counted)[estimates.index], len(rows))


def test_the_opening_has_the_exact_odds_of_a_deal():
    frame = where(ranges.hands(""), who="me").set_index("hand")
    all_big = 28 * 27 * 26 / 6 / (17296 - 48)
    assert abs(frame.loc["6+ 6+ 6+", "estimate"] - all_big) < 4 * frame.loc["6+ 6+ 6+", "error"]
    assert len(frame) == 54 and not {"1 1 3", "1 2 2"} & set(frame.index)
    assert ranges.fives("")["estimate"].tolist() == [0, 0]


def test_a_line_that_names_my_cards_agrees_with_its_hint():
    hint = cinco.hint(Line.parse(EXAMPLE).view())
    hands = ranges.hands(EXAMPLE)
    mine = where(hands, who="me").iloc[0]
    assert (mine["hand"], mine["lower"], mine["upper"]) == ("2 5 6+", 1, 1)
    assert ranges.fives(EXAMPLE)["estimate"][1] == pytest.approx(hint.rival_five, abs=0.04)
    best = ranges.strategy(EXAMPLE).iloc[0]
    assert best["move"] == hint.actions[0].action.kind == "steal"
    assert best["estimate"] == pytest.approx(hint.actions[0].value, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("text", RARE_LINES)
def test_a_line_that_he_would_never_play_has_every_frame(text):
    line = Line.parse(text)
    hands = ranges.hands(line)
    for seat, who in ranges.WHO.items():
        held = where(hands, who=who)
        assert held["estimate"].sum() == pytest.approx(1)
        ranks = [BIG if card == "6+" else int(card) for card in held["hand"][0].split()]
        assert line.stage.cards.may_hold(seat, ranks)
    assert (hands["lower"] <= hands["estimate"]).all() and (
        hands["estimate"] <= hands["upper"]
    ).all()
    if line.awaits == "nothing":
        assert ranges.strategy(line).empty and ranges.moves(line).empty
        assert where(hands, who="rival")["hand"].tolist() == ["1 1 1 2"]
        return
    strategy = ranges.strategy(line)
    assert np.allclose(strategy.groupby("hand")["mix"].sum(), 1, atol=1e-4)
    assert strategy[["estimate", "lower", "upper"]].notna().all(axis=None)
    assert where(ranges.moves(line), measure="chance")["estimate"].sum() == pytest.approx(1)


def random_lines(rules, count):
    """Yield lines of random play, each as seat 0 saw it, with the rival's real hand."""
    for seed in range(count):
        deal = cinco.Deal(seed=seed, rules=rules)
        player = cinco.player("random", seed=seed)
        for _ in range(3 + 9 * seed):
            if deal.outcome is None:
                deal.play(player.choose(deal.view(deal.to_move)))
        yield Line.of(deal.view(0)), blur_ranks(sorted(card.rank for card in deal.view(1).hand))


@pytest.mark.slow
@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_lines_of_random_play_are_followed_and_open_in_either_hand(call):
    for line, real_hand in random_lines(cinco.Rules(call), 8):
        for told in (line, public_line(line)):
            assert where(ranges.hands(told), who="rival")["estimate"].sum() == pytest.approx(1)
            his = line_holding(told, RIVAL, real_hand)
            assert len(his.moves) == len(told.moves)
            tokens = his.stage.cards.hands[ME].sure
            assert blur_ranks(sorted(token.rank for token in tokens)) == real_hand


def test_each_hand_of_a_public_line_opens_as_its_holder_would_tell_it():
    line = Line.parse("score 7 4 / up 4: I swap left, he swaps left / up 7: I draw, he discards 9")
    for seat, hand, score in ((ME, (1, 4, 5, BIG), (7, 4)), (RIVAL, (2, 3), (4, 7))):
        told = line_holding(line, seat, hand)
        view = told.then(FaceUp(2)).view()
        assert blur_ranks(sorted(card.rank for card in view.hand)) == hand
        assert told.score == score and Line.parse(str(told)) == told


def test_text_with_no_cards_is_the_opening_and_nonsense_is_refused():
    assert line_or_opening("at_once").rules.call == "at_once"
    assert list(next_turns(line_or_opening(" "))) == [
        f"up {card}" for card in (1, 2, 3, 4, 5, "6+")
    ]
    with pytest.raises(ValueError, match="'banana' is no part of a line"):
        ranges.hands("up 7: he banana")
    with pytest.raises(ValueError, match="Expected Line"):
        ranges.strategy(7)
