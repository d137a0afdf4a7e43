"""The simulated tables, against the same deals counted one by one."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from cinco import Rules
from cinco.core.tables import SHIPPED_FOLDER, load_table, read_table
from cinco.game.cards import cards_in
from cinco.game.rules import ENDINGS, CallRule
from cinco.stats import approximations, deals, exact, openings
from cinco.stats.building import build_table
from cinco.stats.estimates import where
from cinco.stats.tallies import TALLIES
from cinco.strategy.arena.duel import Duel
from cinco.strategy.player import PLAYERS

SEED, DEALS = 5, 1500


def played(a, b, call="own_turn", start="opening"):
    rows = pd.DataFrame(Duel((a, b), Rules(call), SEED, start).rows(0, DEALS))
    return rows.assign(net=rows["points_a"] - rows["points_b"])


def ranks(mask):
    return tuple(card.rank for card in cards_in(int(mask)))


def build(name, call="own_turn", **options):
    duels = len(TALLIES[name](Rules(call), SEED).duels())
    return build_table(name, Rules(call), DEALS * duels, SEED, **options)


def figure(frame, **wanted):
    (estimate,) = where(frame, **wanted)["estimate"]
    return estimate


def test_the_opening_table_counts_each_hand_in_its_own_seat():
    build("opening", "at_once")
    samples, nets = Counter(), Counter()
    for row in played("cuervo", "cuervo", "at_once").itertuples():
        for hand, seat, net in ((row.hand_a, 0, row.net), (row.hand_b, 1, -row.net)):
            key = (*ranks(hand), "starter" if row.starter == seat else "second")
            samples[key] += 1
            nets[key] += net
    frame = where(openings.by_hand("at_once"), measure="net").set_index([*exact.CARDS[3], "seat"])
    assert len(frame) == 2 * 362
    met = frame[frame["samples"] > 0]
    assert met["samples"].to_dict() == samples
    assert met["estimate"].to_dict() == pytest.approx({k: nets[k] / n for k, n in samples.items()})
    edge = sum(net for key, net in nets.items() if key[-1] == "starter") / DEALS
    assert figure(openings.by_seat("at_once"), seat="starter", measure="net") == pytest.approx(edge)


def test_the_approximation_table_counts_by_start_sum_size_and_deck():
    build("approximation")
    rows = played("random", "random", start="late")
    rows["reached"] = [ENDINGS[n] in ("approximation", "tie") for n in rows["ending"]]
    mine = {"player": "random", "start": "late"}
    assert figure(approximations.rarity(), **mine) == rows["reached"].mean()
    reached = rows[rows["reached"]]
    by_sum = where(approximations.by_final("sum"), **mine, measure="win_approximation")
    assert figure(by_sum, sum="7–9") == (reached[reached["sum_a"].between(7, 9)]["net"] > 0).mean()
    by_cards = where(approximations.by_final("cards"), **mine, measure="win_approximation")
    assert figure(by_cards, cards="2") == (reached[reached["cards_a"] == 2]["net"] > 0).mean()
    hands = rows["hand_a"].map(ranks)
    cell = rows[(rows["first_deck"] == 4) & (hands.map(len) == 6) & (hands.map(sum) >= 30)]
    late = where(approximations.by_late_position(), **mine, deck=4, sum="30+", measure="reach")
    assert figure(late, cards="6") == cell["reached"].mean()
    assert where(late, cards="6")["samples"].item() == len(cell)
    assert 2 * where(late, cards="any")["samples"].item() == late["samples"].sum()


def test_the_deals_table_reads_either_way_round():
    for call in CallRule:
        build("deals", call)
    a, b = PLAYERS[0], PLAYERS[-1]
    rows = played(a, b, "at_once")
    for pair, sign in (((a, b), 1), ((b, a), -1)):
        summary = where(deals.summary(*pair), call="at_once")
        assert figure(summary, measure="net") == pytest.approx(sign * rows["net"].mean())
        assert figure(summary, measure="turns") == pytest.approx(rows["turns"].mean())
        edge = np.where(rows["starter"], -rows["net"], rows["net"]).mean()
        assert figure(summary, measure="starter_net") == pytest.approx(edge)
        fives = figure(deals.results(*pair), call="at_once", result=5)
        assert fives == (sign * rows["net"] == 5).mean()
    assert figure(deals.deal_lengths(a, b), call="at_once", turns=7) == (rows["turns"] == 7).mean()


def test_a_seed_gives_the_same_file_on_any_number_of_threads(tmp_path):
    one, three = (build("opening", folder=tmp_path / str(n), workers=n) for n in (1, 3))
    assert one.read_bytes() == three.read_bytes()


def test_a_stopped_build_leaves_the_table_in_use():
    def interrupt(so_far):
        if not so_far.done and not stops:
            stops.append(so_far)
            raise KeyboardInterrupt

    stops = []
    with pytest.raises(KeyboardInterrupt):
        build("opening", progress=interrupt)
    assert load_table("opening-own_turn").path.parent == SHIPPED_FOLDER


@pytest.mark.parametrize("call", CallRule)
@pytest.mark.parametrize("name", [*TALLIES, "thumb"])
def test_the_shipped_tables_come_from_the_shipped_strategy(name, call):
    made = read_table(SHIPPED_FOLDER / f"{name}-{call}.npz").provenance
    assert made["identity"] == Duel(("cuervo", "cuervo"), Rules(call), 0).identity, (
        "Run: cinco tables --out cinco/data"
    )
