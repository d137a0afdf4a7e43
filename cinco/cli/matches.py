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
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Context, Option, Typer

from cinco.cli.app import app
from cinco.cli.options import argument
from cinco.core.checks import brief, choose_by_name
from cinco.core.errors import at

if TYPE_CHECKING:
    from cinco.store import GameType, Listed, Owner, Store


class _Game(NamedTuple):
    """Where a game's classes are, as "module:Class", so that they are imported only when needed."""

    match_class: str  # or a module: it has restore, to_json and from_json
    summary_class: str


# The keys are the names under which each game's page saves its matches.
GAMES = {
    "cinco": _Game("cinco.game.transcript", "cinco.game.summary:Summary"),
    "cousins": _Game("cinco.cousins.strategy.match:Match", "cinco.cousins.game.summary:Summary"),
}
_MOST_BYTES_READ = 32_000_000  # past every game's own limit, so that it is the one to refuse
_COLUMNS = (
    "id",
    "code",
    "game",
    "updated",
    "finished",
    "imported",
    "mode",
    "rival",
    "target",
    "points",
    "rival_points",
    "won",
)

matches = Typer(help="List, export and back up the matches saved on this machine.")
app.add_typer(matches, name="matches")

Code = Annotated[str | None, Option("--code", metavar="CODE", help="A player's recovery code.")]


@matches.callback(invoke_without_command=True)
def _list_by_default(context: Context) -> None:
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
    rows = (_row(owner, listed) for owner, listed in _all_matches(store, owners))
    if as_json:
        print(json.dumps(list(rows)))
    elif as_csv:
        writer = csv.DictWriter(sys.stdout, _COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    elif owners:
        for owner in owners:
            print(f"Recovery code {owner.code}")
            for listed in _matches_of(store, owner):
                print(_line(owner, listed))
            print()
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

    owner, listed = _find_match(store, code, id)
    record = _record(store, owner, listed)
    if path is None:
        sys.stdout.buffer.write(record)
        return
    names_a_folder = path.is_dir() or str(output).endswith(("/", os.sep))
    if names_a_folder:
        path = path / _file_name(listed)
    _write_new(path, record)


@matches.command("import")
def import_matches(
    files: Annotated[list[Path], argument("FILES")],
    code: Code = None,
    game: Annotated[
        str, Option("--game", metavar="GAME", help=f"One of: {', '.join(GAMES)}.")
    ] = "cinco",
) -> None:
    """Add records, lines and exported progress to a player's matches.

    The FILES are checked move by move, and then all are added, or none.
    """
    from cinco.coach.progress import Progress, ProgressFile

    game_type = _game_type(choose_by_name("game", game, GAMES))
    store, _ = _checked_store()
    owners = _owners(store, code)
    if len(owners) > 1:
        raise ValueError("Several players have matches here. Choose one with --code.")
    contents = [_read_file(game_type.name, file) for file in files]

    imported_ids = set()
    with store.database.transaction():
        owner = owners[0] if owners else store.owners.new()
        for file, content in zip(files, contents, strict=True):
            if isinstance(content, ProgressFile):
                Progress(owner).join(content)
            elif saved := store.matches.add_imported(owner, game_type, content):
                imported_ids.add(saved.id)
            else:
                print(f"Left out {file}, since that match is here already.")

    print(f"Imported for recovery code {owner.code}")
    for listed in _matches_of(store, owner):
        if listed.id in imported_ids:
            print(_line(owner, listed))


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
    """Open the store, mending it if need be, and return it with the ids of any matches lost."""
    from cinco.store import DamagedStore, open_store

    store = open_store()
    try:
        store.database.check()
    except DamagedStore as damage:
        print(f"cinco: {damage}", file=sys.stderr)
        for match_id in damage.lost:
            print(f"  Lost: {match_id}", file=sys.stderr)
        return store, damage.lost
    return store, []


def _game_type(name: str) -> "GameType":
    """Return what the store needs to list and open the matches of one of the GAMES."""
    from cinco.store import GameType

    game = GAMES[name]

    def restore_match(*saved: Any) -> Any:
        """Restore a match, importing its class only now, since listing needs no engine."""
        return resolve_name(game.match_class).restore(*saved)

    return GameType(name, restore_match, resolve_name(game.summary_class))


def _owners(store: "Store", code: str | None) -> list["Owner"]:
    """Return the player with this recovery code or, without a code, all who have matches."""
    if code is None:
        return store.owners.with_matches()
    return [store.owners.of_code(code)]


def _matches_of(store: "Store", owner: "Owner") -> Iterator["Listed"]:
    """Yield a player's matches game by game, the unfinished ones first."""
    for game in GAMES:
        for finished in (False, True):
            yield from store.matches.list_matches_of(owner, _game_type(game), finished)


def _all_matches(store: "Store", owners: list["Owner"]) -> Iterator[tuple["Owner", "Listed"]]:
    """Yield each player's matches. One between two of the players comes once for each."""
    for owner in owners:
        for listed in _matches_of(store, owner):
            yield owner, listed


def _distinct_matches(store: "Store", code: str | None) -> list[tuple["Owner", "Listed"]]:
    """Return each match once, with one of its players."""
    owners = _owners(store, code)
    by_id = {listed.id: (owner, listed) for owner, listed in _all_matches(store, owners)}
    return list(by_id.values())


def _find_match(store: "Store", code: str | None, typed_id: str) -> tuple["Owner", "Listed"]:
    """Return the match whose id starts as typed, or raise ValueError unless there is just one."""
    prefix = typed_id.strip().lower()
    candidates = _distinct_matches(store, code)
    found = [(owner, listed) for owner, listed in candidates if listed.id.startswith(prefix)]
    if len(found) != 1:
        raise ValueError(
            f"{len(found) or 'No'} matches have an id that starts with {brief(typed_id)}. "
            "`cinco matches` lists them."
        )
    return found[0]


def _row(owner: "Owner", listed: "Listed") -> dict[str, Any]:
    """Return a match's value for each column of the JSON and CSV lists, or None where it has none.

    No value is text of a user's, so none can be a spreadsheet's formula.
    """
    row = listed._asdict()
    row["code"] = owner.code
    row["updated"] = datetime.fromtimestamp(listed.updated, UTC).isoformat(timespec="seconds")
    if listed.game == "cousins":
        row |= _cousins_columns(listed)
    else:
        row |= _cinco_columns(listed)
    return {column: row.get(column) for column in _COLUMNS}


def _cousins_columns(listed: "Listed") -> dict[str, Any]:
    summary = listed.summary
    won = None
    if summary["winner"]:
        seat_0_won = summary["winner"] == summary["house"]
        won = seat_0_won if listed.seat == 0 else not seat_0_won
    mode = "variant" if summary["variant"] else "plain"
    return {"mode": mode, "rival": summary["rival"], "won": won}


def _cinco_columns(listed: "Listed") -> dict[str, Any]:
    summary = listed.summary
    winner = summary["winner"]
    # An imported record may hold any text here, so only a plain word is passed on.
    rival = summary["details"].get("rival")
    is_plain_word = isinstance(rival, str) and rival.isascii() and rival.isalpha()
    return {
        "mode": "lines" if summary.get("told") else summary["rules"].get("mode", "traditional"),
        "rival": rival if is_plain_word else None,
        "target": summary["target"],
        "points": summary["score"][listed.seat],
        "rival_points": summary["score"][1 - listed.seat],
        "won": None if winner is None else winner == listed.seat,
    }


def _line(owner: "Owner", listed: "Listed") -> str:
    """Return a match's line in the plain list."""
    row = _row(owner, listed)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(listed.updated))
    stage = "finished" if listed.finished else "unfinished"
    if listed.game == "cousins":
        standing = "{house}, round {round}".format(**listed.summary)
    else:
        standing = "{points}-{rival_points} of {target}".format(**row)
    about = f"{standing:<19} {row['mode']:<12}"
    if row["rival"]:
        about += f"against {row['rival']}"
    return f"  {listed.id}  {when}  {listed.game:<8} {stage:<11} {about}".rstrip()


