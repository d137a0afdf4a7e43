"""A link for somebody else's device, with its QR code."""

from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import segno

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.ui.server.addresses import is_private_to_this_machine

_LONGEST_ADDRESS = 500


@dataclass
class Reach:
    """Where other devices find this server. `cinco play` fills it in."""

    public: str | None = None
    network: str | None = None

    @property
    def shared(self) -> bool:
        return bool(self.public or self.network)


REACH = Reach()


def shared_link(here: str, route: str, **query: str) -> Json:
    """`here` is the page's address as its browser has it, which may be of no use to another."""
    parts = urlsplit(here[:_LONGEST_ADDRESS])
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("A link can be shared only from a page that is served.")
    local = is_private_to_this_machine(parts.hostname)
    base = REACH.public or (REACH.network if local else None)
    page = base + route if base else f"{parts.scheme}://{parts.netloc}{parts.path}"
    url = f"{page}?{urlencode(query)}"
    picture = segno.make_qr(url).svg_data_uri(border=2, light="white", omitsize=True)
    return {"url": url, "qr": picture, "local": local and not base}
