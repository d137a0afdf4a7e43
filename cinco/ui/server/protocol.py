"""The server's end of a tab's messages: each is checked, applied once, committed, then shown.

The protocol is in docs/extending.md; assets/common/connection/wire.js is the other end.
"""

import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from typing import Annotated, Any, TypeVar
from weakref import WeakKeyDictionary, WeakSet

from pydantic import Field

from cinco.core.checks import brief
from cinco.core.documents import Json, compact, parse_json
from cinco.core.schemas import Schema
from cinco.core.texts import language_named, render
from cinco.store import DamagedMatch, DamagedStore, Saved, StoreError, UnknownMatch, open_store
from cinco.ui.page import LEASE_SECONDS, Body, Page, Refusal
from cinco.ui.server import background, limits
from cinco.ui.server.presence import PRESENCE

Result = TypeVar("Result")

MAX_MESSAGE_BYTES = 1_000_000
MESSAGES_A_SECOND, BURST = 50, 200
_BYTES_A_MESSAGE = 5_000  # a long message counts as several
_RETRY_MS = 150
_RandomName = Annotated[str, Field(pattern="^[0-9a-f]{16,64}$")]

_log = logging.getLogger("cinco")
_tabs: WeakKeyDictionary[Saved, WeakSet["TabConnection"]] = WeakKeyDictionary()


class _Message(Schema):
    id: _RandomName
    type: str
    body: Json = Field({})
    language: str | None = None
    match: str | None = None
    at: int | None = None  # the revision of the match that the tab last saw


class _Hello(Body):
    token: _RandomName
    query: dict[str, str] = Field({})  # of the tab's address


class _NotYet(Exception):
    """The tab should send the message again shortly."""


