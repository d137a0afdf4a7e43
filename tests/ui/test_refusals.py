"""A Spanish page refuses a file in Spanish."""

import ast
import gzip
import re
from base64 import b64encode

import pytest

from cinco.core.tables import tables_folder
from cinco.core.texts import catalogue
from cinco.ui.board.tavern import Tavern
from cinco.ui.cousins.page import CousinsTable
from cinco.ui.refusals import translated
from tests.processes import ROOT
from tests.tabs import Tab

RECORD = (ROOT / "tests/samples/match-1.json").read_text("utf-8")
DECK = (ROOT / "tests/samples/cousins-deck-1.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (RECORD, "", "El registro no contiene nada."),
        (RECORD, " " * 16_000_001, "El registro supera el límite de 16\u202f000\u202f000 bytes."),
        ('"version": 1', '"version": 99', "El registro es de la versión 99, y este Cinco lee"),
        (" de oros", " de {x}", "Partida 1: "),
        ('"call"}', '"refill"}', ": Solo una mano vacía repone."),
        ('"seat": 0', '"seat": 2', "El asiento debe ser un número entero de 0 a 1, no 2."),
        ('"call"}', '"shout"}', "'shout' no es una acción. Elegí entre: draw, steal,"),
    ],
    ids=range(7),
)
def test_a_record(old, new, told):
    packed = b64encode(gzip.compress(RECORD.replace(old, new, 1).encode())).decode()
    assert told in Tab(Tavern, language="es").send("upload", gzip=packed)["text"]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "points = 3",
            "points = 4",
            "batalla 5 (Towton): campo 'points': "
            "El valor debe ser un número entero de 1 a 3, no 4.",
        ),
        ('"Barnet"', '"Towton"', "Towton: campo 'name': Dos cartas tienen este nombre."),
        (DECK, "", "Un mazo lleva 7 cartas [[battle]], y este tiene 0."),
    ],
    ids=range(3),
)
def test_a_deck(old, new, told):
    deck = b64encode(DECK.replace(old, new, 1).encode()).decode()
    assert (
        Tab(CousinsTable, language="es").send("cards", deck=deck)["text"] == f"No se pudo: {told}"
    )


def test_a_damaged_table_is_left_as_it_is_and_the_move_can_be_made_without_it(reader_starts):
    tab = Tab(Tavern, language="es")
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


def test_what_has_no_translation_stays_whole():
    assert translated("Deal 3: Something {new}.", "es") == "Partida 3: Something {new}."


def test_the_catalogue_follows_the_wording_of_the_library():
    said = "\n".join(
        node.value
        for path in (ROOT / "cinco").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    built_from_parts = ("at.", "unknown.", "json.invalid")
    for key, english in catalogue("refusals", "en").items():
        if not key.startswith(built_from_parts):
            words = [piece.strip() for piece in re.split(r"\{\w+\}", english)]
            assert [piece for piece in words if piece not in said] == [], key
