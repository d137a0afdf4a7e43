"""The part of a page that lists saved matches, and deletes, exports and imports them."""

import zlib
from base64 import b64decode
from collections.abc import Callable
from typing import Annotated, Any

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.schemas import between
from cinco.store import Listed, open_store
from cinco.ui.page import Body, MatchId, Page, handler

MATCHES_A_PAGE = 50
_MOST_UNPACKED = 16_000_001  # bytes: past every game's own limit, so that it is the one to refuse
_GZIP_FORMAT = 16 + zlib.MAX_WBITS


class _Pages(Body):
    pages: Annotated[int, between(1, 1000)] = 1


class _Upload(Body):
    gzip: str | None  # in base 64; None if the browser could not read the file


class Saves:
    """The messages about a page's saved matches. The other end is assets/common/saves.js.

    Args:
        page: The page whose owner and game they are.
        describe: Gives the game's own fields of a match's line in the list.
        read_file: Gives the content of an uploaded file. It runs in the background.
        take_in: Stores that content, and gives the key of the text that says so. It is
            `add_imported` unless the page reads other files than a game's record.
    """

    def __init__(
        self,
        page: Page,
        describe: Callable[[Listed], Json],
        read_file: Callable[[bytes], Any],
        take_in: Callable[[Any], str] | None = None,
    ) -> None:
        self._page = page
        self._describe = describe
        self.read_file = read_file
        self._take_in = take_in or self.add_imported

    def add_imported(self, game: Any) -> str:
        """Add a game to the owner's matches unless it is there, and return the key of a text."""
        page = self._page
        saved = open_store().matches.add_imported(page.owner, page.game_type(), game)
        return "import.done" if saved else "import.already"

    def serialise_listed(self, listed: Listed) -> Json:
        """Return a match's line in the list of matches."""
        return {
            "id": listed.id,
            "when": listed.updated,
            "imported": listed.imported,
            "friend": listed.friend,
            "seat": listed.seat,
            **self._describe(listed),
        }

    @handler
    def history(self, body: _Pages) -> Json:
        """Return the latest `pages` of unfinished `matches`, then of finished ones.

        `more` says whether either kind has further ones, and `deleted` lists those that can still
        be brought back.
        """
        limit = MATCHES_A_PAGE * body.pages
        lines = []
        more = False
        for finished in (False, True):
            matches = self._page.matches(finished, limit + 1)
            lines += [self.serialise_listed(listed) for listed in matches[:limit]]
            more = more or len(matches) > limit
        deleted = open_store().matches.list_deleted_of(self._page.owner, self._page.game_type())
        deleted_lines = [self.serialise_listed(listed) for listed in deleted[:limit]]
        return {"matches": lines, "more": more or len(deleted) > limit, "deleted": deleted_lines}

    @handler
    def delete(self, body: MatchId) -> None:
        """Delete one of the owner's matches, and leave it if it is the open one."""
        page = self._page
        open_store().matches.delete(page.owner, body.match)
        if page.saved and page.saved.id == body.match:
            page.leave_match()
        page.refresh()

    @handler
    def undelete(self, body: MatchId) -> None:
        """Bring back a match that the owner has deleted."""
        open_store().matches.undelete(self._page.owner, body.match)
        self._page.refresh()

    @handler(warm=True)
    def export(self, body: MatchId) -> Json:
        """Return the name and the text of a file with a match's record.

        A match between two people is refused until it is over, since it shows the other's cards.
        """
        saved = self._page.find_match(body.match)
        if saved.seats and not saved.game.over:
            raise InputError("friends.unfinished")
        suffix = "txt" if saved.game.summary().get("told") else "json"
        return {"name": f"{self._page.game}-{saved.id}.{suffix}", "text": saved.game.to_json()}

    @handler(warm=True)
    def upload(self, body: _Upload) -> str:
        """Import a file, and return the key of the text that says what it was."""
        self._page.refresh()
        self._page.spend("imports")
        content = self._page.work_out(lambda: self.read_file(_unpack(body.gzip)))
        return self._take_in(content)


def _unpack(packed: Any) -> bytes:
    """Return the file in a message. It travels compressed, since a long one would not fit."""
    try:
        compressed = b64decode(packed)
        return zlib.decompressobj(_GZIP_FORMAT).decompress(compressed, _MOST_UNPACKED)
    except (TypeError, ValueError, zlib.error) as error:
        raise InputError("The file did not arrive whole.") from error