class TabConnection:
    """`wake` is called, from any thread, when `outbox` has gained something to send."""

    def __init__(self, page: Page, wake: Callable[[], None], address: str = "") -> None:
        self.page, page._link = page, self
        self._address = address  # the visitor's
        self.token = ""
        self.outbox: deque[str] = deque()
        self._wake = wake
        self._database = open_store().database
        self._pushes: list[str] = []
        self._to_refresh: set[TabConnection] = set()
        self._beside: WeakSet[TabConnection] = WeakSet()  # the tabs on this one's match
        self._last_reply: Json = {}
        self._last_state = ""
        self._numbers = count()  # of the states: under load, Panel may send one ahead of an earlier
        self._message = ""  # the id of the one in hand
        self._spent: tuple[str, str] | None = None
        self._working: tuple[str, Future[Any]] | None = None
        self._visible = False
        self._allowance, self._allowed_at = float(BURST), time.monotonic()
        self._warm_ups = {type(page).warm_up} - {Page.warm_up}

    @property
    def warm(self) -> bool:
        return all(background.warmed(warm_up).is_set() for warm_up in self._warm_ups)

    def wait_for(self, warm_up: Callable[[], None]) -> None:
        self._warm_ups.add(warm_up)
        if not self.warm:
            raise _NotYet

    def work_out(self, work: Callable[[], Result]) -> Result:
        if self._working and self._working[0] != self._message and self._working[1].done():
            self._working = None
        if self._working is None and (started := background.submit_awaited(work)):
            self._working = self._message, started
        if not (self._working and self._working[0] == self._message and self._working[1].done()):
            raise _NotYet
        (_, done), self._working = self._working, None
        result: Result = done.result()
        return result

    def spend(self, kind: str, amount: int) -> None:
        if self._spent != (self._message, kind):
            limits.spend(kind, self._address, self.token, amount)
            self._spent = self._message, kind

    def receive(self, text: Any) -> None:
        """Never raises: whatever happens, the tab gets a reply."""
        with self._database.lock:
            id, reply = None, {}
            try:
                self._count(len(text) if isinstance(text, str) else 0)
                message = _Message.read(parse_json("The message", text, MAX_MESSAGE_BYTES))
                id = self._message = message.id
                reply = self._answer(message)
            except _NotYet:
                reply = {"retry": _RETRY_MS}
            except Exception as error:
                reply = self._refusal(error)
            warm = bool(self.token) and self.warm
            self._send(compact({"type": "reply", "id": id, "warm": warm, **reply}))

    def close(self) -> None:
        with self._database.lock:
            if self.token:
                with suppress(StoreError):
                    self._beat(False)
            PRESENCE.forget(self)
            self._seat(None)
            self.token = ""

    def push(self, type: str, data: Any) -> None:
        self._pushes.append(compact({"type": "push", "name": type, "data": data}))

    def refresh(self, everywhere: bool = False) -> None:
        saved = self.page.saved
        self._to_refresh |= {self, *(_tabs.get(saved, ()) if everywhere and saved else ())}

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool:
        def finish(done: Future[Result]) -> None:
            with self._database.lock:
                try:
                    if self.token:
                        self._apply(lambda: then(done.result()))
                except Exception as error:
                    self._notify(error)

        if future := background.submit(work):
            background.after(future, finish)
        return future is not None

    def _count(self, size: int) -> None:
        now = time.monotonic()
        earned = (now - self._allowed_at) * MESSAGES_A_SECOND
        self._allowance, self._allowed_at = min(BURST, self._allowance + earned), now
        if self._allowance < 1:
            raise _NotYet
        self._allowance -= 1 + min(size, MAX_MESSAGE_BYTES) // _BYTES_A_MESSAGE

    def _answer(self, message: _Message) -> Json:
        self.page.language = language_named(message.language or self.page.language)
        if message.type == "hello":
            return self._greet(_Hello.read(message.body), message.match)
        if not self.token:
            raise ValueError("The first message must be a hello.")
        if message.type == "beat":
            self._beat(message.body.get("visible") is True)
            return {}
        if message.id != self._last_reply.get("id"):
            self._last_reply = {"id": message.id, "value": self._handle(message)}
        return self._last_reply

    def _beat(self, visible: bool) -> None:
        def beat() -> None:
            self._visible = visible
            if self._note_presence():
                self._to_refresh |= set(self._beside) - {self}
            self.page.beat(visible)

        self._apply(beat, durable=False)

    def _note_presence(self) -> bool:
        """Whether someone else at this match has news of it."""
        saved, owner = self.page.saved, self.page.owner.id
        match = saved.id if saved else None
        before = PRESENCE.is_here(owner, match)
        PRESENCE.note(self, owner, match, LEASE_SECONDS * self._visible)
        return bool(saved and saved.seats) and PRESENCE.is_here(owner, match) != before

    def _greet(self, hello: _Hello, match: str | None) -> Json:
        if hello.token != self.token:
            self.close()
            self.token, self._last_reply = hello.token, {}
        if not self.warm and match is not None:
            raise _NotYet
        try:
            self._take_up(match, hello.query)
        except DamagedStore as error:
            self._notify(error)
            self._take_up(match, hello.query)  # from the mended file
        return {}

    def _take_up(self, match: str | None, query: Json) -> None:
        try:
            if self.page.saved:
                self.page.saved.refresh()
            elif match is not None:
                self._seat(self.page.open_match(match))
            else:
                self._apply(lambda: self.page.reopen(query))
        except UnknownMatch:
            self._seat(None)
        except DamagedStore:
            raise
        except StoreError as error:
            self._notify(error)
        self._show()

    def _handle(self, message: _Message) -> Any:
        name = message.type
        handling = getattr(getattr(type(self.page), name, None), "handling", None)
        if handling is None:
            raise ValueError(f"Unknown message {brief(name)}.")
        if handling.warm and not self.warm:
            raise _NotYet
        store, receipt = open_store(), f"{self.token[:8]}{message.id}"

        def handled() -> Any:
            if applied := store.receipt(receipt):
                return applied[0]
            if handling.move and (message.match, message.at) != self._place():
                raise StoreError("stale")
            return getattr(self.page, name)(handling.read(message.body))

        return self._apply(handled, lambda value: store.keep_receipt(receipt, value))

    def _apply(
        self,
        change: Callable[[], Any],
        note: Callable[[Any], None] | None = None,
        durable: bool = True,
    ) -> Any:
        """One transaction. Nothing that it pushed or changed is shown unless it commits."""
        page, before, grown = self.page, self.page.saved, []
        self._pushes, self._to_refresh = [], set()
        try:
            with self._database.transaction(durable):
                if before and before.refresh():  # another server, or a restore, has changed it
                    self.refresh(everywhere=True)
                value = change()
                grown = [saved for saved in {before, page.saved} if saved and saved.unsaved]
                for saved in grown:
                    saved.save()
                if note and self._database.changed:
                    note(value)
        except Exception as error:
            for saved in filter(None, {before, page.saved}):
                if saved.unsaved or saved in grown:
                    saved.forget()
            page.saved, self._pushes = before, []
            if isinstance(error, StoreError) and error.code == "stale":
                self._show()
            raise
        tabs = self._to_refresh.union(*(_tabs.get(saved, ()) for saved in grown))
        if page.saved is not before:
            self._seat(page.saved)
            self._note_presence()
            shared = [saved for saved in (before, page.saved) if saved and saved.seats]
            tabs = tabs.union({self}, *(_tabs.get(saved, ()) for saved in shared))
        self._send_pushes()
        for tab in tabs:
            try:
                tab._show(unless_same=tab.token != self.token)
            except Exception as error:  # the change stands, so it must not be reported as refused
                tab._notify(error)
        return value

    def _seat(self, saved: Saved | None) -> None:
        self._beside.discard(self)
        self.page.saved = saved
        self._beside = _tabs.setdefault(saved, WeakSet()) if saved else WeakSet()
        self._beside.add(self)

    def _place(self) -> tuple[str | None, int | None]:
        saved = self.page.saved
        return (saved.id, saved.revision) if saved else (None, None)

    def _show(self, unless_same: bool = False) -> None:
        """Another person's tab is sent no frame for what it cannot see."""
        with self._database.transaction(durable=False):
            state = self.page.state()
            match, at = self._place()
        shown = {"type": "state", "match": match, "at": at, "data": state}
        written = compact(shown)
        if not (unless_same and written == self._last_state):
            self._send(compact(shown | {"number": next(self._numbers)}))
        self._last_state = written
        self._send_pushes()

    def _send_pushes(self) -> None:
        pushes, self._pushes = self._pushes, []
        for push in pushes:
            self._send(push)

    def _send(self, text: str) -> None:
        self.outbox.append(text)
        self._wake()

    def _notify(self, error: Exception) -> None:
        self._send(compact({"type": "notice", **self._refusal(error)}))

    def _refusal(self, error: Exception) -> Json:
        if isinstance(error, StoreError):
            self._recover_from(error)
            return {"code": error.code, "text": error.render(self.page.language)}
        if isinstance(error, Refusal):
            return {"code": error.key, "text": self.page.text(error.key, **error.blanks)}
        if isinstance(error, ValueError):
            reason = render(error, self.page.language)
            return {"code": "refused", "text": self.page.text("shell.refused", reason=reason)}
        _log.error("A page failed.", exc_info=error)
        return {"code": "fault", "text": self.page.text("shell.fault")}

    def _recover_from(self, error: StoreError) -> None:
        saved = self.page.saved
        if isinstance(error, DamagedMatch):
            with suppress(StoreError):
                open_store().matches.set_aside(error.id)
        lost = error.lost if isinstance(error, DamagedStore) else [getattr(error, "id", None)]
        if saved and saved.id in lost:
            self._seat(None)
            with suppress(StoreError):
                self._show()
