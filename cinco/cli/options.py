"""The options that commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

INTERRUPTED = 130  # the exit code after Ctrl-C


def argument(name: str) -> Any:
    """A command's own text explains it, since Typer would list it with its Python type."""
    return Argument(metavar=name, hidden=True)


Workers = Annotated[int | None, Option(metavar="W", help="Threads. By default, one a core.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster, to the same result.")
]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Keep progress here; run the same command to resume.")
]
Call = Annotated[str, Option(metavar="RULE", help="own_turn or at_once.")]
ModeName = Annotated[
    str, Option("--mode", metavar="MODE", help="traditional, standard or challenge.")
]
Seed = Annotated[int | None, Option(metavar="S", help="By default, a fresh one.")]
FixedSeed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
