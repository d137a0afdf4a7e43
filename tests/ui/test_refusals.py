"""A Spanish page refuses a file in Spanish."""

import ast
import json
import pickle
import re
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco import Action, Deal, IllegalAction, Match, Position
from cinco.core.errors import InputError, Phrase
from cinco.core.tables import tables_folder
from cinco.core.texts import LOCALE_FOLDER, catalogue, render
from cinco.cousins.game.deckfile import read_deck
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.cousins.page import CousinsPage
from tests.fuzzing import mutated, spliced
from tests.processes import ROOT
from tests.tabs import Tab

RECORD = (ROOT / "tests/samples/match-1.json").read_text("utf-8")
DECK = (ROOT / "tests/samples/cousins-deck-1.toml").read_text("utf-8")
POSITION = b"hand 1 4 / up 7 / rival 3 / known 5 / last draw steal / empties 1 0 / score 3 9"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (RECORD, "", "El registro no contiene nada."),
        (RECORD, " " * 16_000_001, "El registro supera el límite de 16.000.000 bytes."),
        ('"version": 1', '"version": 99', "El registro es de la versión 99, y este Cinco lee"),
        (" de oros", " de {x}", "Partida 1: "),
        ('"call"}', '"refill"}', ": Solo una mano vacía repone."),
        (
            '"seat": 0',
            '"seat": 2',
            "campo 'seat': El valor debe ser un número entero de 0 a 1, no 2.",
        ),
        ('"call"}', '"shout"}', "'shout' no es una acción. Elegí entre: draw, steal,"),
    ],
    ids=range(7),
)
def test_a_record(old, new, told):
    record = RECORD.replace(old, new, 1).encode()
    assert told in Tab(LobbyPage, language="es").upload(record)["text"]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "points = 3",
            "points = 4",
            "[[battle]] 5 (Towton): campo 'points': "
            "El valor debe ser un número entero de 1 a 3, no 4.",
        ),
        ('"Barnet"', '"Towton"', "Towton: campo 'name': Dos cartas tienen este nombre."),
        (DECK, "", "Un mazo lleva 7 cartas [[battle]], y este tiene 0."),
    ],
    ids=range(3),
)
def test_a_deck(old, new, told):
    deck = b64encode(DECK.replace(old, new, 1).encode()).decode()
    assert Tab(CousinsPage, language="es").send("cards", deck=deck)["text"] == f"No se pudo: {told}"


def test_a_damaged_table_is_left_as_it_is_and_the_move_can_be_made_without_it(reader_starts):
    tab = Tab(LobbyPage, language="es")
    tab.send("start", mode="traditional")
    tab.send("play", kind="pass")
    tables_folder().mkdir()
    (table := tables_folder() / "cuervo-own_turn.npz").write_bytes(b"PK")
    assert (
        f"{table} está dañada. Volvé a generarla, o borrala"
        in tab.send("play", kind="done")["text"]
    )
    assert table.read_bytes() == b"PK"
    table.unlink()
    assert "code" not in tab.send("play", kind="done")


def keys_in_the_source():
    """What is given first to one of these, in the packages that pages use."""
    takers = {"InputError", "NewerFormat", "TableError", "IllegalAction", "Phrase", "at"}
    takers |= {"whole_number", "choose_by_name", "count", "one_of", "parse_json"}
    packages = (
        "core",
        "game",
        "strategy",
        "coach",
        "store",
        "ui",
        "cousins/game",
        "cousins/strategy",
    )
    keys = set()
    for path in (path for name in packages for path in (ROOT / "cinco" / name).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in takers and node.args:
                first = node.args[0]
                choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else [first]
                keys |= {choice.value for choice in choices if isinstance(choice, ast.Constant)}
    return {key for key in keys if isinstance(key, str)}


def test_every_error_has_its_spanish_and_no_other_is_kept():
    spanish = catalogue("errors", "es")
    domains = [file.stem for file in (LOCALE_FOLDER / "en").glob("*.po")]
    keys_of_pages = {key for domain in domains for key in catalogue(domain, "en")}
    assert keys_in_the_source() - keys_of_pages == spanish.keys() - keys_of_pages
    for english, told in spanish.items():
        assert set(re.findall(r"{\w+}", told)) <= set(re.findall(r"{\w+}", english))


def is_keyed(phrase):
    inner = [value for value in phrase.values.values() if isinstance(value, Phrase | Exception)]
    return all(isinstance(value, Phrase) and is_keyed(value) for value in inner)


RECORDS = [path.read_text("utf-8") for path in sorted(ROOT.glob("tests/samples/match-*.json"))]


@settings(max_examples=400)
@given(
    st.tuples(
        st.just(Match.from_json), st.one_of(mutated(json.loads(r)) for r in RECORDS).map(json.dumps)
    )
    | st.tuples(st.just(Match.from_json), spliced(RECORD.encode()))
    | st.tuples(st.just(read_deck), spliced(DECK.encode()))
    | st.tuples(st.just(Position.parse), spliced(POSITION).map(lambda b: b.decode("latin-1")))
)
def test_no_fault_of_a_file_or_a_position_is_only_in_english(case):
    read, source = case
    try:
        read(source)
    except ValueError as error:
        assert isinstance(error, InputError) and is_keyed(error), error
        assert render(error, "es") != str(error)


def test_an_error_keeps_its_key_and_values_in_another_process():
    with pytest.raises(IllegalAction) as raised:
        Deal.arrange(([1, 9], [2]), (3, 4, 6)).play(Action("call"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.args == ("The hand sums to 10; only 5 can be called.",) == (str(error),)
    assert render(error, "es") == "La mano suma 10; solo se canta con 5."
    assert str(IllegalAction("A user's own {text}")) == "A user's own {text}"
