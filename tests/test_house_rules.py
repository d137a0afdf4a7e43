"""House rules, wherever rules go. The engine's twin checks the play itself."""

import json
import pickle
import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import cinco
from cinco import Deal, Match, Position, Rules, envs
from cinco.cli import main
from cinco.coach.review import Moment
from cinco.core.tables import tables_folder
from cinco.game.rules import change_house_rules
from cinco.stats import exact, house, openings
from cinco.stats.estimates import where
from cinco.strategy.arena import duel
from cinco.strategy.arena.edges import edge
from cinco.strategy.players.files import nearest_learned_rules
from cinco.strategy.players.registry import policy_named
from tests import matches
from tests.engine.playing import ALL_CHANGED, HOUSES

TRUCO, STRANGE = Rules(deck=40), Rules(**ALL_CHANGED)
SAMPLE = Path(__file__).parent / "samples" / "match-2.json"


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["cinco", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"lone_five": 0}, "lone_five"),
        ({"sum_five": 16}, "sum_five"),
        ({"approximation": -1}, "approximation"),
        ({"deck": 52}, "48 or 40"),
        ({"hand_size": 6}, "hand_size"),
        ({"hand_size": True}, "hand_size"),
        ({"no_repeat": "no"}, "true or false"),
        ({"forfeit_empties": 4}, "forfeit_empties"),
        ({"mode": "standard", "deck": 40}, "traditional mode only"),
    ],
)
def test_a_rule_past_its_limits_is_refused_by_name(given, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**given)


def test_rules_are_read_as_people_type_them():
    typed = [" Deck = 40", "lone-five=3, NO_REPEAT=No"]
    assert change_house_rules(Rules(), typed) == Rules(deck=40, lone_five=3, no_repeat=False)
    for text, cause in (("deck", "name=value"), ("deck=40,deck=48", "two values"), ("x=1", "'x'")):
        with pytest.raises(ValueError, match=cause):
            change_house_rules(Rules(), [text])


@pytest.mark.parametrize("rules", HOUSES, ids=str)
def test_a_match_is_recorded_and_resumed(rules):
    match = matches.played(Match(rules=rules, seed=4), 40)
    resumed = Match.restore(match.header(), match.journal)
    assert (resumed.rules, resumed.to_json()) == (rules, match.to_json())
    read = Match.from_json(matches.played(match).to_json())
    assert (read.rules, read.score) == (rules, match.score)


def test_only_house_rules_need_version_2_whose_sample_opens():
    assert json.loads(Match(seed=1).to_json())["version"] == 1
    text = SAMPLE.read_text("utf-8")
    assert json.loads(text)["version"] == 2
    assert (Match.from_json(text).rules, Match.from_json(text).to_json()) == (STRANGE, text)


def test_a_record_with_cards_that_its_rules_lack_is_refused():
    record = json.loads(matches.played(Match(seed=9)).to_json())
    for change in ({"deck": 40}, {"hand_size": 4}):
        with pytest.raises(ValueError, match="Deal 1: "):
            Match.from_json(json.dumps({**record, "rules": record["rules"] | change}))


@pytest.mark.parametrize("rules", HOUSES, ids=str)
def test_a_position_keeps_its_rules_and_its_hint_keeps_to_their_points(rules):
    position = Position((1, 4), 7, rules=rules)
    assert Position.parse(str(position)) == position
    told = cinco.hint(position.view())
    call = next(value for value in told.actions if value.action.kind == "call")
    assert call.value == pytest.approx(rules.sum_five)
    assert told.for_other_rules == (rules != TRUCO)
    assert ("other rules" in told.why("en")) == told.for_other_rules


def test_a_card_that_the_deck_lacks_is_refused():
    with pytest.raises(ValueError, match="40"):
        Position.parse("hand 5 9 / up 7 / deck 40")


def test_a_review_weighs_a_call_that_was_passed_up_by_the_house_points():
    def cost(points):
        deal = Deal.arrange(([5], [7, 10]), (1, 2, 3), rules=Rules(lone_five=points))
        discard = cinco.Action("discard", deal.hands[0][0])
        return Moment(0, deal.view(0), discard, (0, 0), 45).verdict().cost

    assert 0 < cost(2) < cost(9) - 4


def test_a_change_of_rule_compiles_nothing_and_the_points_follow_it():
    usual = cinco.simulate(2000, ("greedy", "greedy"), seed=1)
    compiled = len(duel._play.signatures)
    richer = cinco.simulate(2000, ("greedy", "greedy"), seed=1, rules=Rules(lone_five=15))
    cinco.simulate(100, ("cuervo", "novice"), rules=STRANGE)
    assert len(duel._play.signatures) == compiled
    more = 10 * usual.endings.loc["lone_five", "deals"]
    assert more > 0 and sum(richer.points) == sum(usual.points) + more


