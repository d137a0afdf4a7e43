"""Each rule, on the sample deck, which retuning the shipped one leaves alone."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from cinco.cousins import Game, IllegalAction, Rules, load_deck
from cinco.cousins.engine import dice
from cinco.cousins.engine import state as st
from cinco.cousins.game.actions import Kind
from cinco.cousins.strategy.guide import hit_chance
from tests.cousins.playing import arranged, mover, options, play

DECK = load_deck(Path(__file__).parent.parent / "samples" / "cousins-deck-1.toml")
RULES, VARIANT = Rules(deck=DECK), Rules(True, deck=DECK)
WORTH = {1: "st-albans", 2: "wakefield", 3: "towton"}
SPARE = ["bosworth", "ludford-bridge"]


def turn(card, cubes=None, rules=RULES, **more):
    """York's turn at Barnet, in the South."""
    return arranged(rules, ([card, "mortimers-cross"], SPARE), cubes, field="barnet", **more)


def uses(game, card, kind):
    return {o.removesuffix(f" [{card}]") for o in options(game) if card in o and o.startswith(kind)}


def fight(troops, roll=(1, 2, 4), last=("st-albans", "bosworth"), cubes=None, **more):
    """The start of a battle at Barnet, which York leads."""
    hands = ([last[0]], [last[1], "ludford-bridge"])
    cubes = {"field": troops, **(cubes or {})}
    game = arranged(more.pop("rules", RULES), hands, cubes, field="barnet", mover=1, **more)
    play(game, "recruit 0 [ludford-bridge]", *roll)
    return game


def test_set_up_and_deal():
    view = Game(1).view("york")
    assert list(view.cubes.values()) == [(1, 1), (1, 1), (1, 1), (2, 2), (7, 7), (0, 0)]
    assert (len(view.hand), view.rival_cards, view.round, view.phase) == (6, 6, 1, "swap")
    assert set(view.control.values()) == {None}


def test_the_swap_is_simultaneous():
    game = arranged(RULES, (["towton", "barnet"], SPARE), phase=st.SWAPPING)
    game.play("swap [towton]")
    assert options(game) == {"swap [bosworth]", "swap [ludford-bridge]"}
    view = play(game, "swap [bosworth]")
    assert (view.hand, view.rival_known) == (("barnet", "bosworth"), ("towton",))


@pytest.mark.parametrize(
    ("york", "lancaster", "field", "leader"),
    [
        ("barnet", "wakefield", "wakefield", "lancaster"),
        ("mortimers-cross", "towton", "mortimers-cross", "york"),  # both in 1461
        ("turncoats", "bosworth", "bosworth", "lancaster"),
    ],
)
def test_the_earlier_battle_is_the_field(york, lancaster, field, leader):
    game = arranged(RULES, ([york], [lancaster, "forced-march"]), phase=st.COMMITTING)
    game.play(f"commit [{york}]")
    assert options(game) == {f"commit [{lancaster}]"}
    view = play(game, f"commit [{lancaster}]")
    assert (view.battle.id, view.leader, view.to_move) == (field, leader, leader)
    assert view.troops == DECK[field].troops


def test_printed_troops_come_only_from_what_the_supply_has():
    game = arranged(RULES, (["towton"], SPARE), {"reserve": (8, 2)}, phase=st.COMMITTING)
    game.play("commit [towton]")
    assert play(game, "commit [bosworth]").troops == (1, 2)


def test_recruit_is_always_legal_and_passing_never():
    game = turn("towton", {"reserve": (9, 2)})
    assert uses(game, "towton", "recruit") == {"recruit 0"}
    with pytest.raises(IllegalAction, match="York cannot 'decline'"):
        game.play("decline")
    assert play(turn("towton"), "recruit 3 [towton]").cubes["reserve"] == (5, 2)


def test_deploy_is_limited_by_the_reserve():
    game = turn("towton")
    assert uses(game, "towton", "deploy") == {"deploy 1", "deploy 2"}
    assert play(game, "deploy 2 [towton]").troops == (2, 0)


def test_cubes_move_into_one_region_from_its_neighbours():
    game = turn("wakefield", {"central": (0, 1)})
    both = "move 2 to central (1 from south)"
    one = {"move 1 to central", "move 1 to central (1 from south)"}
    assert uses(game, "wakefield", "move") == {both, *one}
    assert list(play(game, f"{both} [wakefield]").control.values()) == [
        *("lancaster", "york", "lancaster")
    ]


