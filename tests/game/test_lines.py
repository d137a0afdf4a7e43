"""Lines: their text, their checks, and the views and deals that they give."""

import random
import re
from dataclasses import replace

import pytest

import cinco
from cinco import Action, Deal, Kind, Line, Position, Rules
from cinco.coach.mistakes import suitless_key
from cinco.core.errors import InputError
from cinco.core.texts import render
from cinco.game.lines import reading
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, blur, blur_ranks
from cinco.game.lines.writing import step_phrase, write_step
from cinco.strategy.players.registry import PLAYERS

EXAMPLE = (
    "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8, I swap 5 for 5 left"
    " / up 11: he swaps left, I draw 7 / up 6: he discards 11"
)
RULES = (
    Rules(),
    Rules("at_once"),
    Rules(deck=40, hand_size=2, forfeit_empties=1),
    Rules("at_once", no_repeat=False, hand_size=5, approximation=0),
)


def example_deal():
    deal = Deal(seed=26)
    moves = [("replace", 11, 1), ("discard", 10, None), ("discard", 8, None), ("replace", 5, 0)]
    moves += [("replace", None, 0), ("draw", None, None), ("discard", 11, None)]
    for kind, rank, slot in moves:
        hand = deal.hands[deal.to_move]
        cards = [card for card in hand if rank in (card.rank, None)]
        deal.play(Action(kind, None if kind == "draw" else cards[-1], slot))
    return deal


def without_suits(view):
    """All that a view says, from its own side and by rank."""
    seats = (view.seat, 1 - view.seat)
    history = [
        [event.seat == view.seat, event.kind, event.slot]
        + [card and card.rank for card in (event.gave, event.got, event.got_too, event.face_up)]
        for event in view.history
    ]
    sight = view.sight._replace(hand=0, face_up=0, discards=0)
    cards = [sorted(card.rank for card in pile) for pile in (view.hand, view.discards)]
    outcome = view.outcome and (view.outcome.ending, [view.outcome.points[seat] for seat in seats])
    starts = view.starter == view.seat
    return history, sight, cards, view.face_up.rank, outcome, starts, bool(view.cuts), view.rules


def check_round_trip(deal, seat):
    view = deal.view(seat)
    line = Line.of(view)
    assert Line.parse(str(line)) == line
    assert without_suits(line.view()) == without_suits(view)
    rivals_hand = deal.hands[1 - seat]
    again = line.deal(rivals_hand, seed=1)
    assert without_suits(again.view(0)) == without_suits(view)
    assert [card.rank for card in again.hands[1]] == [card.rank for card in rivals_hand]
    return line


def play_anyhow(deal, moves, rng):
    """Unlike the random player, this one may decline a call."""
    for _ in range(moves):
        if deal.outcome:
            break
        actions = deal.view(deal.to_move).legal_actions
        kind = rng.choice(sorted({action.kind for action in actions}))
        deal.play(rng.choice([action for action in actions if action.kind is kind]))
    return deal


def test_the_example_is_written_and_read():
    assert str(Line.of(example_deal().view(0))) == EXAMPLE
    assert str(Line.parse(EXAMPLE)) == EXAMPLE


def figures_of(hint):
    moves = {suitless_key(move.action): (move.value, move.error) for move in hint.actions}
    return moves, hint.rival_five, dict(hint.rival_hands)


def test_a_line_reads_the_rival_as_the_live_deal_did():
    live = cinco.hint(example_deal().view(0))
    assert live.rival_five > 0.9
    assert figures_of(cinco.hint(Line.parse(EXAMPLE).view())) == figures_of(live)


@pytest.mark.slow
@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_a_line_gives_the_hint_that_the_live_deal_gave(call):
    """Nearly always to the last digit. Its made-up suits can change which guesses are tried."""
    identical = []
    for seed in range(8):
        player = cinco.player("cuervo", seed=seed)
        deal = Deal(seed, rules=Rules(call))
        while not deal.outcome and deal.view(0).turn < 12:
            view = deal.view(deal.to_move)
            live = figures_of(cinco.hint(view))
            told = figures_of(cinco.hint(Line.parse(str(Line.of(view))).view()))
            identical.append(told == live)
            for move, (value, error) in live[0].items():
                assert told[0][move][0] == pytest.approx(value, abs=2 * error)
            deal.play(player.choose(view))
    assert sum(identical) > 0.8 * len(identical)


