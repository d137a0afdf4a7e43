"""What a teacher is shown of the pupils is worked out here, as rows and as CSV."""

from collections import Counter
from collections.abc import Callable, Sequence

from cinco.coach.progress import Progress, Record, rating
from cinco.core.documents import Json
from cinco.core.spreadsheets import spreadsheet_csv
from cinco.store import Listed, Pupil, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LEARNED, serialise_summary
from cinco.ui.server.presence import PRESENCE

_MATCHES_COUNTED = 200
_SOLVED = ("first_try", "later", "solved")
_COLUMNS = ("name", "here", "lessons", "puzzles", "rating", "won", "lost", "decisions")


class Standing:
    """A standing tells how one pupil is doing.

    Lessons and puzzles are all that the pupil has ever done. Matches count only since joining.

    Attributes:
        pupil: The pupil.
        finished: The finished matches, without those imported or played together on one screen.
        tallies: The decisions and mistakes of each reviewed match.
        mistakes: The number of those mistakes, by motive.
    """

    def __init__(self, pupil: Pupil) -> None:
        self.pupil = pupil
        self.finished = [match for match in self._matches(finished=True) if self._counts(match)]
        tallies = Progress(pupil.owner).tallies().values()
        self.tallies = [tally for tally in tallies if tally.when >= pupil.joined]
        self.mistakes: Counter[str] = Counter()
        for tally in self.tallies:
            self.mistakes.update(motive for _, _, motive, _ in tally.mistakes)

    def row(self) -> Json:
        """Return the pupil's line of the teacher's table, as JSON for the page."""
        owner = self.pupil.owner
        records = Progress(owner).records().values()
        solved = [record for record in records if _is_solved(record)]
        won = [match for match in self.finished if match.summary["winner"] == match.seat]
        return {
            "id": owner.id,
            "name": self.pupil.name,
            "here": PRESENCE.is_here(owner.id),
            "lessons": len(owner.values_starting_with(LEARNED)),
            "puzzles": len(solved),
            "rating": rating(records) if records else None,
            "won": len(won),
            "lost": len(self.finished) - len(won),
            "decisions": sum(tally.decisions for tally in self.tallies),
            "mistakes": self.mistakes.most_common(),
            "table": self.table(),
        }

    def table(self) -> Json | None:
        """Describe the match that the teacher last gave the pupil, or return None if none."""
        if not self.pupil.match:
            return None
        for match in [*self._matches(finished=False), *self.finished]:
            if match.id == self.pupil.match:
                summary = serialise_summary(match.summary, match.seat)
                return {"friend": match.friend, "score": summary["score"], "over": match.finished}
        return None

    def _matches(self, finished: bool) -> list[Listed]:
        kind = LobbyPage.game_type()
        return open_store().matches.list_matches_of(
            self.pupil.owner, kind, finished, _MATCHES_COUNTED
        )

    def _counts(self, match: Listed) -> bool:
        """Tell whether a match is the pupil's own play since joining the class."""
        return match.updated >= self.pupil.joined and not match.imported and not match.together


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


def _is_solved(record: Record) -> bool:
    return any(result in _SOLVED for _, result in record.attempts)
