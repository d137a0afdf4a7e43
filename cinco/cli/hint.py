"""`cinco hint`: the analysis board, in the terminal."""

import json
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import parse_qs, urlsplit

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import AsJson, FixedSeed, HouseRules, argument

if TYPE_CHECKING:
    from cinco.game.actions import Action
    from cinco.strategy.hints.answers import ActionValue, Hint

_SLOT_NAMES = ("left", "face-up", "right")


@app.command("hint")
def hint_command(
    words: Annotated[list[str], argument("POSITION")],
    rollouts: Annotated[
        str | None, Option(metavar="N", help="Play-outs an action; by default, as the guide.")
    ] = None,
    house: HouseRules = None,
    seed: FixedSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Value every move of a position.

    POSITION is a text such as "hand 1 4 9 / up 7 / last draw steal", or an analysis board's link.
    """
    from cinco.core.checks import count
    from cinco.game.position import position_under
    from cinco.game.rules import Rules, change_house_rules
    from cinco.strategy.hints.ranking import MAX_ROLLOUTS, REFINED, hint

    wanted = REFINED if rollouts is None else rollouts
    rollout_count = count("The number of rollouts", wanted, 0, MAX_ROLLOUTS)
    rules = change_house_rules(Rules(), house or ())
    position = position_under(rules, _position_text(" ".join(words)))
    advice = hint(position.view(), rollout_count, seed, position.score, position.target)
    if as_json:
        print(json.dumps({"position": str(position), **_as_json(advice)}))
    else:
        print(position, "", *_report_lines(advice), sep="\n")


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


def _position_text(typed: str) -> str:
    """Return the position inside an analysis board's link, or else the text as it was typed."""
    if "position=" not in typed:
        return typed
    query = parse_qs(urlsplit(typed.strip()).query)
    return query.get("position", [typed])[0]


def _as_json(hint: "Hint") -> dict[str, Any]:
    from cinco.coach.mistakes import distinct

    return {
        "why": hint.why(),
        "for_other_rules": hint.for_other_rules,
        "remarks": hint.remarks(),
        "rival_five": hint.rival_five,
        "rival_hands": hint.rival_hands,
        "rollouts": hint.rollouts,
        "coarse": bool(hint.coarse),
        "actions": [_move_as_json(hint, valued) for valued in distinct(hint)],
    }


def _move_as_json(hint: "Hint", valued: "ActionValue") -> dict[str, Any]:
    return valued._asdict() | {
        "action": move_name(valued.action),
        "why": hint.why(action=valued.action),
        "motive": valued.motive,
        "reply": valued.reply,
        "exploits": valued.exploits,
    }


def _report_lines(hint: "Hint") -> list[str]:
    """Return the table of moves, then the reasons and a key to the marks."""
    from cinco.coach.mistakes import distinct

    game_title = "" if hint.actions[0].win_game is None else "win game"
    lines = [f"  {'move':<34}{'points':>15}{'win deal':>10}{'mix':>6}{game_title:>10}".rstrip()]
    for place, valued in enumerate(distinct(hint)):
        lines.append(_move_line(valued, is_best=place == 0))
    lines.append("")

    # A trick may be told both as the reason and as a remark, and is printed once.
    lines.extend(dict.fromkeys([hint.why(), *hint.remarks().values()]))
    lines.append(f"Chance that the rival holds 5 now: {hint.rival_five:.0%}.")
    legend = f"* best, ~ about as good, ! a trick. From {_source_of_values(hint)}."
    if hint.coarse and not hint.rollouts:
        legend += " The situation is rare, so the values are rough."
    lines.append(legend)
    return lines


def _source_of_values(hint: "Hint") -> str:
    if hint.rollouts:
        return f"{hint.rollouts:,} play-outs a move"
    if hint.view.rules.house_changes:
        return "a few play-outs"
    return "the tables alone"


def _move_line(valued: "ActionValue", is_best: bool) -> str:
    if valued.exploits:
        mark = "!"
    elif is_best:
        mark = "*"
    elif valued.about_as_good:
        mark = "~"
    else:
        mark = " "
    win_game = "" if valued.win_game is None else f"{valued.win_game:>10.0%}"
    points = f"{valued.value:+.2f} +- {valued.error:.2f}"
    return (
        f"{mark} {move_name(valued.action):<34}{points:>15}"
        f"{valued.win_deal:>10.0%}{valued.mix:>6.0%}{win_game}"
    )