def test_a_step_that_a_refusal_quotes_in_spanish_can_be_typed_back():
    line = Line.parse(f"at_once / {EXAMPLE}, I discard 7 / up 1: he steals 2, I pass, I am done")
    spanish = [render(step_phrase(step), "es") for step in line.steps]
    assert spanish[5] == "yo cambio 5 por 5 izquierda"
    assert Line.parse(f"partida 2 5 10 / al instante / {', '.join(spanish)}") == line
    assert Line.parse(render(reading.EXAMPLE, "es")) == Line.parse(str(reading.EXAMPLE))


@pytest.mark.parametrize("rules", RULES)
def test_any_view_comes_back_from_its_line(rules):
    rng = random.Random(1)
    for seed in range(12):
        deal = play_anyhow(Deal(seed, rules=rules), rng.choice([0, 1, 4, 9, 25]), rng)
        line = check_round_trip(deal, seed % 2)
        cut = rng.randrange(len(line.steps))
        assert line.steps[cut] in line.prefix(cut).next_steps()
        assert line.prefix(cut).then(*line.steps[cut:]).steps == line.steps


@pytest.mark.slow
@pytest.mark.parametrize("name", [*PLAYERS, "thumb"])
@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_whole_deals_of_every_player_come_back(name, call):
    player = cinco.player(name, seed=1)
    for seed in range(10):
        deal = Deal(seed, rules=Rules(call))
        while not deal.outcome:
            deal.play(player.choose(deal.view(deal.to_move)))
            if deal.view(0).turn < 8:
                check_round_trip(deal, seed % 2)
        check_round_trip(deal, seed % 2)


def test_an_arranged_deal_starts_with_the_parts_of_its_position():
    text = "hand 1 4 / up 7 / rival 2 / known 5 / discards 3 3 / last draw steal / second"
    deal = Position.parse(text).deal_with_known(1)
    line = check_round_trip(deal, 0)
    assert (
        str(line)
        == "hand 1 4 / rival 2 / known 5 / discards 3 3 / last draw steal / second / up 7:"
    )
    assert Line.parse(text) == line
    assert Position.of(line.view()) == Position.parse(text)
    assert str(check_round_trip(deal, 1)).endswith("up 7: he is to move")
    rng = random.Random(2)
    for seed in range(8):
        check_round_trip(play_anyhow(Position.parse(text).deal_with_known(seed), 7, rng), seed % 2)


def test_a_call_at_once_is_offered_declined_or_made():
    made = "deal 1 4 9 / at_once / up 7: I discard 9"
    assert [action.kind for action in Line.parse(made).view().legal_actions] == ["call", "done"]
    assert str(Line.parse(f"{made}, he passes")) == f"{made}, I am done, he passes"
    assert Line.parse(f"{made}, call").view().outcome.points == (2, 0)

    his = Line.parse("deal 1 4 9 / at_once / up 7: I pass, he discards 9")
    assert his.awaits == "face_up"
    assert LineMove(RIVAL, Kind.CALL) in his.next_steps()
    assert Line.parse(f"{his}, he is to move").view().to_move == 1
    assert Line.parse(f"{his}, he calls, he shows 2 3").view().outcome.points == (0, 2)
    with pytest.raises(ValueError, match="He cannot hold 2 3"):
        his.deal([2, 3])


def test_a_deal_that_runs_out_is_scored_by_what_he_shows():
    pile = " ".join(str(rank) for rank in (2, 3, 6, 7, 8, 9, 10, 11, 12) for _ in range(4))
    text = f"hand 1 / rival 3 / discards {pile} 1 1 1 4 / up 4: I draw 5"
    assert Line.parse(f"{text}, he shows 4 5 5").view().outcome.points == (1, 0)
    assert Line.parse(f"{text}, he wins").view().outcome.points == (0, 1)
    assert Line.parse(f"{text}, we tie").view().outcome.ending == "tie"
    with pytest.raises(ValueError, match="not how the deal ended"):
        Line.parse(f"{text}, he wins, he shows 4 5 5")


