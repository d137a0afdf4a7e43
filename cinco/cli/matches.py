"""`cinco matches`: list, export, import, back up and restore saved matches."""

import csv
import json
import os
import sys
import time
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option, Typer

from cinco.cli.app import app
from cinco.cli.options import argument
from cinco.core.checks import brief, named
from cinco.core.errors import at

if TYPE_CHECKING:
    from cinco.store import GameType, Listed, Owner, Store

# By the name under which its page saves it: its Match, which has restore, to_json and from_json,
# and the shape of its summary.
GAMES = {
    "cinco": ("cinco.game.match:Match", "cinco.game.summary:Summary"),
    "cousins": ("cinco.cousins.strategy.match:Match", "cinco.cousins.game.summary:Summary"),
}
_MOST_BYTES_READ = 32_000_000  # past every game's own limit, so that it is the one to refuse
_COLUMNS = (
    *("id", "code", "game", "updated", "finished", "imported", "mode", "rival"),
    *("target", "points", "rival_points", "won"),
)

matches = Typer(help="List, export and back up the matches saved on this machine.")
app.add_typer(matches, name="matches")

Code = Annotated[str | None, Option("--code", metavar="CODE", help="A player's recovery code.")]


@matches.callback(invoke_without_command=True)
def _bare(context: Context) -> None:
    if context.invoked_subcommand is None:
        list_matches()


@matches.command("list")
def list_matches(
    code: Code = None,
    as_json: Annotated[
        bool, Option("--json", help="Print a JSON list, an object a match.")
    ] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, a row a match.")] = False,
) -> None:
    """List each player's recovery code and matches."""
    if as_json and as_csv:
        raise ValueError("Give --json or --csv, not both.")
    store, _ = _checked_store()
    owners = _owners(store, code)
    rows = (_row(owner, listed) for owner in owners for listed in _matches_of(store, owner))
    if as_json:
        print(json.dumps(list(rows)))
    elif as_csv:
        writer = csv.DictWriter(sys.stdout, _COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    elif owners:
        for owner in owners:
            print(f"Recovery code {owner.code}")
            print(*(_line(owner, listed) for listed in _matches_of(store, owner)), "", sep="\n")
        print("To see a player's matches in another browser, enter the code in Opciones.")
    else:
        print(f"No matches are saved in {store.database.path}.")


@matches.command("export")
def export_matches(
    id: Annotated[str | None, argument("ID")] = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="PATH", help="A file or a folder/ for one; a folder for all."
        ),
    ] = None,
    code: Code = None,
) -> None:
    """Write readable records.

    ID is a match's id, or its start; without one, all are written, with each player's progress. A
    deal, a Cousins' War or a match between two people that is still in play is left out.
    """
    from cinco.core.files import checked_path

    path = None if output is None else checked_path("--output", output)
    store, lost = _checked_store()
    if id is None:
        if path is None:
            raise ValueError("Name a match, or give a folder for all of them with --output.")
        _export_all(store, code, path, lost)
        return
    owner, listed = _one_match(store, code, id)
    record = _record(store, owner, listed)
    if path is None:
        sys.stdout.buffer.write(record)
    else:
        folder = path.is_dir() or str(output).endswith(("/", os.sep))
        _write_new(path / _file_name(listed) if folder else path, record)


@matches.command("import")
def import_matches(
    files: Annotated[list[Path], argument("FILES")],
    code: Code = None,
    game: Annotated[
        str, Option("--game", metavar="GAME", help=f"One of: {', '.join(GAMES)}.")
    ] = "cinco",
) -> None:
    """Add records, and exported progress, to a player's matches.

    The FILES are checked move by move, and then all are added, or none.
    """
    from cinco.coach.progress import Progress, ProgressFile

    kind, (store, _) = _game_type(named("game", game, GAMES)), _checked_store()
    owners = _owners(store, code)
    if len(owners) > 1:
        raise ValueError("Several players have matches here. Choose one with --code.")
    contents = [_read(kind.name, file) for file in files]
    with store.database.transaction():
        owner = owners[0] if owners else store.owners.new()
        ids = set()
        for each in contents:
            if isinstance(each, ProgressFile):
                Progress(owner).join(each)
            else:
                ids.add(store.matches.add(owner, kind, each, imported=True).id)
    print(f"Imported for recovery code {owner.code}")
    print(*(_line(owner, m) for m in _matches_of(store, owner) if m.id in ids), sep="\n")


@matches.command()
def backup(file: Annotated[Path, argument("FILE")]) -> None:
    """Copy all saved matches to one file.

    It is safe while a server is running. A FILE that exists is not overwritten.
    """
    store, _ = _checked_store()
    file = file.expanduser()
    if file.exists():
        raise ValueError(f"{file} already exists. Name a new file for the backup.")
    store.database.back_up(file)
    print(f"Wrote {file}")


@matches.command()
def restore(file: Annotated[Path, argument("FILE")]) -> None:
    """Replace all saved matches with a backup's.

    It is safe while a server is running. What FILE replaces is kept beside the store.
    """
    store, _ = _checked_store()
    kept_as = store.database.restore(file.expanduser())
    print(f"Restored {file}. The matches that it replaced are kept in {kept_as}.")


def _checked_store() -> tuple["Store", list[str]]:
    """The store, mended if need be, and the ids of the matches which that lost."""
    from cinco.store import DamagedStore, open_store

    store = open_store()
    try:
        store.database.check()
    except DamagedStore as damage:
        print(
            f"cinco: {damage}", *(f"  Lost: {id}" for id in damage.lost), sep="\n", file=sys.stderr
        )
        return store, damage.lost
    return store, []


