"""`cinco play`."""

import socket
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from cinco.cli.app import app
from cinco.cli.cousins import DeckFile, use_deck

DEFAULT_PORT = 5055  # a browser keeps its matches by address and port, so this must not wander


@app.command()
def play(
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, metavar="N", help="Where to listen; 0 takes any free one."),
    ] = DEFAULT_PORT,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="0.0.0.0 lets in phones on your network that have the access key.",
        ),
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the table in a browser.")] = True,
    deck: DeckFile = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Where a reverse proxy serves it, such as https://example.org/cinco/.",
        ),
    ] = None,
) -> None:
    """Open the tavern: play, learn and see the statistics."""
    from cinco.store.access import access_key
    from cinco.ui.server import addresses

    use_deck(deck)
    host = host.strip().strip("[]").lower()
    if not host:
        raise ValueError("--host is empty. Give 127.0.0.1, or 0.0.0.0 to let other devices in.")
    public = None if public_url is None else addresses.public_url(public_url)
    private = addresses.is_private_to_this_machine(host)
    key = None if private and not public else access_key()
    try:
        sockets = addresses.listening(host, port)
    except addresses.PortInUse:
        running = addresses.running_cinco(host, port)
        if running is None or deck or public or (key and not running.get("key")):
            raise
        key = access_key() if running.get("key") else None
        url = addresses.url_of(addresses.own_address(host), port, key)
        print(f"Cinco is already running at {url}")
        if browser:
            webbrowser.open(url)
        return

    port = sockets[0].getsockname()[1]
    url = addresses.url_of(addresses.own_address(host), port, key)
    print(f"Cinco is at {url}  (Ctrl-C stops it; every move is saved)", flush=True)
    found = [] if private else addresses.network_addresses(host)
    network = [addresses.url_of(address, port, None) for address in found]
    if key:
        _invite([f"{each}?key={key}" for each in ([public] if public else network)])
    if browser:  # it starts up while Panel loads; its request waits at the open socket
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    from cinco.ui.server.app import serve
    from cinco.ui.server.sharing import REACH

    machine = socket.gethostname()
    REACH.public, REACH.network = public, next(iter(network), None)
    serve(sockets, key, (host, machine, f"{machine}.local") if key else ())


def by_default(arguments: list[str]) -> list[str]:
    """`cinco` alone is `cinco play`, and takes its options."""
    bare = not arguments or arguments[0].startswith(
        ("--port", "--host", "--no-browser", "--public")
    )
    return ["play", *arguments] if bare else arguments


def _invite(urls: list[str]) -> None:
    import segno

    if not urls:
        print("This machine is on no network, so no phone can reach it yet.", flush=True)
        return
    print(f"On a phone, scan this or open {urls[0]}")
    blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(urls[0]).terminal(compact=blocks, border=2)
    for url in urls[1:]:
        print(f"On this machine's other network: {url}")
    print("Only those who have the key in that address, or an invitation, get in.", flush=True)