@pytest.mark.parametrize(
    "typed",
    [
        EXAMPLE.upper(),
        EXAMPLE.replace(" / ", "\r\n"),
        EXAMPLE.replace(" / ", " ").replace(",", "").replace(":", ""),
        "\ufeffDeal: 10, 5, 2|up2:he replaced 11;i discarded the Jack|UP 10 : He discarded an 8,"
        "I swapped my 5 for the 5 on the left/up 11: he replaces left,I drew a 7/up-6 "
        "he discard 11.",
        "deal 2 5 10 / up 2: swap 11 for 2, discard 10 / up 10: discard 8, swap 5 for 5 left"
        " / up 11: swap left, I draw 7 / up 6: rival discards 11",
        "Partida 2, 5 y Sota / centro 2: él cambia el Caballo, yo descarto el 10 de oros"
        " / boca arriba 10: descarta 8, cambio 5 por 5 a la izquierda / centro 11: el rival"
        " reemplaza izquierda, tomé un 7 / centro 6: descartó el 11",
        "mano 2 5 10 / arriba 2: cambió 11, descarto 10 / arriba 10: el descarto 8, reemplazo 5"
        " por 5 izq / arriba 11: el cambia izq, tomo 7 / arriba 6: el tira 11",
    ],
)
def test_a_line_is_read_as_people_type_it(typed):
    assert str(Line.parse(typed)) == EXAMPLE


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("deal 2 5 10 up 2", "deal 2 5 10 / up 2:"),
        ("deal 2 5 10 up 2 second", "deal 2 5 10 / second / up 2:"),
        ("up 7: he discards 9", "up 7: he discards 9"),
        ("up 6+: I swap left, he steals 6 +", "up 6+: I swap left, he steals 6+"),
        ("reparto 1 2 4 centro 3: me roba el 4", "deal 1 2 4 / up 3: he steals 4"),
        ("deal 6+ 6+ 1 up 3: I swap 9 for the face up", "deal 1 6+ 6+ / up 3: I swap 9"),
        (
            "score 7 4 deal 1 2 / up 3: he draws from the deck / deck 40, hand size 2, to 45",
            "deal 1 2 / deck 40 / hand_size 2 / score 7 4 / to 45 / up 3: he draws",
        ),
    ],
)
def test_a_line_has_one_spelling(typed, written):
    assert str(Line.parse(typed)) == written
    assert Line.parse(written) == Line.parse(typed)


@pytest.mark.parametrize(
    ("rounds", "english", "spanish"),
    [
        ("up 2: I discard 9", r"Round 1 \(I discard 9\): You have no 9", "No tenés ningún 9"),
        ("up 2: I pass, he draws / up 3: I pass", "Round 2 .*twice running", "Ronda 2.*dos veces"),
        ("up 2: I pass, he draws / up 3: he passes", "Round 2 .*your turn", "Te toca"),
        ("up 2: I pass / up 3: I draw 4", "Round 2 .*His move is missing", "falta la jugada"),
        ("up 2: I pass, he draws, I draw 4", "name its face-up card", "otra ronda"),
        ("up 2: I draw", 'as in "I draw 3"', "cartas que viste"),
        ("up 2: he draws 4", 'as in "he draws"', "cartas que viste"),
        ("up 2: I swap 5 for 3", "face-up card is 2", "izquierda o derecha"),
        ("up 2: I call", "does not sum to 5", "no suma 5"),
        ("up 9: he swaps 3, I pass / up 4: he calls", "Round 2 .*cannot sum", "no puede sumar"),
        ("up 2: I draw 2, he discards 2 / up 2: I steal 2", "5 cards of rank 2", "tiene cuatro"),
        ("up 2: he calls, I pass", "The deal is over", "ya terminó"),
        ("up 2: I pass, he shows 1 1 3", "not over yet", "no terminó"),
        ("up 2: I pass, he refills", "Only an empty hand", "mano vacía"),
        ("up 2: I pass, he dances", "'dances' is no part", "no es parte"),
        ("up 2: I draw 13", "Round 1: '13' is not a card", "Ronda 1"),
        ("up 2: I draw 1 card", "not how many", "no cuántas"),
        ("up 2: I draw 7+", "is not a card", "no es una carta"),
        ("up 8 / deck 40", "no card of rank 8", "40"),
        ("up 2 / deal 1 2 3", "one deal", "una sola partida"),
        (
            "up 2: I steal 7, he discards 8 / up 3: I pass, he swaps 9 / up 4: I steal 6",
            r"Round 3 \(I steal 6\): He cannot have had that 6",
            "no pudo haber tenido",
        ),
    ],
)
def test_an_impossible_line_is_refused_with_its_round_and_cause(rounds, english, spanish):
    with pytest.raises(InputError, match=english) as refusal:
        Line.parse(f"deal 2 5 10 / {rounds}")
    assert re.search(spanish, render(refusal.value, "es"))