def _game_type(name: str) -> "GameType":
    from cinco.store import GameType

    match, summary = GAMES[name]
    return GameType(name, lambda *saved: resolve_name(match).restore(*saved), resolve_name(summary))


def _owners(store: "Store", code: str | None) -> list["Owner"]:
    return store.owners.with_matches() if code is None else [store.owners.of_code(code)]


def _matches_of(store: "Store", owner: "Owner") -> Iterator["Listed"]:
    for game in GAMES:
        for finished in (False, True):
            yield from store.matches.listed(owner, _game_type(game), finished)


def _all_matches(store: "Store", code: str | None) -> list[tuple["Owner", "Listed"]]:
    return [(owner, m) for owner in _owners(store, code) for m in _matches_of(store, owner)]


def _one_match(store: "Store", code: str | None, id: str) -> tuple["Owner", "Listed"]:
    start = id.strip().lower()
    found = list(
        {m.id: (o, m) for o, m in _all_matches(store, code) if m.id.startswith(start)}.values()
    )
    if len(found) != 1:
        raise ValueError(
            f"{len(found) or 'No'} matches have an id that starts with {brief(id)}. "
            "`cinco matches` lists them."
        )
    return found[0]


def _row(owner: "Owner", listed: "Listed") -> dict[str, Any]:
    """No value is text of a user's, so none can be a spreadsheet's formula."""
    summary, winner = listed.summary, listed.summary["winner"]
    updated = datetime.fromtimestamp(listed.updated, UTC).isoformat(timespec="seconds")
    row = dict.fromkeys(_COLUMNS) | listed._asdict() | {"code": owner.code, "updated": updated}
    if listed.game == "cousins":
        row["mode"] = "variant" if summary["variant"] else "plain"
        row["rival"], row["won"] = (
            summary["rival"],
            winner and (winner == summary["house"]) != listed.seat,
        )
    else:
        rival = str(summary["details"].get("rival"))
        row["mode"] = summary["rules"].get("mode", "traditional")
        row["rival"] = rival if rival.isascii() and rival.isalpha() and rival != "None" else None
        row["target"], score = summary["target"], summary["score"]
        row["points"], row["rival_points"] = score[listed.seat], score[1 - listed.seat]
        row["won"] = None if winner is None else winner == listed.seat
    return {column: row[column] for column in _COLUMNS}


def _line(owner: "Owner", listed: "Listed") -> str:
    row = _row(owner, listed)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(listed.updated))
    stage = "finished" if listed.finished else "unfinished"
    standing = "{points}-{rival_points} of {target}".format(**row)
    if listed.game == "cousins":
        standing = "{house}, round {round}".format(**listed.summary)
    about = f"{standing:<19} {row['mode']:<12}" + f"against {row['rival']}" * bool(row["rival"])
    return f"  {listed.id}  {when}  {listed.game:<8} {stage:<11} {about}".rstrip()


def _record(store: "Store", owner: "Owner", listed: "Listed") -> bytes:
    saved = store.matches.open(owner, _game_type(listed.game), listed.id)
    if saved.seats and not listed.finished:
        raise ValueError("A match between two people has no record until it is over.")
    return bytes(saved.game.to_json(), "utf-8")


def _export_all(store: "Store", code: str | None, folder: Path, lost: list[str]) -> None:
    from cinco.coach.progress import PREFIX, Progress

    found = list({m.id: (o, m) for o, m in _all_matches(store, code)}.values())
    folder.mkdir(parents=True, exist_ok=True)
    faults = [f"Match {id} was lost with the damaged file." for id in lost]
    for owner, listed in found:
        if not listed.finished and (listed.game == "cousins" or listed.friend is not None):
            print(f"Left out {listed.id}, since an unfinished game would show the rival's hand.")
            continue
        try:
            _write_new(folder / _file_name(listed), _record(store, owner, listed))
        except (OSError, ValueError) as fault:  # one bad save must not cost the rest
            faults.append(str(fault))
    learners = store.owners.with_values(PREFIX)
    learners = [each for each in learners if code is None or each.id == _owners(store, code)[0].id]
    for owner in learners:
        progress = Progress(owner).to_json().encode()
        try:
            # Named by its content, since a later export to the same folder must not be refused.
            _write_new(folder / f"progress-{owner.id}-{zlib.crc32(progress):08x}.json", progress)
        except (OSError, ValueError) as fault:
            faults.append(str(fault))
    if faults:
        heading = f"{len(faults)} of {len(found) + len(learners) + len(lost)} were not exported."
        raise ValueError("\n".join([heading, *faults]))


def _file_name(listed: "Listed") -> str:
    return f"{listed.game}-{listed.id}.json"


def _write_new(path: Path, record: bytes) -> None:
    from cinco.core.files import write_whole

    if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
        path.write_bytes(record)
    elif path.is_file() and path.read_bytes() != record:
        raise ValueError(f"{path} already exists. Move it, or choose another --output.")
    else:
        write_whole(path, record)
    print(f"Wrote {path}")


def _read(game: str, file: Path) -> Any:
    from cinco.coach.progress import read_progress

    with file.open("rb") as opened, at(str(file)):
        content = opened.read(_MOST_BYTES_READ)
        return read_progress(content) or resolve_name(GAMES[game][0]).from_json(content)
