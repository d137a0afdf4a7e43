"""A hint as HTML, for notebooks."""

from typing import TYPE_CHECKING

from cinco.game.pictures.scenes import READER, action_name, figure, paper, paragraph, say, table

if TYPE_CHECKING:
    from cinco.strategy.hints import ActionValue, Hint


def hint_html(hint: "Hint") -> str:
    rows = [_cells(value) for value in hint.actions]
    return paper(
        paragraph(hint.why(READER.language)),
        table((say(f"hint.{column}") for column in rows[0]), (row.values() for row in rows)),
        paragraph(say("hint.about_as_good")),
        paragraph(say("hint.rival_five", chance=figure(hint.rival_five, ".0%"))),
        paragraph(say("hint.coarse")) if hint.coarse else "",
    )


def _cells(value: "ActionValue") -> dict[str, str]:
    chances = {"win_deal": value.win_deal, "win_game": value.win_game, "mix": value.mix}
    return {
        "move": action_name(value.action) + " ★" * value.about_as_good,
        "value": f"{figure(value.value, '+.2f')} ± {figure(value.error, '.2f')}",
        **{name: figure(chance, ".1%") for name, chance in chances.items() if chance is not None},
    }
