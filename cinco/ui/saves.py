"""A page with a list of saved matches, which can be resumed, deleted, exported and imported."""

import zlib
from base64 import b64decode
from typing import Annotated, Any

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import between
from cinco.store import Listed, open_store
from cinco.ui.page import Body, Page, Refusal, handler

MATCHES_A_PAGE = 50
_MOST_UNPACKED = 16_000_001  # bytes: past every game's own limit, so that it is the one to refuse


class MatchId(Body):
    match: str


class _Pages(Body):
    pages: Annotated[int, between(1, 1000)] = 1


class _Upload(Body):
    gzip: str | None  # in base 64; None if the browser could not read the file


class SavesPage(Page):
    """The other end is assets/common/saves.js."""

    def read_record(self, record: bytes) -> Any:
        """The game that `to_json` wrote."""
        raise NotImplementedError

    def read_file(self, file: bytes) -> Any:
        """In the background. A record, unless the page knows other kinds."""
        return self.read_record(file)

    def take_in(self, content: Any) -> str:
        """Adds what `read_file` gave, and gives the key of the text that says so."""
        open_store().matches.add(self.owner, self.game_type(), content, imported=True)
        return "import.done"

    def serialise_listed(self, listed: Listed) -> Json:
        return {"id": listed.id, "when": listed.updated, "imported": listed.imported}

    @handler
    def history(self, body: _Pages) -> Json:
        """Unfinished matches, then finished ones: the latest `pages` of each."""
        limit = MATCHES_A_PAGE * body.pages
        lists = [self.matches(finished, limit + 1) for finished in (False, True)]
        return {
            "matches": [self.serialise_listed(m) for matches in lists for m in matches[:limit]],
            "more": any(len(matches) > limit for matches in lists),
        }

    @handler
    def delete(self, body: MatchId) -> None:
        open_store().matches.delete(self.owner, body.match)
        if self.saved and self.saved.id == body.match:
            self.leave_match()
        self.refresh()

    @handler
    def undelete(self, body: MatchId) -> None:
        open_store().matches.undelete(self.owner, body.match)
        self.refresh()

    @handler(warm=True)
    def export(self, body: MatchId) -> Json:
        saved = self.find_match(body.match)
        if saved.seats and not saved.game.over:
            raise Refusal("friends.unfinished")
        return {"name": f"{self.game}-{saved.id}.json", "text": saved.game.to_json()}

    @handler(warm=True)
    def upload(self, body: _Upload) -> str:
        self.refresh()
        self.spend("imports")
        return self.take_in(self.work_out(lambda: self.read_file(_unpack(body.gzip))))


def _unpack(packed: Any) -> bytes:
    """A record travels compressed, since a long one would not fit in a message."""
    try:
        return zlib.decompressobj(wbits=31).decompress(b64decode(packed), _MOST_UNPACKED)
    except (TypeError, ValueError, zlib.error) as error:
        raise InputError("The file did not arrive whole.") from error
