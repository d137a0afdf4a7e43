"""Files that a browser fetches once, compressed, and then keeps.

A file's address has a hash of its content, so an upgrade changes the addresses of just those files
that it changes. They hold nothing but the program, and are served to anybody.
"""

import asyncio
import gzip
from dataclasses import dataclass
from hashlib import sha256

from tornado.web import HTTPError, RequestHandler

FOLDER = "/static/cinco/"

_HASH_DIGITS = 12
_KEEP_FOR_A_YEAR = "public, max-age=31536000, immutable"
_KINDS = {"js": "text/javascript; charset=utf-8", "json": "application/json"}


@dataclass
class _File:
    kind: str
    content: bytes
    compressed: asyncio.Future[bytes] | None = None  # begun by the first visitor who asks


_files: dict[str, _File] = {}


def publish(name: str, text: str) -> str:
    """Serve a script or a JSON file from now on, and return its address from any page."""
    content = text.encode()
    path = f"{FOLDER}{sha256(content).hexdigest()[:_HASH_DIGITS]}/{name}"
    _, _, extension = name.rpartition(".")
    _files.setdefault(path, _File(_KINDS[extension], content))
    return f".{path}"  # relative, since a proxy may serve the page under a longer path


class FileHandler(RequestHandler):
    """Serves what has been published."""

    async def get(self) -> None:
        """Answer with the file, compressed if the browser allows, or with a 404."""
        file = _files.get(self.request.path)
        if file is None:
            raise HTTPError(404)
        self.set_header("Content-Type", file.kind)
        self.set_header("Cache-Control", _KEEP_FOR_A_YEAR)
        if "gzip" not in self.request.headers.get("Accept-Encoding", ""):
            self.write(file.content)
            return
        if file.compressed is None:  # in a thread, or Bokeh's script would hold up the players
            file.compressed = asyncio.ensure_future(asyncio.to_thread(gzip.compress, file.content))
        self.set_header("Content-Encoding", "gzip")
        self.write(await file.compressed)

    head = get

    def compute_etag(self) -> None:
        """Give no ETag, which Tornado would hash anew each time. The address does its work."""