@pytest.mark.parametrize(("placing", "lowest"), [("strict", 3), ("lenient", 2)])
def test_the_die_that_places(placing, lowest):
    for die in range(1, 7):
        game = turn("st-albans", rules=Rules(placing=placing, deck=DECK))
        assert play(game, "place in north [st-albans]", die).cubes["north"][0] == 1 + (
            die >= lowest
        )


def test_a_miss_is_retried_a_hit_is_not_and_an_empty_reserve_ends_it():
    game = turn("towton")
    play(game, "place in north [towton]", 1)
    play(game, "place in north", 6)
    assert options(game) == {"place in central", "place in south", "decline"}
    game = turn("towton", {"reserve": (1, 2)})
    assert play(game, "place in north [towton]", 6).to_move == "lancaster"


@pytest.mark.parametrize(
    ("rolls", "after"), [((2,), (2, 2)), ((4, 3), (2, 3)), ((4, 5, 6), (3, 2))]
)
def test_remove_stops_at_the_first_hit(rolls, after):
    game = turn("towton", {"south": (1, 3)})
    view = play(game, "remove in south [towton]", *rolls)
    assert (view.cubes["south"][1], view.cubes["reserve"][1]) == after
    assert game.moves[-1].chance == rolls


@pytest.mark.parametrize(("round_number", "offered"), [(1, True), (2, False), (3, True)])
def test_the_secondary_event_follows_a_box_or_the_rivals_rose(round_number, offered):
    view = play(turn("border-wardens", round_number=round_number), "recruit 1 [border-wardens]")
    assert (view.phase == "secondary") == offered


def test_ones_own_rose_offers_nothing():
    game = turn("marcher-lords", round_number=4)
    assert play(game, "event 2 from reserve to central [marcher-lords]").phase == "act"


def test_an_event_that_cannot_be_carried_out_is_not_offered():
    assert not uses(turn("border-wardens", {"reserve": (0, 2)}), "border-wardens", "event")
    game = turn("sails-from-harfleur", french=(0, 1))
    assert uses(game, "sails-from-harfleur", "event") == {"event 1 from supply to field"}


@pytest.mark.parametrize(("troops", "winner"), [((0, 0), 0), ((0, 2), 1), ((1, 0), 0)])
def test_an_unopposed_side_or_else_the_leader_wins_at_once(troops, winner):
    game = fight(troops)
    if any(troops):
        game.play("withdraw to reserve")
    assert game.view("york").won[winner] == ("barnet",)


def test_control_of_the_region_attacks_first_or_else_the_leader():
    assert fight((2, 2)).to_move == "york"
    assert fight((2, 2), cubes={"south": (1, 2)}).to_move == "lancaster"


def test_an_accepted_claim_stands_and_the_roles_swap():
    game = fight((4, 4))
    assert len(options(game)) == 16
    game.play("claim triple 1")
    play(game, "accept", 6, 5, 1)
    view = play(game, "decline")
    assert (view.troops, view.attacker) == ((4, 1), "lancaster")


def test_doubting_the_truth_costs_a_troop_and_may_end_the_battle():
    game = fight((1, 1), (4, 1, 2))
    game.play("claim single 4")
    view = play(game, "challenge")
    assert (view.troops, view.phase) == ((1, 0), "withdraw")
    assert options(game) == {f"withdraw to {place}" for place in ("south", "central", "reserve")}


def test_an_unrepaired_lie_costs_a_troop_and_the_real_dice_count():
    game = fight((3, 3), (5, 5, 5))
    game.play("claim double 5")  # less than the truth is false too
    game.play("challenge")
    view = play(game, "decline", 1, 2, 3)
    assert (view.troops, view.attack) == ((2, 3), (3, 5))


def test_a_repaired_lie_costs_only_the_card():
    game = fight((3, 3), (1, 3, 4))
    game.play("claim double 4")
    game.play("challenge")
    view = play(game, "repair double 4", 4, 4, 6)
    assert (view.troops, view.hand, view.attack) == ((3, 3), (), (2, 4))
    assert play(game, "decline").troops == (3, 3)  # spare dice never count


