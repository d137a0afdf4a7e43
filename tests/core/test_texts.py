import re
from string import Formatter

import pytest

from cinco.core.texts import (
    LANGUAGES,
    LOCALE_FOLDER,
    catalogue,
    format_number,
    language_named,
    preferred_language,
    text,
)

DOMAINS = sorted({path.stem for path in LOCALE_FOLDER.glob("en/*.po")})


def blanks(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_translation_is_missing(domain):
    spanish, english = (catalogue(domain, language) for language in LANGUAGES)
    assert spanish.keys() == english.keys()
    for key in spanish:
        assert spanish[key].strip() and english[key].strip(), key
        assert blanks(spanish[key]) == blanks(english[key]), key


def test_a_count_of_one_is_singular_and_thousands_are_grouped():
    told = [text("stats", "es", "laboratory.finished", count=n, seconds="0") for n in (1, 2500)]
    assert told == ["1 partida en 0 s.", "2.500 partidas en 0 s."]
    assert format_number(-1234.5, "es", 2) == "−1.234,50"
    assert format_number(-0.001, "en", 2, sign=True) == "+0.00"


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_english_article_stands_before_a_number(domain):
    """It would be wrong before 8 and 11. The results of dice are words."""
    messages = catalogue(domain, "en").values()
    assert not [m for m in messages if re.search(r"\ban? {(?!result|claim|attack)", m)]


def test_a_message_is_found_by_its_key():
    assert text("board", "es-AR", "menu.question") == "¿Cómo querés jugar?"


@pytest.mark.parametrize(
    ("header", "language"),
    [("es-AR,es;q=0.9,en;q=0.8", "es"), ("fr, ES;q=0.5", "es"), ("de", "en"), (None, "en")],
)
def test_the_browser_chooses_the_language(header, language):
    assert preferred_language(header) == language


def test_an_unknown_language_is_refused_by_name():
    with pytest.raises(ValueError, match="Unknown language 'fr'"):
        language_named("fr")
