"""`cinco tables`: rebuild the table files that come from simulation."""

from collections.abc import Callable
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
    from cinco.core.checks import choose_by_name, count, seed_number
    from cinco.core.run.loop import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import CallRule, Rules

    asked = [choose_by_name("table", name, _FAMILIES) for name in only or _FAMILIES]
    families = dict.fromkeys(asked)  # each one once, in the order asked
    call_rules = CallRule if call is None else [call]
    all_rules = [Rules(call_rule) for call_rule in call_rules]
    deal_count = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    seed = seed_number(seed)
    folder = _writable_folder(out or tables_folder())

    run_options: dict[str, Any] = {"workers": workers, "scheduler": scheduler}
    for family in families:
        for rules in all_rules:
            name = f"{family}-{rules.call}"
            if checkpoint:
                run_options["checkpoint"] = _writable_folder(checkpoint) / f"{name}.json"
            with progress_bar(name, "deals a pairing") as show:
                build = _builder_of(family)
                path = build(rules, deal_count, seed, folder, progress=show, **run_options)
                print(path)


def _builder_of(family: str) -> Callable[..., Path]:
    """Return the function that builds and saves a table of one of the families."""
    from cinco.stats.building import build_actions, build_table, build_thumb

    if family == "actions":
        return build_actions
    if family == "thumb":
        return build_thumb
    return partial(build_table, family)


def _writable_folder(folder: Path) -> Path:
    """Create and return a folder, raising ValueError before any simulation if it is read-only."""
    import tempfile

    folder = folder.expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"Cannot write in the folder {folder}: {error.strerror}.") from None
    return folder
