"""A line with its variations, and the address that holds them."""

import random
from urllib.parse import urlencode

import pytest

from cinco import Line, Position
from cinco.core.texts import render
from cinco.game.lines.reading import tells_moves
from cinco.game.lines.study import MAX_VARIATIONS, Study, line_from
from cinco.game.lines.writing import write_step

START = "deal 2 5 10 / up 2: he swaps 11"
MAIN = f"{START}, I discard 10 / up 10: he discards 8"
DRAW = f"{START}, I draw 7"


def texts_of(study):
    return [str(line) for line in study.lines]


def with_a_variation():
    return Study.read(MAIN).go(0, 2).play("I draw 7")


def test_a_move_extends_a_line_follows_it_or_becomes_a_variation():
    assert texts_of(Study.read(START).play("I draw 7")) == [DRAW]
    followed = Study.read(MAIN).go(0, 2).play("I discard 10")
    assert (texts_of(followed), followed.step) == ([MAIN], 3)
    varied = with_a_variation()
    assert (texts_of(varied), varied.branch, varied.step) == ([MAIN, DRAW], 1, 3)
    assert varied.go(0, 2).play("I draw 7") == varied
    nested = varied.play("up 3").go(1, 3).play("up 4")
    assert nested.forks() == [(0, 2), (1, 3)]


def test_a_variation_is_promoted_and_steps_are_deleted():
    varied = with_a_variation()
    assert texts_of(varied.promote()) == [DRAW, MAIN]
    assert varied.delete() == Study.read(MAIN).go(0, 2)
    assert texts_of(varied.go(0, 3).delete()) == [DRAW]
    assert texts_of(varied.go(0, 4).delete()) == [f"{START}, I discard 10", DRAW]
    assert texts_of(varied.play("up 3").delete()) == [MAIN, DRAW]
    assert texts_of(varied.go(0, 1).delete()) == ["deal 2 5 10 / second"]


def test_a_typed_line_becomes_the_main_one_and_keeps_the_moves_of_the_same_deal():
    study = Study.read(MAIN)
    assert texts_of(study.merge(Study.read(DRAW))) == [DRAW, MAIN]
    assert study.merge(Study.read(START)) == study.go(0, 2)
    for other in ("deal 1 2 3 / up 4", f"score 1 2 / {DRAW}", "hand 2 5 10 / up 2"):
        assert study.merge(Study.read(other)) == Study.read(other)
    position = Study.read("hand 1 9 / up 7")
    assert position.merge(Study.read("hand 1 9 / up 8")) == Study.read("hand 1 9 / up 8")


@pytest.mark.parametrize(
    "start",
    ["deal 2 5 6+", "deal 1 3 / at_once / hand_size 2 / second", "hand 1 9 / up 7 / known 5"],
)
def test_the_address_holds_whatever_is_done_to_a_study(start):
    rng = random.Random(start)
    study = Study.read(start)
    for _ in range(60):
        steps = study.here.next_steps()
        chance = rng.random()
        if chance < 0.65 and steps:
            study = study.play(write_step(rng.choice(steps)))
        elif chance < 0.72 and study.step > study.first_step:
            before = study.here.prefix(-1)
            study = study.delete()
            assert study.here.steps == before.steps
        elif chance < 0.78:
            study = study.promote()
        else:
            branch = rng.randrange(len(study.lines))
            study = study.go(branch, rng.randint(study.first_step, len(study.lines[branch].steps)))
        assert Study.read(f"http://127.0.0.1/analysis?{study.query()}&lang=es#top") == study
    assert len(study.lines) > 1


@pytest.mark.parametrize(
    "text",
    [
        "hand 1 4 9 up 7 discards 9",
        "mano nada centro 7 segundo vacías 1 0",
        "hand 1 4 / up 7 / rival 2 / known 5 / last pass steal / at_once / deck 40 / score 3 4",
    ],
)
def test_a_position_stays_a_position(text):
    position = Position.parse(text)
    assert not tells_moves(text)
    assert Study.read(urlencode({"position": text})).here == line_from(position)
    assert Study.read(text).query() == urlencode({"position": position}, safe="/")
    assert Position.of(line_from(position).view(), position.score) == position


def test_the_longest_line_fits_in_an_address():
    first = "up 10: I swap 10 for 11 right, he swaps right / up 10: I pass, he passes"
    second = "up 10: I swap 11 for 10 right, he swaps right / up 10: I pass, he passes"
    line = Line.parse(" / ".join(["deal 10 11 12", *[first, second] * 125]))
    assert len(line.moves) == 1000
    assert Study.read(Study.of(line).query()).line == line


@pytest.mark.parametrize(
    ("query", "spanish"),
    [
        ({"line": f"{START}, I discard 3"}, "Ronda 1 (yo descarto 3): No tenés"),
        ({"line": MAIN, "variation": f"{START}, he passes"}, "Variante 1: Ronda 1 (él pasa): "),
        ({"line": MAIN, "variation": "deal 1 2 3"}, "Variante 1: No empieza como"),
        ({"line": MAIN, "variation": [DRAW] * (MAX_VARIATIONS + 1)}, "hasta 100 variantes"),
        ({"line": MAIN, "variation": "x" * 40_000}, "hasta 40.000 caracteres"),
        ({"line": MAIN, "step": "6"}, "El paso debe ser un número entero de 0 a 5"),
        ({"line": MAIN, "step": "9" * 5000}, "no es un número"),
        ({"line": MAIN, "branch": "1"}, "La variante debe ser"),
        ({"line": "up 7: he discards 9"}, "tus cartas"),
    ],
    ids=range(9),
)
def test_a_bad_address_is_refused_with_its_cause(query, spanish):
    with pytest.raises(ValueError) as refusal:
        Study.read(urlencode(query, doseq=True))
    assert spanish in render(refusal.value, "es")
