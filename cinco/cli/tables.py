"""`cinco tables`: list the strategies and tables, rebuild tables, or go back to the shipped."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Scheduler, Workers

_FAMILIES = ("opening", "approximation", "deals", "actions", "thumb")


@app.command()
def tables(
    only: Annotated[
        list[str] | None,
        Option(metavar="TABLE", help=f"Rebuild one of: {', '.join(_FAMILIES)}. May be repeated."),
    ] = None,
    rebuild_all: Annotated[
        bool, Option("--all", help="Rebuild them all, which takes many minutes.")
    ] = False,
    reset: Annotated[
        bool, Option("--reset", help="Go back to the shipped files. Yours are moved, not deleted.")
    ] = False,
    deals: Annotated[
        str | None, Option(metavar="N", help="For each table. By default, the full size.")
    ] = None,
    call: Annotated[
        str | None, Option(metavar="RULE", help="own_turn or at_once. By default, both.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="By default, 1.")] = None,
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
    """List, rebuild or reset the strategies and tables in use.

    With no option it only lists them. Any option but --reset rebuilds: the opening odds,
    approximations, deals, action values and rules of thumb, or those named by --only.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import choose_by_name, count, seed_number
    from cinco.core.homemade import homemade_notice
    from cinco.core.run.loop import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import CallRule, Rules

    options = (only, deals, call, seed, out, workers, scheduler, checkpoint)
    rebuilds = rebuild_all or any(option is not None for option in options)
    if reset and rebuilds:
        raise ValueError("--reset takes no other option.")
    if rebuild_all and only:
        raise ValueError("Give --all or --only, not both.")
    if reset:
        _reset()
        return
    if not rebuilds:
        _list_files()
        return

    asked = [choose_by_name("table", name, _FAMILIES) for name in only or _FAMILIES]
    families = dict.fromkeys(asked)  # each one once, in the order asked
    call_rules = CallRule if call is None else [call]
    all_rules = [Rules(call_rule) for call_rule in call_rules]
    deal_count = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    seed = seed_number(1 if seed is None else seed)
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
    notice = homemade_notice("en")
    if notice:
        print(notice, file=sys.stderr)


def _list_files() -> None:
    """Print a line for each file in use: whether it is shipped or home-made, and any fault."""
    from cinco.core.homemade import homemade_files
    from cinco.core.tables import SHIPPED_FOLDER, tables_folder

    shipped = [*SHIPPED_FOLDER.glob("*.npz"), *SHIPPED_FOLDER.glob("*.json")]
    in_use = {path.stem: path for path in (*shipped, *homemade_files())}
    width = max(map(len, in_use))
    for name, path in sorted(in_use.items()):
        origin = "shipped" if path in shipped else "home-made"
        print(f"{name:<{width}}  {origin:<9}  {_describe(path)}".rstrip())
    print(f"\nHome-made files go in {tables_folder()}")
    print("--only TABLE or --all rebuilds, and --reset goes back to the shipped files.")


def _describe(path: Path) -> str:
    """Say how many samples are behind a table file, and whether they are of another strategy."""
    from cinco.core.tables import TableError, read_table
    from cinco.stats.provenance import is_of_another_cuervo

    if path.suffix != ".npz":
        return ""
    try:
        table = read_table(path)
    except TableError:
        return "cannot be read"
    samples = table.provenance.get("samples")
    size = f"{samples:>13,} samples" if samples else ""
    return f"{size}, made for another strategy" if is_of_another_cuervo(table) else size


def _reset() -> None:
    from cinco.core.homemade import go_back_to_shipped

    folder = go_back_to_shipped()
    if folder:
        print(f"Your own strategies and tables were moved to {folder}")
    print("Cinco uses only the files that it ships with.")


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
