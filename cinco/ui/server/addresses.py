"""Where the server listens and how it is reached. Nothing here loads Panel."""

import errno
import http.client
import ipaddress
import json
import re
import socket
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil
from tornado.netutil import bind_sockets

from cinco.core.checks import brief

EVERYWHERE = ("0.0.0.0", "::")
_PORTS = {"http": 80, "https": 443}
_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)*/?", re.ASCII)


class PortInUse(OSError):
    pass


def is_private_to_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def listening(host: str, port: int) -> list[socket.socket]:
    try:
        return bind_sockets(port, host, backlog=1024)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            advice = "Stop the program that has it, or choose another with --port."
            raise PortInUse(f"Port {port} is in use. {advice}") from error
        cause = getattr(error, "strerror", None) or "it is not a host name"
        raise OSError(f"Cannot listen on {host}, port {port}: {cause}.") from error


def own_address(host: str) -> str:
    """Where a browser on this machine finds a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def network_addresses(host: str) -> list[str]:
    """Where other devices may find it, a home network's address first."""
    if host not in EVERYWHERE:
        return [host]
    found = [
        ipaddress.IPv4Address(entry.address)
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    usable.sort(key=lambda address: {192: 0, 10: 1}.get(address.packed[0], 2))
    return list(map(str, usable))


def url_of(address: str, port: int, key: str | None) -> str:
    host = f"[{address}]" if ":" in address else address
    return f"http://{host}:{port}/" + (f"?key={key}" if key else "")


def public_url(typed: str) -> str:
    """As browsers will write it, with a slash at its end."""
    try:
        parts = urlsplit(typed.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    plain = host and not (parts.query or parts.fragment or parts.username is not None)
    if not (plain and parts.scheme in _PORTS and _PREFIX.fullmatch(parts.path)):
        raise ValueError(
            "--public-url must be a whole address without a query, such as "
            f"https://example.org/cinco/, not {brief(typed)}."
        )
    host = f"[{host}]" if ":" in host else host
    origin = f"{parts.scheme}://{host}" + f":{port}" * (port not in (None, _PORTS[parts.scheme]))
    return f"{origin}{parts.path.rstrip('/')}/"


def running_cinco(host: str, port: int) -> dict[str, object] | None:
    """What the server on a port says of itself, if it is a Cinco."""
    asking = http.client.HTTPConnection(own_address(host), port, timeout=10)
    with suppress(OSError, ValueError, http.client.HTTPException), closing(asking):
        asking.request("GET", "/about.json")
        about = json.loads(asking.getresponse().read(1000))
        return about if isinstance(about, dict) and about.get("name") == "cinco" else None
    return None
