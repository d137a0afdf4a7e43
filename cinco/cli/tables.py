"""`cinco tables`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import FixedSeed, Scheduler, Workers

_FAMILIES = ("opening", "approximation", "deals", "actions", "thumb")


@app.command()
def tables(
    only: Annotated[
        list[str] | None,
        Option(metavar="TABLE", help=f"One of: {', '.join(_FAMILIES)}. May be repeated."),
    ] = None,
    deals: Annotated[
        str | None, Option(metavar="N", help="For each table. By default, the full size.")
    ] = None,
    call: Annotated[
        str | None, Option(metavar="RULE", help="own_turn or at_once. By default, both.")
    ] = None,
    seed: FixedSeed = 1,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="By default, your data folder, whose tables Cinco then uses."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="DIR", help="Keep progress here; run again to resume.")
    ] = None,
) -> None:
    """Rebuild the simulated tables.

    They hold the opening odds, approximations, deals, action values and rules of thumb.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, named, seed_number
    from cinco.core.run.loop import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import CallRule, Rules

    families = dict.fromkeys(named("table", name, _FAMILIES) for name in only or _FAMILIES)
    all_rules = [Rules(rule) for rule in (CallRule if call is None else [call])]
    size = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    seed, folder = seed_number(seed), _writable(out or tables_folder())
    running: dict[str, Any] = {"workers": workers, "scheduler": scheduler}
    for family in families:
        for rules in all_rules:
            name = f"{family}-{rules.call}"
            if checkpoint:
                running["checkpoint"] = _writable(checkpoint) / f"{name}.json"
            with progress_bar(name, "deals a pairing") as show:
                print(_builder(family)(rules, size, seed, folder, progress=show, **running))


def _builder(family: str) -> Any:
    from cinco.stats.building import build_actions, build_table, build_thumb

    builders = {"actions": build_actions, "thumb": build_thumb}
    return builders.get(family) or partial(build_table, family)


def _writable(folder: Path) -> Path:
    """Found out before the simulation rather than after it."""
    import tempfile

    folder = folder.expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"Cannot write in the folder {folder}: {error.strerror}.") from None
    return folder
