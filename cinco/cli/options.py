"""The options that commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from cinco.engine.config import HOUSE_RULES

if TYPE_CHECKING:
    from cinco.game.rules import Rules

INTERRUPTED = 130  # the exit code after Ctrl-C


def argument(name: str) -> Any:
    """Declare a positional argument that `--help` shows only in its usage line, as `name`.

    Typer would list it with its Python type, so the command's own text explains it instead.
    """
    return Argument(metavar=name, hidden=True)


def warn_if_unlearned(rules: "Rules") -> None:
    """Warn on standard error if El Cuervo has not been trained for these house rules."""
    from cinco.core.texts import text
    from cinco.game.rules import rule_options
    from cinco.strategy.players.files import nearest_learned_rules

    if nearest_learned_rules(rules) != rules:
        warning = text("hints", "en", "other_rules.how", options=rule_options(rules))
        print(warning, file=sys.stderr)


Workers = Annotated[int | None, Option(metavar="W", help="Threads. By default, one a core.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster, to the same result.")
]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Keep progress here; run the same command to resume.")
]
Call = Annotated[str, Option(metavar="RULE", help="own_turn or at_once.")]
HouseRules = Annotated[
    list[str] | None,
    Option(
        "--rule",
        metavar="NAME=VALUE",
        help=f"A house rule, such as deck=40. May be repeated. One of: {', '.join(HOUSE_RULES)}.",
    ),
]
ModeName = Annotated[
    str, Option("--mode", metavar="MODE", help="traditional, standard or challenge.")
]
Seed = Annotated[int | None, Option(metavar="S", help="By default, a fresh one.")]
FixedSeed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
