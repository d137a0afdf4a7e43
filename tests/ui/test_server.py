import asyncio
import socket

from bokeh.server.connection import ServerConnection
from tornado.websocket import WebSocketClosedError

from benchmarks.tavern.session import Session
from cinco.ui.server import app as server
from cinco.ui.server.access import Access
from cinco.ui.server.addresses import open_listening_sockets
from cinco.ui.server.routes import Route


def test_no_answer_waits_for_nagles_algorithm(monkeypatch):
    connect, options = ServerConnection.__init__, []

    def connected(self, protocol, handler, *rest):
        own = handler.ws_connection.stream.socket
        options.append(own.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        connect(self, protocol, handler, *rest)

    async def visit():
        sockets, routes = open_listening_sockets("127.0.0.1", 0), {"/": Route("panel:Spacer", "")}
        running = server._start(sockets, Access(frozenset(), None), routes)
        try:
            (await Session.open(f"http://127.0.0.1:{sockets[0].getsockname()[1]}")).close()
        finally:
            running.stop()

    monkeypatch.setattr(ServerConnection, "__init__", connected)
    asyncio.run(visit())
    assert len(options) == 1 and all(options)


def test_a_write_to_a_tab_that_left_is_no_fault_but_others_are_logged(caplog):
    async def fail_unawaited():
        running = server._start([], Access(frozenset(), None), {"/": Route("panel:Spacer", "")})
        for error in (WebSocketClosedError(), KeyError("a real fault")):
            asyncio.get_running_loop().create_future().set_exception(error)
        running.stop()

    asyncio.run(fail_unawaited())
    assert "a real fault" in caplog.text and "WebSocketClosedError" not in caplog.text