def test_a_line_has_at_most_a_thousand_moves():
    text = "deal 2 5 10 / no_repeat false" + " / up 7: I pass, he passes" * 500
    assert Line.parse(text).view().outcome.ending == "capped"
    with pytest.raises(ValueError, match="at most 1,000 moves, not 1,001"):
        Line.parse(f"{text} / up 7: I pass")


def test_a_view_needs_my_cards_and_the_face_up_card():
    with pytest.raises(ValueError, match="does not name your cards"):
        Line.parse("up 7: he discards 9").view()
    with pytest.raises(ValueError, match="name its face-up card"):
        Line.parse("deal 2 5 10 / up 7: he discards 9, I pass").view()
    with pytest.raises(ValueError, match="traditional mode only"):
        Line.of(Deal(1, rules=Rules(mode="standard")).view(0))


def test_any_big_card_is_whichever_the_line_needs():
    text = "deal 6+ 7 10 / up 3: I discard 6+, he draws / up 6+: I swap 10, he steals 9 / up 1"
    assert [card.rank > 5 for card in Line.parse(text).view().hand] == [True]
    line = Line.parse(EXAMPLE)
    start = replace(line.start, hand=blur_ranks(line.start.hand))
    blurred = replace(line, start=start, steps=tuple(map(blur, line.steps)))
    assert str(blurred).startswith("deal 2 5 6+ / up 2: he swaps 6+, I discard 6+ / up 6+:")
    assert cinco.hint(blurred.view()).rival_five > 0.9
    assert [card.rank > 5 for card in blurred.deal([BIG]).hands[1]] == [True]


def test_the_next_steps_are_those_that_can_happen():
    line = Line.parse("deal 2 2 2 / up 2: he discards 9")
    assert line.awaits == "me"
    steps = {write_step(step) for step in line.next_steps()}
    assert {"I draw 3", "I steal 9", "I swap 2", "I swap 2 for 1 left", "I pass"} <= steps
    assert not {"I draw 2", "I steal 2", "I discard 3", "I call", "he passes"} & steps
    swapped = line.then(LineMove(ME, Kind.DRAW, got=(3,)))
    assert swapped.next_steps() == tuple(FaceUp(rank) for rank in range(1, 13))


def test_a_line_goes_on_with_the_events_of_a_deal_played_from_it():
    line = Line.parse(EXAMPLE)
    deal = line.deal([5], seed=3)
    deal.play(Action("pass"))
    view = deal.view(0)
    assert line.then_events(view.history[len(line.moves) :], view.face_up) == Line.of(view)


def test_a_seeded_fuzz_is_read_or_refused_cleanly():
    rng = random.Random(27)
    pieces = [*EXAMPLE.split(), "6+", "at_once", "calls", "done", "shows", "hand", "rival", "é"]
    pieces += ["-1", "0", "9" * 5000, "\n", "{0}", "refill", "steal", "second", "score", "wins"]
    accepted = 0
    for _ in range(1500):
        typed = EXAMPLE.split()[: rng.randrange(45)]
        for _ in range(rng.randrange(1, 4)):
            place = rng.randrange(len(typed) + 1)
            typed[place : place + rng.randrange(2)] = rng.sample(pieces, rng.randrange(2))
        try:
            line = Line.parse(" ".join(typed))
        except InputError:
            continue
        accepted += 1
        assert Line.parse(str(line)) == line
        if not line.is_public and line.awaits != "face_up":
            assert Line.of(line.view()).view().turn == line.view().turn
    assert accepted > 100