@pytest.mark.parametrize("rules", [TRUCO, Rules(hand_size=2), Rules(deck=40, hand_size=4)], ids=str)
def test_the_exact_odds_are_those_of_listing_every_hand(rules):
    deck = [rank for rank in range(1, 13) if rules.deck == 48 or rank not in (8, 9)] * 4
    hands = list(combinations(deck, rules.hand_size))
    chances = exact.opening_chances(rules)
    assert chances["redeal"] == Fraction(sum(sum(hand) == 5 for hand in hands), len(hands))
    both = Fraction(sum(5 in hand and 12 in hand for hand in hands), len(hands))
    assert exact.chance_of_holding([5, 12], rules) == both


def test_a_partial_hand_is_every_opening_that_holds_it(command):
    nets = where(openings.by_hand(), seat="starter", measure="net")
    cards = nets[["low", "middle", "high"]]
    held = nets[(cards == 5).any(axis=1) & (cards == 12).any(axis=1)]
    found = where(openings.holding([12, 5]), seat="starter", measure="net").iloc[0]
    assert found.samples == held["samples"].sum()
    assert found.estimate == pytest.approx(np.average(held["estimate"], weights=held["samples"]))
    assert "Exactly 688 of the 17,296 hands" in command("odds", "--hand", "5 Rey")[1]


@pytest.mark.parametrize(
    "words",
    [
        ("simulate", "--deals", "100"),
        ("arena", "--deals", "100"),
        ("odds", "--deals", "2k"),
        ("hint", "hand 5 10 / up 7"),
    ],
    ids=lambda words: words[0],
)
def test_each_command_takes_rules_and_says_when_they_are_unlearned(command, words):
    code, *said = command(*words, "--rule", "deck=40", "--rule", "lone_five=3")
    assert code == 0 and "--rule lone_five=3 --rule deck=40" in "".join(said)
    assert "cinco train" not in "".join(command(*words, "--rule", "deck=40")[1:])
    code, _, complaint = command(*words, "--rule", "deck=41")
    assert code == 2 and "48 or 40" in complaint


def test_the_adapters_deal_by_the_rules():
    game = pickle.loads(pickle.dumps(envs.openspiel_game(STRANGE)))
    state, rng = game.new_initial_state(), random.Random(1)
    while not state.is_terminal():
        if state.is_chance_node() and state.history():
            assert not {n // 4 + 1 for n, _ in state.chance_outcomes()} & {8, 9}
        state.apply_action(rng.choice(state.legal_actions()))
    assert game.max_utility() == 15 and abs(state.returns()[0]) in (0, 1, 3, 4, 15)

    batch, rewards = envs.Batch(64, seed=1, rules=STRANGE), set()
    step = batch.reset()
    for _ in range(200):
        step = batch.step(np.array([rng.choice(np.flatnonzero(mask)) for mask in step.action_mask]))
        rewards |= set(np.abs(step.rewards).ravel().tolist())
    assert {3, 15} <= rewards <= {0, 1, 3, 4, 15}

    env = envs.pettingzoo_env(rules=STRANGE)
    env.reset(seed=1)
    seen = env.observe(env.agent_selection)["observation"]
    dealt = Deal(1, 0, STRANGE)
    assert (seen == envs.observation(dealt.view(dealt.starter))).all() and len(dealt.hands[0]) == 5


def test_equal_rules_compare_as_equal_and_a_change_shows_where_it_should():
    same = house.compare(Rules(), Rules(), 5000)
    apart = where(same.summary, rules="difference")
    assert (apart["estimate"].abs() <= 4 * apart["error"]).all()
    assert same.decisions["lower"].max() < 0.05
    changed = house.compare(Rules(), Rules(no_repeat=False), 5000, workers=1)
    turns = where(changed.summary, measure="turns").set_index("rules")["estimate"]
    assert turns["B"] == pytest.approx(
        cinco.simulate(5000, rules=changed.rules[1], seed=2).turns / 5000
    )
    assert turns["difference"] == pytest.approx(turns["B"] - turns["A"])
    top = changed.decisions.iloc[0]
    assert top.lower > 0.05 and top.under_b - top.under_a == pytest.approx(top.estimate)


@pytest.mark.slow
def test_he_relearns_for_those_rules_alone_and_beats_his_usual_self(command):
    rules, usual = Rules(lone_five=1), policy_named("cuervo", Rules())
    assert command("train", "--rule", "lone_five=1", "--deals", "60k")[0] == 0
    assert [path.name for path in tables_folder().iterdir()] == ["cuervo-own_turn-lone_five1.npz"]
    assert nearest_learned_rules(rules) == rules
    assert not cinco.hint(Position((5, 7), 3, rules=rules).view()).for_other_rules
    assert edge("cuervo", usual, rules, 100_000, 1).interval[0] > 0
