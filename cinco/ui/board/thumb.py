"""The rules of thumb in HTML: a chapter of the manual, and a sheet to print."""

from functools import partial

from cinco.core.homemade import homemade_notice
from cinco.core.templates import template
from cinco.core.texts import format_number, text
from cinco.stats.provenance import another_cuervo_notice
from cinco.strategy.players.advice import measured_rules, thumb_table


def thumb_html(language: str, call: str = "own_turn", sheet: bool = False) -> str:
    """Return a call rule's rules of thumb as an HTML table, or with `sheet` as a whole document."""
    table = thumb_table(call)
    notices = [another_cuervo_notice(table, language)]
    if sheet:  # the manual is part of a page, which has said this already
        notices.append(homemade_notice(language))
    file = "thumb_sheet.html" if sheet else "thumb.html"
    html: str = template(f"ui/assets/board/{file}").render(
        language=language,
        call=call,
        say=partial(text, "thumb", language),
        number=partial(format_number, language=language),
        rules=measured_rules(table),
        notices=filter(None, notices),
    )
    return html
