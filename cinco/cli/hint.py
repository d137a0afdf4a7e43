"""`cinco hint`: the analysis board, in the terminal."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import AsJson, FixedSeed, HouseRules, argument

if TYPE_CHECKING:
    from cinco.game.actions import Action
    from cinco.game.lines.line import Line
    from cinco.game.position import Position
    from cinco.game.rules import Rules
    from cinco.strategy.hints.answers import ActionValue, Hint

_SLOT_NAMES = ("left", "face-up", "right")


@app.command("hint")
def hint_command(
    words: Annotated[list[str], argument("POSITION_OR_LINE")],
    language: Annotated[str, Option("--lang", metavar="LANGUAGE", help="en or es.")] = "en",
    rollouts: Annotated[
        str | None, Option(metavar="N", help="Play-outs an action; by default, as the guide.")
    ] = None,
    house: HouseRules = None,
    seed: FixedSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Value every move of a position, or at the end of a line.

    A position is a text such as "hand 1 4 9 / up 7 / last draw steal". A line also tells how the
    deal got there, so that the rival can be read: "deal 2 5 10 / up 2: he swaps 11". A link to the
    analysis board will do for either.
    """
    from cinco.core.checks import count
    from cinco.core.errors import InputError
    from cinco.core.texts import language_named, render
    from cinco.game.lines.line import Line
    from cinco.game.rules import Rules, change_house_rules
    from cinco.strategy.hints.ranking import MAX_ROLLOUTS, REFINED, hint, raced_hint

    language = language_named(language)
    wanted = REFINED if rollouts is None else rollouts
    rollout_count = count("The number of rollouts", wanted, 0, MAX_ROLLOUTS)
    rules = change_house_rules(Rules(), house or ())
    try:
        asked = _read(" ".join(words), rules, language)
        view = asked.view()
    except InputError as error:
        raise ValueError(render(error, language)) from error

    if rollouts is None and seed == 0:
        advice = raced_hint(view, asked.score, asked.target)  # the board's very answer
    else:
        advice = hint(view, rollout_count, seed, asked.score, asked.target)
    if as_json:
        name = "line" if isinstance(asked, Line) else "position"
        print(json.dumps({name: str(asked), **_as_json(advice, language)}))
    else:
        print(asked, "", *_table(advice, language), "", *_notes(advice, language), sep="\n")


def move_name(action: "Action") -> str:
    """Return an action's name in English, such as "discard 9", without any card's suit."""
    if action.kind == "choose":
        if not action.card:
            return "keep the hand"
        taking = f" for {action.take.rank}" if action.take else ""
        return f"give up {action.card.rank}{taking}"
    name = f"{action.kind} {action.card.rank}" if action.card else str(action)
    if action.slot is None:
        return name
    return f"{name} with the {_SLOT_NAMES[action.slot]} card"


def _read(typed: str, rules: "Rules", language: str) -> "Position | Line":
    """Return the position or line that a text or a link tells, or raise ValueError."""
    from cinco.core.texts import text
    from cinco.game.lines.line import line_under
    from cinco.game.lines.reading import tells_moves
    from cinco.game.lines.study import Study, position_in
    from cinco.game.position import position_under

    if "line=" in typed or "position=" in typed:
        shown = Study.read(typed).here  # at the link's own step and variation
        typed = str(position_in(shown) or shown)
    if not tells_moves(typed):
        return position_under(rules, typed)
    line = line_under(rules, typed)
    if line.awaits == "nothing":
        raise ValueError(text("hints", language, "report.over"))
    if line.awaits == "rival":
        raise ValueError(text("hints", language, "report.his_turn"))
    return line


def _as_json(hint: "Hint", language: str) -> dict[str, Any]:
    from cinco.coach.mistakes import distinct

    return {
        "why": hint.why(language),
        "for_other_rules": hint.for_other_rules,
        "remarks": hint.remarks(language),
        "rival_five": hint.rival_five,
        "rival_hands": hint.rival_hands,
        "rollouts": hint.rollouts,
        "coarse": bool(hint.coarse),
        "actions": [_move_as_json(hint, valued, language) for valued in distinct(hint)],
    }


def _move_as_json(hint: "Hint", valued: "ActionValue", language: str) -> dict[str, Any]:
    return valued._asdict() | {
        "action": move_name(valued.action),
        "why": hint.why(language, valued.action),
        "motive": valued.motive,
        "reply": valued.reply,
        "continuations": [[str(line), chance] for line, chance in valued.continuations],
        "exploits": valued.exploits,
    }


def _table(hint: "Hint", language: str) -> list[str]:
    """Return a line of headings, and a line for each move."""
    from cinco.coach.mistakes import distinct
    from cinco.core.texts import text

    moves = distinct(hint)
    rows = [_cells(hint, valued, language) for valued in moves]
    headings = {column: text("hints", language, f"report.{column}") for column in rows[0]}
    widths = {column: max(len(row[column]) for row in (headings, *rows)) for column in headings}
    marks = [" ", "*", *(_mark(valued) for valued in moves[1:])]

    lines = []
    for mark, row in zip(marks, [headings, *rows], strict=True):
        name = row["move"].ljust(widths["move"])
        figures = [row[column].rjust(widths[column]) for column in row if column != "move"]
        lines.append("   ".join([f"{mark} {name}", *figures]).rstrip())
    return lines


def _mark(valued: "ActionValue") -> str:
    if valued.exploits:
        return "!"
    return "~" if valued.about_as_good else " "


def _cells(hint: "Hint", valued: "ActionValue", language: str) -> dict[str, str]:
    """Return a move's row of the table, by column. It keeps to ASCII's minus, as terminals do."""
    from cinco.strategy.hints.wording import Wording

    name = move_name(valued.action)
    if language != "en":
        name = Wording(language, hint.view.rules).name(valued.action)
    cells = valued.written(language)
    cells["value"] = cells["value"].replace("−", "-").replace("±", "+-")
    return {"move": name, **cells}


def _notes(hint: "Hint", language: str) -> list[str]:
    """Return the reasons, and a key to the table."""
    from cinco.core.texts import text
    from cinco.strategy.hints.figures import write_percent

    rival_five = write_percent(hint.rival_five, language)
    legend = ["legend", "refined" if hint.rollouts else "instant"]
    if hint.coarse and not hint.rollouts:
        legend.append("rare")
    return [
        hint.why(language),
        *hint.remarks(language).values(),
        text("hints", language, "report.rival_five", chance=rival_five),
        " ".join(text("hints", language, f"report.{key}", count=hint.rollouts) for key in legend),
    ]
