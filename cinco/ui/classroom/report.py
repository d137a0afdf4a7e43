"""What a teacher is shown of the pupils, as rows and as CSV."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cinco.coach.progress import Progress, rating
from cinco.core.documents import Json, inert
from cinco.store import Listed, Pupil, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LEARNED, serialise_summary
from cinco.ui.server.presence import PRESENCE

_MATCHES_COUNTED = 200
_SOLVED = ("first_try", "later", "solved")
_COLUMNS = ("name", "here", "lessons", "puzzles", "rating", "won", "lost", "decisions")


@dataclass
class Standing:
    """Lessons and puzzles are all that the pupil has done; matches, those since joining."""

    pupil: Pupil

    def __post_init__(self) -> None:
        owner, since = self.pupil.owner, self.pupil.joined
        self.finished = [each for each in self._listed(True) if each.updated >= since]
        self.finished = [each for each in self.finished if not (each.imported or each.together)]
        self.tallies = [t for t in Progress(owner).tallies().values() if t.when >= since]
        self.mistakes = Counter(motive for t in self.tallies for _, _, motive, _ in t.mistakes)

    def row(self) -> Json:
        owner = self.pupil.owner
        records = Progress(owner).records().values()
        solved = sum(any(result in _SOLVED for _, result in each.attempts) for each in records)
        won = sum(each.summary["winner"] == each.seat for each in self.finished)
        return {
            "id": owner.id,
            "name": self.pupil.name,
            "here": PRESENCE.is_here(owner.id),
            "lessons": len(owner.starting(LEARNED)),
            "puzzles": solved,
            "rating": rating(records) if records else None,
            "won": won,
            "lost": len(self.finished) - won,
            "decisions": sum(tally.decisions for tally in self.tallies),
            "mistakes": self.mistakes.most_common(),
            "table": self.table(),
        }

    def table(self) -> Json | None:
        """The match that the teacher last gave the pupil."""
        for listed in (*self._listed(False), *self.finished) if self.pupil.match else ():
            if listed.id == self.pupil.match:
                told = serialise_summary(listed.summary, listed.seat)
                return {"friend": listed.friend, "score": told["score"], "over": listed.finished}
        return None

    def _listed(self, finished: bool) -> list[Listed]:
        kind = LobbyPage.game_type()
        return open_store().matches.listed(self.pupil.owner, kind, finished, _MATCHES_COUNTED)


def commonest(rows: Sequence[Json]) -> list[tuple[str, int]]:
    """The whole class's mistakes, by motive."""
    return sum((Counter(dict(row["mistakes"])) for row in rows), Counter()).most_common()


def csv_of(rows: Sequence[Json], text: Callable[[str], str], language: str) -> str:
    """With the mark by which spreadsheets know UTF-8, and in Spanish with `;`."""
    motives, written = [motive for motive, _ in commonest(rows)], io.StringIO()
    writer = csv.writer(written, delimiter=";" if language == "es" else ",")
    headings = [text(f"class.column.{name}") for name in _COLUMNS]
    by_motive = [f"{text('class.column.mistakes')}: {text(f'theme.{m}')}" for m in motives]
    writer.writerow([*headings, *by_motive])
    for row in rows:
        shown = row | {"name": inert(row["name"]), "here": int(row["here"])}
        counts = dict(row["mistakes"])
        writer.writerow([*(shown[name] for name in _COLUMNS), *(counts.get(m, 0) for m in motives)])
    return f"\ufeff{written.getvalue()}"
