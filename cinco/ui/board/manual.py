"""The game's manual, as HTML for a page that includes the sprites, the icons and manual.css."""

import html
from functools import partial

from babel.lists import format_list

from cinco.core.tables import TableError
from cinco.core.templates import template
from cinco.core.texts import catalogue, fill, language_named, render, text
from cinco.engine.modes.catalogue import EXTRA_NAMED, LADDER, POWER_CARDS, QUICK_CARDS
from cinco.game.cards import SUITS
from cinco.game.rules import Rules, check_rules, describe_house_rules
from cinco.ui.board.extras import words_for
from cinco.ui.board.thumb import thumb_html

_CENTRE_CARDS = 3
_LIST_LOCALES = {"es": "es", "en": "en_GB"}  # which put no comma before the "and"
# By its size, a hand that sums to 5 as dealt. No five cards do, since there are only four aces.
_WON_HANDS = {2: (2, 3), 3: (1, 2, 2), 4: (1, 1, 1, 2)}


def manual_html(language: str, rules: Rules | None = None) -> str:
    """Return the whole manual in Spanish ("es") or English ("en"), as it is under these rules."""
    language = language_named(language)
    rules = check_rules(rules)
    describe = partial(words_for, language=language)
    manual: str = template("ui/assets/board/manual.html").render(
        language=language,
        texts={**catalogue("house", language), **_texts_under(rules, language)},
        rules=rules,
        won_hand=_WON_HANDS.get(rules.hand_size),
        house=describe_house_rules(rules, language),
        suits=SUITS,
        thumb=_rules_of_thumb(language),
        points=rules.scoring.endings,
        cards={name: describe(EXTRA_NAMED[name]) for name in QUICK_CARDS + POWER_CARDS},
        characters={name: describe(EXTRA_NAMED[name]) for name in LADDER},
    )
    return manual


def _texts_under(rules: Rules, language: str) -> dict[str, str]:
    """Return each text of the manual by its key, with the numbers of these rules filled in."""
    won_hand = [str(rank) for rank in _WON_HANDS.get(rules.hand_size, ())]
    blanks = {
        "deck": text("manual", language, f"deck.{rules.deck}"),
        "hand_size": rules.hand_size,
        "left_over": rules.deck - 2 * rules.hand_size - _CENTRE_CARDS,
        "won_hand": format_list(won_hand, locale=_LIST_LOCALES[language]),
    }
    for ending, points in rules.scoring.endings.items():
        blanks[ending] = text("manual", language, "worth", count=points)
    texts = catalogue("manual", language)
    return {key: fill(texts, language, key, blanks) for key in texts if key != "worth"}


def _rules_of_thumb(language: str) -> str:
    """Return the chapter on the rules of thumb, or why their table file cannot be read.

    A bad file must not keep the whole page from showing.
    """
    try:
        return thumb_html(language)
    except TableError as error:
        return html.escape(render(error, language))
