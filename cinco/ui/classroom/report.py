"""What a teacher is shown of the pupils is worked out here, as rows and as CSV.

A row costs the same however much its pupil has played: the store keeps the counts of games, and
keeps the figures of puzzles and of mistakes until there is a new one.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from cinco import __version__
from cinco.coach.attempts import FIRST_TRY
from cinco.coach.progress import MATCH_PREFIX, PUZZLE_PREFIX, Progress, rating
from cinco.core.documents import Json
from cinco.core.spreadsheets import spreadsheet_csv
from cinco.store import Class, Pupil, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LEARNED, serialise_summary
from cinco.ui.server.presence import PRESENCE

_COLUMNS = ("name", "here", "lessons", "puzzles", "first_try", "rating", "won", "lost", "decisions")


def describe_class(group: Class) -> Json:
    """Return a class's code and name, as JSON for the page."""
    return {"code": group.code, "name": group.name}


def rows_of(group: Class) -> list[Json]:
    """Return a row for each pupil of a class, in the order in which they joined."""
    return [row_of(pupil) for pupil in open_store().classes.pupils(group)]


def row_of(pupil: Pupil) -> Json:
    """Return a pupil's line of the teacher's table, as JSON for the page.

    Lessons and puzzles are all that the pupil has ever done. Matches count only since joining.
    """
    owner = pupil.owner
    stamp = f"{__version__} {pupil.since}"
    return {
        "id": owner.id,
        "name": pupil.name,
        "here": PRESENCE.is_here(owner.id),
        "lessons": len(owner.values_starting_with(LEARNED)),
        "won": pupil.won,
        "lost": pupil.lost,
        "table": _describe_table(pupil),
        **owner.digest(PUZZLE_PREFIX, stamp, lambda: _count_puzzles(pupil)),
        **owner.digest(MATCH_PREFIX, stamp, lambda: _count_mistakes(pupil)),
    }


def _count_puzzles(pupil: Pupil) -> Json:
    """Return how many puzzles a pupil has solved, how many at the first try, and their rating."""
    records = Progress(pupil.owner).records().values()
    return {
        "puzzles": sum(record.is_solved for record in records),
        "first_try": sum(record.outcome == FIRST_TRY for record in records),
        "rating": rating(records) if records else None,
    }


def _count_mistakes(pupil: Pupil) -> Json:
    """Return a pupil's reviewed decisions, and their mistakes by motive, the commonest first."""
    tallies = Progress(pupil.owner).tallies().values()
    in_class = [tally for tally in tallies if tally.when >= pupil.since]
    mistakes = Counter(motive for tally in in_class for _, _, motive, _ in tally.mistakes)
    return {
        "decisions": sum(tally.decisions for tally in in_class),
        "mistakes": mistakes.most_common(),
    }


def _describe_table(pupil: Pupil) -> Json | None:
    """Describe the match that the teacher last gave a pupil, or return None if there is none."""
    if not pupil.match:
        return None
    match = open_store().matches.look_up(pupil.owner, LobbyPage.game_type(), pupil.match)
    if match is None:
        return None
    summary = serialise_summary(match.summary, match.seat)
    return {"friend": match.friend, "score": summary["score"], "over": match.finished}


def count_class_mistakes(rows: Sequence[Json]) -> list[tuple[str, int]]:
    """Add up the mistakes in the pupils' rows, and list motives and counts, commonest first."""
    total: Counter[str] = Counter()
    for row in rows:
        total.update(dict(row["mistakes"]))
    return total.most_common()


def csv_of(rows: Sequence[Json], text: Callable[[str], str], language: str) -> str:
    """Write the pupils' rows as CSV for a spreadsheet, with a column for each motive of mistake.

    `text` translates a message's key into `language`.
    """
    motives = [motive for motive, _ in count_class_mistakes(rows)]
    headings = [text(f"class.column.{name}") for name in _COLUMNS]
    for motive in motives:
        theme = text(f"theme.{motive}")
        headings.append(f"{text('class.column.mistakes')}: {theme}")

    lines = [headings]
    for row in rows:
        mistakes = dict(row["mistakes"])
        cells = [row[name] for name in _COLUMNS]
        cells += [mistakes.get(motive, 0) for motive in motives]
        lines.append(cells)
    return spreadsheet_csv(lines, language)
