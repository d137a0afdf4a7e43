"""`cinco play`: start the server, and open the game in a browser."""

import socket
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from cinco.cli.app import app
from cinco.cli.cousins import DeckFile, use_deck

DEFAULT_PORT = 5055  # a browser keeps its matches by address and port, so this must not wander
_OPTIONS_THAT_MEAN_PLAY = ("--port", "--host", "--browser", "--no-browser", "--public", "--deck")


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
    from cinco.core.jit.workshop import WORKSHOP
    from cinco.store.access import access_key
    from cinco.ui.server import addresses

    use_deck(deck)
    host = host.strip().strip("[]").lower()
    if not host:
        raise ValueError("--host is empty. Give 127.0.0.1, or 0.0.0.0 to let other devices in.")
    public = None if public_url is None else addresses.public_url(public_url)
    is_private = addresses.is_private_to_this_machine(host)
    key = access_key() if public or not is_private else None

    try:
        sockets = addresses.open_listening_sockets(host, port)
    except addresses.PortInUse:
        # A Cinco that is already on that port will do, unless it lacks something that was asked.
        running = addresses.running_cinco(host, port)
        if running is None or deck or public:
            raise
        running_has_key = running.get("key")
        if key and not running_has_key:
            raise
        key = access_key() if running_has_key else None
        url = addresses.url_of(addresses.own_address(host), port, key)
        print(f"Cinco is already running at {url}")
        if browser:
            webbrowser.open(url)
        return

    port = sockets[0].getsockname()[1]  # the system chose one if it was 0
    url = addresses.url_of(addresses.own_address(host), port, key)
    print(f"Cinco is at {url}  (Ctrl-C stops it; every move is saved)", flush=True)
    network_addresses = [] if is_private else addresses.network_addresses(host)
    network_urls = [addresses.url_of(address, port, None) for address in network_addresses]
    if key:
        shared_urls = [public] if public else network_urls
        _invite([f"{shared_url}?key={key}" for shared_url in shared_urls])
    WORKSHOP.open()
    WORKSHOP.byte_compile("cinco.ui.board.matches")  # on another core, while this one loads Panel
    if browser:
        # The browser starts up while Panel loads, and its request waits at the open socket.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    from cinco.ui.coach.queue import start_reviewing
    from cinco.ui.server.app import serve
    from cinco.ui.server.sharing import REACH

    REACH.public = public
    REACH.network = network_urls[0] if network_urls else None
    machine = socket.gethostname()
    host_names = (host, machine, f"{machine}.local") if key else ()
    start_reviewing()
    serve(sockets, key, host_names)


def default_to_play(arguments: list[str]) -> list[str]:
    """Put "play" before a command line that is empty or begins with an option of that command."""
    if not arguments or arguments[0].startswith(_OPTIONS_THAT_MEAN_PLAY):
        return ["play", *arguments]
    return arguments


def _invite(urls: list[str]) -> None:
    """Print the addresses at which a phone can join, the first also as a QR code."""
    import segno

    if not urls:
        print("This machine is on no network, so no phone can reach it yet.", flush=True)
        return
    print(f"On a phone, scan this or open {urls[0]}")
    has_block_characters = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(urls[0]).terminal(compact=has_block_characters, border=2)
    for url in urls[1:]:
        print(f"On this machine's other network: {url}")
    print("Only those who have the key in that address, or an invitation, get in.", flush=True)
