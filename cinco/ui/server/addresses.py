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
_USUAL_PORTS = {"http": 80, "https": 443}
_PATH_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)*/?", re.ASCII)
_HOME_NETWORKS = (192, 10)  # the first byte of their addresses, the likelier first
_MOST_ABOUT_BYTES = 1000


class PortInUse(OSError):
    """Another program already listens on the port."""


def is_private_to_this_machine(host: str) -> bool:
    """Return whether `host` is localhost or a loopback address, which no other device reaches."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def open_listening_sockets(host: str, port: int) -> list[socket.socket]:
    """Return sockets that listen on the host and port.

    Raise PortInUse if the port is taken, or else an OSError that names the cause.
    """
    try:
        return bind_sockets(port, host, backlog=1024)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            advice = "Stop the program that has it, or choose another with --port."
            raise PortInUse(f"Port {port} is in use. {advice}") from error
        cause = getattr(error, "strerror", None) or "it is not a host name"
        raise OSError(f"Cannot listen on {host}, port {port}: {cause}.") from error


def own_address(host: str) -> str:
    """Return where a browser on this machine finds a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def network_addresses(host: str) -> list[str]:
    """Return where other devices may find a server on `host`, a home network's address first."""
    if host not in EVERYWHERE:
        return [host]
    found = [
        ipaddress.IPv4Address(entry.address)
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    return [str(address) for address in sorted(usable, key=_home_first)]


def _home_first(address: ipaddress.IPv4Address) -> int:
    """Return a sort key that is lower the likelier the address is to be a home network's."""
    first_byte = address.packed[0]
    if first_byte in _HOME_NETWORKS:
        return _HOME_NETWORKS.index(first_byte)
    return len(_HOME_NETWORKS)


def url_of(address: str, port: int, key: str | None) -> str:
    """Return the URL of the server's first page, with the access key if there is one."""
    host = f"[{address}]" if ":" in address else address
    query = f"?key={key}" if key else ""
    return f"http://{host}:{port}/{query}"


def public_url(typed: str) -> str:
    """Return the value of --public-url as browsers will write it, with a slash at its end.

    Raise a ValueError unless it is an http or https address without a query, fragment or user.
    """
    refusal = ValueError(
        "--public-url must be a whole address without a query, such as "
        f"https://example.org/cinco/, not {brief(typed)}."
    )
    try:
        parts = urlsplit(typed.strip())
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port
    except ValueError:
        raise refusal from None
    if not host or parts.query or parts.fragment or parts.username is not None:
        raise refusal
    if parts.scheme not in _USUAL_PORTS or not _PATH_PREFIX.fullmatch(parts.path):
        raise refusal
    if ":" in host:
        host = f"[{host}]"  # IPv6
    if port not in (None, _USUAL_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}/"


def running_cinco(host: str, port: int) -> dict[str, object] | None:
    """Return the about.json of the server on a port, or None if that is not a Cinco."""
    connection = http.client.HTTPConnection(own_address(host), port, timeout=10)
    with suppress(OSError, ValueError, http.client.HTTPException), closing(connection):
        connection.request("GET", "/about.json")
        about = json.loads(connection.getresponse().read(_MOST_ABOUT_BYTES))
        if isinstance(about, dict) and about.get("name") == "cinco":
            return about
    return None
