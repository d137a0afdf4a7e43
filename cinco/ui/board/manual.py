"""The game's manual, as HTML for a page that includes the sprites, the icons and manual.css."""

import html
from functools import partial

from cinco.core.tables import TableError
from cinco.core.templates import template
from cinco.core.texts import catalogue, language_named, render
from cinco.engine.modes.catalogue import EXTRA_NAMED, LADDER, POWER_CARDS, QUICK_CARDS
from cinco.game.cards import SUITS
from cinco.game.rules import Rules, check_rules, describe_house_rules
from cinco.ui.board.extras import words_for
from cinco.ui.board.thumb import thumb_html


def manual_html(language: str, rules: Rules | None = None) -> str:
    """Return the whole manual in Spanish ("es") or English ("en"), with any house rules given."""
    language = language_named(language)
    rules = check_rules(rules)
    describe = partial(words_for, language=language)
    manual: str = template("ui/assets/board/manual.html").render(
        language=language,
        texts={**catalogue("manual", language), **catalogue("house", language)},
        house=describe_house_rules(rules, language),
        suits=SUITS,
        thumb=_rules_of_thumb(language),
        points=rules.scoring.endings,
        cards={name: describe(EXTRA_NAMED[name]) for name in QUICK_CARDS + POWER_CARDS},
        characters={name: describe(EXTRA_NAMED[name]) for name in LADDER},
    )
    return manual


def _rules_of_thumb(language: str) -> str:
    """Return the chapter on the rules of thumb, or why their table file cannot be read.

    A bad file must not keep the whole page from showing.
    """
    try:
        return thumb_html(language)
    except TableError as error:
        return html.escape(render(error, language))
