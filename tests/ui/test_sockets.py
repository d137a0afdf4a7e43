"""More visitors than the system can watch sockets for, as on Windows but on a smaller scale."""

import asyncio
import selectors
import socket

import pytest
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketHandler, websocket_connect

from cinco.ui.server import sockets

MOST = 8


class Script(RequestHandler):
    def get(self):
        self.write("a script")


class Echo(WebSocketHandler):
    def on_message(self, message):
        self.write_message(message)


class Watcher(selectors.SelectSelector):
    """Notes the most connections that the server on `port` has had watched at once."""

    def __init__(self, port):
        super().__init__()
        self.port, self.most = port, 0

    def select(self, timeout=None):
        watched = [key.fileobj for key in self.get_map().values()]
        self.most = max(self.most, sum(map(self._is_the_servers, watched)))
        return super().select(timeout)

    def _is_the_servers(self, descriptor):
        with socket.socket(fileno=socket.dup(descriptor)) as each:
            return each.family == socket.AF_INET and each.getsockname()[1] == self.port


@pytest.fixture
def run(monkeypatch):
    """`run(visitors)` awaits `visitors(port)` against a server, which must stay within bounds."""
    monkeypatch.setattr(sockets, "MOST_SOCKETS", MOST)
    monkeypatch.setattr(sockets, "IDLE_SECONDS", 0.2)

    def serve(visitors):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setblocking(False)
        watcher = Watcher(listener.getsockname()[1])

        async def main():
            server = sockets.BoundedServer(Application([("/", Script), ("/ws", Echo)]))
            server.add_sockets([listener])
            await visitors(watcher.port)
            server.stop()

        with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(watcher)) as runner:
            runner.run(main())
        assert watcher.most <= MOST + 1  # with the one that listens

    return serve


async def fetch_and_stay(port):
    """Does as a browser, which keeps the connection until the server closes it."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        reader, writer = await asyncio.open_connection(sock=connection)
        answer = await reader.read()
        writer.close()
        return answer


def test_a_crowd_that_arrives_at_once_is_all_served(run):
    async def visitors(port):
        answers = await asyncio.gather(*[fetch_and_stay(port) for _ in range(4 * MOST)])
        assert all(answer.endswith(b"a script") for answer in answers)

    run(visitors)


@pytest.mark.slow
def test_players_keep_their_sockets_and_one_too_many_waits_for_a_place(run, caplog, monkeypatch):
    monkeypatch.setattr(sockets, "IDLE_SECONDS", 3)

    async def visitors(port):
        with monkeypatch.context() as patch:
            patch.setattr(sockets, "IDLE_SECONDS", 0)  # only so that the warning comes at once
            tabs = [await websocket_connect(f"ws://127.0.0.1:{port}/ws") for _ in range(MOST)]
            late = asyncio.ensure_future(fetch_and_stay(port))
            while "Others wait" not in caplog.text:
                await asyncio.sleep(0.01)
        await asyncio.sleep(sockets.IDLE_SECONDS + 1)
        for tab in tabs:
            await tab.write_message("a move")
            assert await tab.read_message() == "a move"
        assert not late.done()
        tabs[0].close()
        assert (await late).endswith(b"a script")

    run(visitors)