def _record(store: "Store", owner: "Owner", listed: "Listed") -> bytes:
    """Return a saved match as the content of a record file."""
    saved = store.matches.open(owner, _game_type(listed.game), listed.id)
    if saved.seats and not listed.finished:
        raise ValueError("A match between two people has no record until it is over.")
    return bytes(saved.game.to_json(), "utf-8")


def _export_all(store: "Store", code: str | None, folder: Path, lost: list[str]) -> None:
    """Write every match and each player's progress to a folder.

    One bad save must not cost the rest, so all faults are raised at the end, as one ValueError.
    That includes the matches that were `lost` when the store was mended.
    """
    from cinco.coach.progress import PREFIX, Progress

    found = _distinct_matches(store, code)
    folder.mkdir(parents=True, exist_ok=True)
    faults = [f"Match {match_id} was lost with the damaged file." for match_id in lost]
    for owner, listed in found:
        hides_a_hand = listed.game == "cousins" or listed.friend is not None
        if hides_a_hand and not listed.finished:
            print(f"Left out {listed.id}, since an unfinished game would show the rival's hand.")
            continue
        try:
            _write_new(folder / _file_name(listed), _record(store, owner, listed))
        except (OSError, ValueError) as fault:
            faults.append(str(fault))

    learners = store.owners.with_values(PREFIX)
    if code is not None:
        chosen = store.owners.of_code(code)
        learners = [learner for learner in learners if learner.id == chosen.id]
    for learner in learners:
        progress = Progress(learner).to_json().encode()
        # It is named by its content, since a later export to the same folder must not be refused.
        name = f"progress-{learner.id}-{zlib.crc32(progress):08x}.json"
        try:
            _write_new(folder / name, progress)
        except (OSError, ValueError) as fault:
            faults.append(str(fault))

    if faults:
        total = len(found) + len(learners) + len(lost)
        heading = f"{len(faults)} of {total} were not exported."
        raise ValueError("\n".join([heading, *faults]))


def _file_name(listed: "Listed") -> str:
    suffix = "txt" if listed.summary.get("told") else "json"
    return f"{listed.game}-{listed.id}.{suffix}"


def _write_new(path: Path, content: bytes) -> None:
    """Write a file and say so, but raise ValueError rather than replace different content."""
    from cinco.core.files import write_whole

    if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
        path.write_bytes(content)
    elif path.is_file() and path.read_bytes() != content:
        raise ValueError(f"{path} already exists. Move it, or choose another --output.")
    else:
        write_whole(path, content)
    print(f"Wrote {path}")


def _read_file(game: str, file: Path) -> Any:
    """Read a file as exported progress or, if it is not that, as a match of the game."""
    from cinco.coach.progress import read_progress

    with file.open("rb") as stream, at(str(file)):
        content = stream.read(_MOST_BYTES_READ)
        progress = read_progress(content)
        if progress is not None:
            return progress
        return resolve_name(GAMES[game].match_class).from_json(content)
