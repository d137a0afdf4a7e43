"""`cinco hint`: the analysis board, in the terminal."""

import json
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import parse_qs, urlsplit

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import AsJson, FixedSeed, HouseRules, argument

if TYPE_CHECKING:
    from cinco.game.actions import Action
    from cinco.strategy.hints.ranking import ActionValue, Hint

_PLACES = ("left", "face-up", "right")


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
    from cinco.game.rules import Rules, with_changes
    from cinco.strategy.hints.ranking import MAX_ROLLOUTS, REFINED, hint

    wanted = REFINED if rollouts is None else rollouts
    depth = count("The number of rollouts", wanted, 0, MAX_ROLLOUTS)
    position = position_under(with_changes(Rules(), house or ()), _text_in(" ".join(words)))
    found = hint(position.view(), depth, seed, position.score, position.target)
    if as_json:
        print(json.dumps({"position": str(position), **_as_json(found)}))
    else:
        print(position, "", *_lines(found), sep="\n")


def move_name(action: "Action") -> str:
    """Without the suit, which never matters."""
    if action.kind == "choose":
        taking = f" for {action.take.rank}" if action.take else ""
        return f"give up {action.card.rank}{taking}" if action.card else "keep the hand"
    name = f"{action.kind} {action.card.rank}" if action.card else str(action)
    return name if action.slot is None else f"{name} with the {_PLACES[action.slot]} card"


def _text_in(typed: str) -> str:
    linked = parse_qs(urlsplit(typed.strip()).query) if "position=" in typed else {}
    return linked.get("position", [typed])[0]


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
        "actions": [
            v._asdict()
            | {"action": move_name(v.action), "why": hint.why(action=v.action)}
            | {"motive": v.motive, "reply": v.reply, "exploits": v.exploits}
            for v in distinct(hint)
        ],
    }


def _lines(hint: "Hint") -> list[str]:
    from cinco.coach.mistakes import distinct

    game = "" if hint.actions[0].win_game is None else "win game"
    source = f"{hint.rollouts:,} play-outs a move" if hint.rollouts else "the tables alone"
    if hint.view.rules.house_changes and not hint.rollouts:
        source = "a few play-outs"
    return [
        f"  {'move':<34}{'points':>15}{'win deal':>10}{'mix':>6}{game:>10}".rstrip(),
        *(_row(valued, first=not n) for n, valued in enumerate(distinct(hint))),
        "",
        *dict.fromkeys([hint.why(), *hint.remarks().values()]),  # a trick may be both
        f"Chance that the rival holds 5 now: {hint.rival_five:.0%}.",
        f"* best, ~ about as good, ! a trick. From {source}."
        + " The situation is rare, so the values are rough." * (hint.coarse and not hint.rollouts),
    ]


def _row(valued: "ActionValue", first: bool) -> str:
    mark = "!" if valued.exploits else "*" if first else "~" if valued.about_as_good else " "
    game = "" if valued.win_game is None else f"{valued.win_game:>10.0%}"
    points = f"{valued.value:+.2f} +- {valued.error:.2f}"
    return (
        f"{mark} {move_name(valued.action):<34}{points:>15}"
        f"{valued.win_deal:>10.0%}{valued.mix:>6.0%}{game}"
    )
