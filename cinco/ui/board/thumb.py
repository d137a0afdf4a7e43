"""The rules of thumb in HTML: a chapter of the manual, and a sheet to print."""

from functools import partial

from cinco.core.templates import template
from cinco.core.texts import format_number, text
from cinco.strategy.players.advice import measured_rules, thumb_table


def thumb_html(language: str, call: str = "own_turn", sheet: bool = False) -> str:
    """A table; or with `sheet`, a whole document around it."""
    html: str = template(f"ui/assets/board/{'thumb_sheet' if sheet else 'thumb'}.html").render(
        language=language,
        call=call,
        say=partial(text, "thumb", language),
        number=partial(format_number, language=language),
        rules=measured_rules(thumb_table(call)),
    )
    return html
