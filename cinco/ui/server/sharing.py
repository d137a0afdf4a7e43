"""A link for somebody else's device, with its QR code."""

from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import segno

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.server.addresses import is_private_to_this_machine

_LONGEST_ADDRESS = 500  # characters


@dataclass
class Reach:
    """The addresses at which other devices find this server. `cinco play` fills them in."""

    public: str | None = None  # where a reverse proxy serves it
    network: str | None = None  # on the local network

    @property
    def shared(self) -> bool:
        """Return whether any other device can reach this server."""
        return bool(self.public or self.network)


REACH = Reach()


def shared_link(here: str, route: str, **query: str) -> Json:
    """Return the `url` of a route with a query, for another device, and its `qr` code.

    `here` is the page's address as its own browser has it. It is used only if the server knows no
    better one, and `local` in the result is then true if it works on this machine alone.
    """
    parts = urlsplit(here[:_LONGEST_ADDRESS])
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("A link can be shared only from a page that is served.")
    local = is_private_to_this_machine(parts.hostname)
    base = REACH.public
    if local and not base:
        base = REACH.network
    page = base + route if base else f"{parts.scheme}://{parts.netloc}{parts.path}"
    url = f"{page}?{urlencode(query)}"
    picture = segno.make_qr(url).svg_data_uri(border=2, light="white", omitsize=True)
    return {"url": url, "qr": picture, "local": local and not base}