def test_dice_move_one_pip_once_and_do_not_wrap():
    game = fight((3, 3))
    game.play("claim single 4")
    play(game, "accept", 6, 6, 1)
    assert options(game) == {"decline", "repair double 5", "repair single 6"}


def test_the_french_fall_first_and_go_home():
    game = fight((1, 1), (1, 2, 4), french=(2, 0))
    game.play("claim triple 6")
    game.play("challenge")
    view = play(game, "decline", 1, 2, 3)
    assert (view.french, view.cubes["field"]) == ((1, 0), (1, 1))
    game.play("decline")
    view = play(game, "withdraw to south")
    assert (view.french, view.cubes["south"]) == ((0, 0), (2, 1))


@pytest.mark.parametrize(
    ("round_number", "cubes", "outcome"),
    [
        (1, {"north": (0, 1), "central": (0, 1), "south": (1, 2)}, ("lancaster", "all_regions")),
        (4, {"north": (0, 1), "central": (0, 1)}, None),
        (5, {"north": (0, 1)}, ("lancaster", "more_regions")),
        (5, {"north": (0, 1), "south": (3, 0)}, ("york", "more_battles")),
    ],
)
def test_the_three_ways_to_win(round_number, cubes, outcome):
    assert fight((0, 0), cubes=cubes, round_number=round_number).outcome == outcome


def test_the_leader_keeps_or_discards_first_and_a_won_battle_stays_out():
    game = fight((0, 0))
    assert game.to_move == "york"
    game.play("keep")
    view = play(game, "discard")
    assert (view.round, len(view.hand)) == (2, 6) and "st-albans" in view.hand
    assert "barnet" not in view.hand + game.view("lancaster").hand


def test_a_card_of_change_overrides_the_rules():
    winter = turn("towton", rules=VARIANT, change=0)
    assert (mover(winter).points("towton"), uses(winter, "towton", "move")) == (2, set())
    fog = fight((3, 3), rules=VARIANT, change=4)
    fog.play("claim double 4")
    assert play(fog, "challenge", 1, 2, 4).troops == (2, 3)  # no offer to repair


def test_the_odds_of_three_dice():
    singles, rest = [6, 18, 36, 60], [15] * 6 + [1] * 6
    assert [list(dice.RESULT_OF).count(result) for result in range(16)] == singles + rest
    lost = Counter(dice.losses(a, b) for a, b in product(dice.RESULT_OF, repeat=2))
    assert lost == {0: 6612, 1: 15924, 2: 22680, 3: 1440}


@pytest.mark.parametrize(("matching", "rolls"), [(2, [192, 216, 216]), (3, [36, 60, 84])])
def test_the_odds_of_a_repair(matching, rolls):
    cheapest = dice.REPAIR_COST[:, matching <= dice.MATCHING].min(axis=1)
    assert [(cheapest <= points).sum() for points in (1, 2, 3)] == rolls


@pytest.mark.parametrize(
    ("own", "rivals", "chances"),
    [
        (0, 5, "5/6 35/36 215/216"),
        (1, 4, "2/3 8/9 26/27"),
        (2, 3, "1/2 3/4 7/8"),
        (3, 2, "1/3 5/9 19/27"),
        (4, 1, "1/6 11/36 91/216"),
    ],
)
def test_the_odds_of_placing_and_removing(own, rivals, chances):
    for card, chance in zip(WORTH.values(), map(Fraction, chances.split()), strict=True):
        view = mover(turn(card, {"north": (own, rivals)}))
        north = [a for a in view.legal_actions if a.card == card and a.target == "north"]
        found = {a.kind: hit_chance(view, a) for a in north if a.kind is not Kind.MOVE}
        assert found == {"place": chance, "remove": chance}


def test_hopeless_and_certain_dice():
    game = turn("st-albans", {"north": (5, 0), "south": (1, 7)})
    assert not {"place in north [st-albans]", "remove in north [st-albans]"} & options(game)
    view = mover(game)
    (certain,) = (a for a in view.legal_actions if str(a) == "remove in south [st-albans]")
    assert hit_chance(view, certain) == 1


def test_a_first_hand_lacks_a_battle_15_times_in_884():
    games, battles = 4000, {battle.id for battle in DECK.battles}
    hands = (Game(5, number, RULES).view("lancaster").hand for number in range(games))
    expected = games * 15 / 884
    assert abs(sum(battles.isdisjoint(hand) for hand in hands) - expected) < 4 * expected**0.5
