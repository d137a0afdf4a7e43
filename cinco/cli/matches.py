"""`cinco matches`: list, export and import saved matches."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cinco.cli.app import app
from cinco.cli.options import argument
from cinco.core.checks import brief, named
from cinco.core.errors import at

if TYPE_CHECKING:
    from cinco.store import Listed, Owner, Store

# By the name under which its page saves it. Each class has restore, to_json and from_json.
GAMES = {
    "cinco": "cinco.game.match:Match",
    "cousins": "cinco.cousins.strategy.match:Match",
}
_MOST_BYTES_READ = 32_000_000  # past every game's own limit, so that it is the one to refuse

matches = typer.Typer(help="List, export and import the matches saved on this machine.")
app.add_typer(matches, name="matches")

Code = Annotated[
    str | None, typer.Option("--code", metavar="CODE", help="A player's recovery code.")
]


@matches.callback(invoke_without_command=True)
def _bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_matches()


@matches.command("list")
def list_matches(code: Code = None) -> None:
    """Each player's recovery code and matches, the latest first."""
    store = _store()
    owners = _owners(store, code)
    for owner in owners:
        print(f"Recovery code {owner.code}")
        print(*map(_line, _matches_of(store, owner)), "", sep="\n")
    if owners:
        print("To see a player's matches in another browser, enter the code in Opciones.")
    else:
        print(f"No matches are saved in {store.database.path}.")


@matches.command("export")
def export_matches(
    id: Annotated[str | None, argument("ID")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file for one; a folder for all."),
    ] = None,
    code: Code = None,
) -> None:
    """Write readable records.

    ID is a match's id, or its start; without one, all are written. A deal, or a Cousins' War, that
    is still in play is left out.
    """
    store = _store()
    found = [(o, listed) for o in _owners(store, code) for listed in _matches_of(store, o)]
    if id is None:
        if output is None:
            raise ValueError("Name a match, or give a folder for all of them with --output.")
        _export_all(store, found, output)
        return
    found = [(owner, listed) for owner, listed in found if listed.id.startswith(id.strip().lower())]
    if len(found) != 1:
        raise ValueError(
            f"{len(found) or 'No'} matches have an id that starts with {brief(id)}. "
            "`cinco matches` lists them."
        )
    record = _record(store, *found[0])
    if output is None:
        sys.stdout.buffer.write(record)
    else:
        _write_new(output / _file_name(found[0][1]) if output.is_dir() else output, record)


@matches.command("import")
def import_matches(
    files: Annotated[list[Path], argument("FILES")],
    code: Code = None,
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help=f"One of: {', '.join(GAMES)}.")
    ] = "cinco",
) -> None:
    """Add records to a player's matches.

    The FILES are checked move by move, and then all are added, or none.
    """
    game = named("game", game, GAMES)
    kind, store = resolve_name(GAMES[game]), _store()
    owners = _owners(store, code)
    if len(owners) > 1:
        raise ValueError("Several players have matches here. Choose one with --code.")
    games = [_read(kind, file) for file in files]
    with store.database.transaction():
        owner = owners[0] if owners else store.owners.new()
        ids = {store.matches.add(owner, game, g, kind.restore, imported=True).id for g in games}
    print(f"Imported for recovery code {owner.code}")
    print(*(_line(listed) for listed in _matches_of(store, owner) if listed.id in ids), sep="\n")


def _store() -> "Store":
    from cinco.store import open_store

    return open_store()


def _owners(store: "Store", code: str | None) -> list["Owner"]:
    return store.owners.with_matches() if code is None else [store.owners.of_code(code)]


def _matches_of(store: "Store", owner: "Owner") -> Iterator["Listed"]:
    for game in GAMES:
        for finished in (False, True):
            yield from store.matches.listed(owner, game, finished)


def _line(listed: "Listed") -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(listed.updated))
    stage = "finished" if listed.finished else "unfinished"
    summary, score = listed.summary, ""
    if "score" in summary and "target" in summary:
        score = f"{'-'.join(map(str, summary['score']))} of {summary['target']}"
    return f"  {listed.id}  {when}  {listed.game:<8} {stage:<11} {score}".rstrip()


def _record(store: "Store", owner: "Owner", listed: "Listed") -> bytes:
    restore = resolve_name(GAMES[listed.game]).restore
    return bytes(store.matches.open(owner, listed.game, listed.id, restore).game.to_json(), "utf-8")


def _export_all(store: "Store", found: list[tuple["Owner", "Listed"]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    faults = []
    for owner, listed in found:
        if listed.game == "cousins" and not listed.finished:
            print(f"Left out {listed.id}, since an unfinished game would show the rival's hand.")
            continue
        try:
            _write_new(folder / _file_name(listed), _record(store, owner, listed))
        except (OSError, ValueError) as fault:  # one bad save must not cost the rest
            faults.append(str(fault))
    if faults:
        raise ValueError("\n".join([f"{len(faults)} of {len(found)} were not exported.", *faults]))


def _file_name(listed: "Listed") -> str:
    return f"{listed.game}-{listed.id}.json"


def _write_new(path: Path, record: bytes) -> None:
    if path.is_file() and path.read_bytes() != record:
        raise ValueError(f"{path} already exists. Move it, or choose another --output.")
    path.write_bytes(record)
    print(f"Wrote {path}")


def _read(kind: Any, file: Path) -> Any:
    with file.open("rb") as opened, at(str(file)):
        return kind.from_json(opened.read(_MOST_BYTES_READ))
