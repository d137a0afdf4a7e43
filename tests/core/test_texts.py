import re
from string import Formatter

import pytest

from cinco.core import texts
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
    [
        ("es-AR,es;q=0.9,en;q=0.8", "es"),
        ("fr, ES;q=0.5", "es"),
        ("de", "en"),
        (None, "en"),
        ("es, en", "es"),
        ("en, es", "en"),
        ("en;q=0.3, es; q=0.8", "es"),
        ("es;q=0.3, en-GB", "en"),
        ("es;q=0.1, es-AR;q=0.9, en;q=0.5", "es"),
        ("es;q=0", "en"),
        ("en;q=0, fr", "es"),
        ("en-GB;q=0, fr", "en"),
        ("en;q=0, es;q=0", "en"),
        ("*", "en"),
        ("en;q=0.2, *;q=0.5", "es"),
        ("es;q=nan, es;q=high, es;q=7, en;q=0.1", "en"),
    ],
)
def test_the_browser_chooses_the_language(header, language):
    assert preferred_language(header) == language


def test_an_unknown_language_is_refused_by_name():
    with pytest.raises(ValueError, match="Unknown language 'fr'"):
        language_named("fr")


def test_the_browser_finds_a_singular_under_its_own_key():
    board = catalogue("board", "en")
    assert board["deck.count"] == "Deck: {count} cards"
    assert board["deck.count.one"] == "Deck: {count} card"


def test_the_header_of_a_catalogue_chooses_the_plural_form(tmp_path, monkeypatch):
    (tmp_path / "en").mkdir()
    (tmp_path / "en" / "pairs.po").write_text(
        'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural=(n < 2 ? 0 : n == 2 ? 1 : 2);\\n"\n\n'
        'msgid "cards"\nmsgid_plural "cards"\n'
        'msgstr[0] "{count} card"\nmsgstr[1] "a pair"\nmsgstr[2] "{count} cards"\n'
    )
    monkeypatch.setattr(texts, "LOCALE_FOLDER", tmp_path)
    told = [text("pairs", "en", "cards", count=count) for count in range(4)]
    assert told == ["0 card", "1 card", "a pair", "3 cards"]
