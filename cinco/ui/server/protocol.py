"""The server's end of a tab's messages: each is checked, applied once, committed, then shown.

`TabConnection.receive` parses a message and calls the page's handler inside one transaction of
the store. If that commits, every tab that the change concerns is sent its new state, and then
this one its reply. If it fails, the change is undone and the reply is a refusal. A message that
wrote to the store leaves a receipt, so sending it again only repeats the reply.

The protocol is in docs/extending.md; assets/common/connection/wire.js is the other end.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, WeakSet

from pydantic import Field

from cinco.core.checks import brief
from cinco.core.documents import Json, compact, parse_json
from cinco.core.errors import InputError, Phrase
from cinco.core.homemade import homemade_notice
from cinco.core.schemas import Schema
from cinco.core.texts import language_named, render
from cinco.store import DamagedMatch, DamagedStore, Saved, StoreError, UnknownMatch, open_store
from cinco.ui.page import LEASE_SECONDS, Body, Page, Pass
from cinco.ui.server import background, limits
from cinco.ui.server.herald import Herald
from cinco.ui.server.presence import PRESENCE

Result = TypeVar("Result")

MAX_MESSAGE_BYTES = 1_000_000
MESSAGES_A_SECOND = 50
BURST = 200  # messages that a tab may send at once
_BYTES_A_MESSAGE = 5_000  # a long message counts as several
_RETRY_MS = 150
_TOKEN_CHARACTERS_IN_A_RECEIPT = 8
_RESTART = compact({"type": "push", "name": "restart", "data": None})  # the tab then reloads
_RandomName = Annotated[str, Field(pattern="^[0-9a-f]{16,64}$")]

_log = logging.getLogger("cinco")
_tabs: WeakSet["TabConnection"] = WeakSet()  # those that have said hello
_tabs_by_match: WeakKeyDictionary[Saved, WeakSet["TabConnection"]] = WeakKeyDictionary()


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
    """Undoes the message, and tells the tab to send it again shortly."""


class _AwaitedWork(NamedTuple):
    """Background work without which a message cannot be answered."""

    message_id: str
    future: Future[Any]


class TabConnection:
    """The connection between one tab of a browser and its `Page`.

    What is to be sent to the tab gathers in `outbox`, and `wake` is then called, from any thread.
    `address` is the visitor's, and is empty in a notebook. With `grouped`, `receive` does not wait
    for the disk, and what it sends reaches `outbox` later, once the disk has all that came before.
    """

    def __init__(
        self, page: Page, wake: Callable[[], None], address: str = "", grouped: bool = False
    ) -> None:
        self.page = page
        page.connection = self
        self.token = ""  # names the browser, once the tab has said hello
        self.guest_pass: Pass | None = None  # if that is what lets the tab in
        self.outbox: deque[str] = deque()
        self.allowance = limits.TokenBucket(BURST, MESSAGES_A_SECOND)
        self._address = address
        self._wake = wake
        self._grouped = grouped
        self._database = open_store().database
        self._visible = False
        self._is_answering = False
        self._herald = Herald(page)
        self._warm_ups = {type(page).warm_up} - {Page.warm_up}
        self._tabs_at_match: WeakSet[TabConnection] = WeakSet()  # this one among them

        # What the transaction in hand will send if it commits.
        self._pushes: list[str] = []
        self._to_refresh: set[TabConnection] = set()
        self._after_commit: list[Callable[[], None]] = []

        # What lets a message that comes again take effect only once.
        self._message_id = ""  # of the one in hand
        self._last_reply: Json = {}
        self._last_spent: tuple[str, str] | None = None  # a message's id, and the kind it spent
        self._awaited: _AwaitedWork | None = None

        # States are numbered since, under load, Panel may send one ahead of an earlier one.
        self._state_numbers = count()
        self._last_state = ""

    def receive(self, text: Any) -> None:
        """Answer one message of the tab. It never raises: whatever happens, there is a reply."""
        with self._database.lock:
            message_id = None
            self._is_answering = True
            try:
                self._count_message(len(text) if isinstance(text, str) else 0)
                message = _Message.read(parse_json("The message", text, MAX_MESSAGE_BYTES))
                message_id = self._message_id = message.id
                reply = self._answer(message)
            except _NotYet:
                reply = {"retry": _RETRY_MS} | background.describe_compiling()
            except Exception as error:
                reply = self._refuse(error)
            self._show_reread_match()
            warm = bool(self.token) and self.warm
            self._is_answering = False
            self._send(compact({"type": "reply", "id": message_id, "warm": warm, **reply}))

    def close(self) -> None:
        """Take the tab out of sight and away from its match, until it says hello again."""
        with self._database.lock:
            if self.token:
                with suppress(StoreError):
                    self._beat(False)
            PRESENCE.forget(self)
            self._seat(None)
            self.token = ""

    def send_to_menu(self) -> None:
        """Take the tab away from a match that is no more, and tell it why."""
        self._seat(None)
        try:
            self._apply(self._herald.tell, durable=False)
            self.show_state()
        except Exception as error:  # the change that led here stands
            self.notify(error)

    def restart(self) -> None:
        """Close the connection without touching its match, and have the tab load its page again."""
        self._seat(None)
        self.close()
        self._send(_RESTART)

    def show_state(self, unless_same: bool = False) -> None:
        """Send the page's state now, and then any pushes that wait.

        With `unless_same`, a state equal to the last one is not sent. That keeps another person's
        tab from learning that something which it cannot see has changed.
        """
        with self._database.transaction(durable=False):
            state = self.page.state()
            match, revision = self._match_and_revision()
        shown = {"type": "state", "match": match, "at": revision, "data": state}
        written = compact(shown)
        if not (unless_same and written == self._last_state):
            # The number is joined on as text, since writing a state takes as long as making it.
            self._send(f'{written.removesuffix("}")},"number":{next(self._state_numbers)}}}')
        self._last_state = written
        if self.page.saved:
            _tabs_shown(self.page.saved).add(self)
        self._send_pushes()

    def notify(self, error: Exception) -> None:
        """Tell the tab of an error that is not the reply to any of its messages."""
        self._send(compact({"type": "notice", **self._refuse(error)}))

    @property
    def warm(self) -> bool:
        """Return whether all of this page's warm-ups have run. Asking starts them."""
        return all(background.start_warm_up(warm_up).is_set() for warm_up in self._warm_ups)

    def wait_for(self, warm_up: Callable[[], None]) -> None:
        """Add a warm-up to the page's, and have the message sent again unless all have run."""
        self._warm_ups.add(warm_up)
        if not self.warm:
            raise _NotYet

    def work_out(self, work: Callable[[], Result]) -> Result:
        """Return what `work` gives in the background, having the message sent again till then."""
        awaited = self._awaited
        if awaited and awaited.message_id != self._message_id and awaited.future.done():
            awaited = None  # the tab has given up on that message
        if awaited is None:
            future = background.submit_awaited(work)
            awaited = _AwaitedWork(self._message_id, future) if future else None
        self._awaited = awaited
        if awaited is None or awaited.message_id != self._message_id or not awaited.future.done():
            raise _NotYet
        self._awaited = None
        result: Result = awaited.future.result()
        return result

    def spend(self, kind: str, amount: int) -> None:
        """Take from the visitor's hourly allowance, unless this message has just done so."""
        if self._last_spent != (self._message_id, kind):
            limits.spend(kind, self._address, self.token, amount)
            self._last_spent = (self._message_id, kind)

    def push(self, type: str, data: Any) -> None:
        """Queue a push, to be sent if the transaction in hand commits."""
        self._pushes.append(compact({"type": "push", "name": type, "data": data}))

    def refresh(self, everywhere: bool = False) -> None:
        """Mark this tab, or every tab at its match, to be sent its state after the commit."""
        self._to_refresh.add(self)
        if everywhere and self.page.saved:
            self._to_refresh |= _tabs_at([self.page.saved])

    def clear_table(self, saved: Saved) -> None:
        """After the commit, send every tab at a match that is no more to its menu, and say why."""

        def clear() -> None:
            for tab in _tabs_at([saved]):
                tab.send_to_menu()

        self._after_commit.append(clear)

    def change_hands(self) -> None:
        """After the commit, start the browser's other tabs afresh, since it is somebody else's."""

        def restart_others() -> None:
            for tab in [tab for tab in _tabs if tab.token == self.token and tab is not self]:
                tab.restart()
            self._note_presence()

        self.page.leave_match()
        self.push("new_hands", None)
        self._after_commit.append(restart_others)

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool:
        """Run `work` in the background, and `then` on its result as one transaction.

        Return False, and run neither, if the pool is full. `then` is dropped if the tab has left.
        """

        def finish(done: Future[Result]) -> None:
            with self._database.lock:
                try:
                    if self.token:
                        self._apply(lambda: then(done.result()))
                except Exception as error:
                    self.notify(error)

        future = background.submit(work)
        if future is None:
            return False
        background.after(future, finish)
        return True

    def _show_reread_match(self) -> None:
        """Send a state to each tab at this match that has had none since it was read from the file.

        Only the first message after a restore finds that the match has changed. That may be a
        hello, or a move that is refused, and the other seat must hear of it all the same.
        """
        saved = self.page.saved
        if saved is None:
            return
        for tab in _tabs_at([saved]) - set(_tabs_shown(saved)):
            try:
                tab.show_state(unless_same=True)
            except StoreError:
                return  # each tab's own next message will say what is wrong
            except Exception as error:
                tab.notify(error)

    def _count_message(self, size: int) -> None:
        """Charge a message of `size` characters to the tab, or put it off if too many came."""
        if self.allowance.tokens < 1:
            raise _NotYet
        for_its_length = min(size, MAX_MESSAGE_BYTES) // _BYTES_A_MESSAGE
        self.allowance.take(1 + for_its_length)

    def _answer(self, message: _Message) -> Json:
        """Act on a message, and return the fields of its reply."""
        self.page.language = language_named(message.language or self.page.language)
        if self.guest_pass and not self.guest_pass.holds():
            self._send(_RESTART)  # the door will say why
            raise InputError("shell.pass_ended")
        if message.type == "hello":
            self._greet(_Hello.read(message.body), message.match)
            return {}
        if not self.token:
            raise ValueError("The first message must be a hello.")
        if message.type == "beat":
            self._beat(message.body.get("visible") is True)
            return {}
        if message.id != self._last_reply.get("id"):
            self._last_reply = {"id": message.id, "value": self._handle(message)}
        return self._last_reply

    def _beat(self, visible: bool) -> None:
        """Note whether the tab is in sight, and tell its page."""

        def beat() -> None:
            self._visible = visible
            if self._note_presence():
                self._to_refresh |= set(self._tabs_at_match) - {self}
            self.page.beat(visible)
            if visible:
                self._herald.tell()

        self._apply(beat, durable=False)

    def _note_presence(self) -> bool:
        """Renew the tab's lease, and return whether a friend should see its owner come or go."""
        saved = self.page.saved
        owner = self.page.owner.id
        match = saved.id if saved else None
        was_here = PRESENCE.is_here(owner, match)
        PRESENCE.note(self, owner, match, LEASE_SECONDS if self._visible else 0)
        between_people = bool(saved and saved.seats)
        return between_people and PRESENCE.is_here(owner, match) != was_here

    def _greet(self, hello: _Hello, match: str | None) -> None:
        """Learn which browser the tab belongs to, and put it back where it was."""
        if hello.token != self.token:
            self.close()
            self.token = hello.token
            _tabs.add(self)
            self._last_reply = {}
        if not self.warm and match is not None:
            raise _NotYet
        try:
            self._reopen(match, hello.query)
        except DamagedStore as error:
            self.notify(error)
            self._reopen(match, hello.query)  # from the mended file
        if notice := homemade_notice(self.page.language):
            self._send(compact({"type": "notice", "text": notice}))

    def _reopen(self, match: str | None, query: Json) -> None:
        """Show the page's open match, or else the one named, or else what the query asks for."""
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
            self.notify(error)
        self.show_state()

    def _handle(self, message: _Message) -> Any:
        """Return the value of the message's handler, or of its receipt if it has run before."""
        method = self.page.handlers.get(message.type)
        if method is None:
            raise ValueError(f"Unknown message {brief(message.type)}.")
        handling = method.handling
        if handling.warm and not self.warm:
            raise _NotYet
        store = open_store()
        receipt = self.token[:_TOKEN_CHARACTERS_IN_A_RECEIPT] + message.id

        def call_handler() -> Any:
            if earlier := store.receipt(receipt):
                return earlier[0]
            if handling.move and (message.match, message.at) != self._match_and_revision():
                raise StoreError("stale")
            return method(handling.read(message.body))

        return self._apply(call_handler, lambda value: store.keep_receipt(receipt, value))

    def _apply(
        self,
        change: Callable[[], Any],
        keep_receipt: Callable[[Any], None] | None = None,
        durable: bool = True,
    ) -> Any:
        """Run `change` as one transaction, and return its value.

        Nothing that it pushed or changed is shown unless it commits. If it wrote to the store,
        `keep_receipt` is given its value within the same transaction.
        """
        before = self.page.saved
        changed: list[Saved] = []
        self._pushes = []
        self._to_refresh = set()
        self._after_commit = []
        try:
            with self._database.transaction(durable, self._grouped):
                if before and before.refresh():  # another server, or a restore, has changed it
                    self.refresh(everywhere=True)
                value = change()
                if self.page.saved and self.page.saved is not before:
                    self._herald.tell()
                changed = [saved for saved in {before, self.page.saved} if saved and saved.unsaved]
                for saved in changed:
                    saved.save()
                if keep_receipt and self._database.changed:
                    keep_receipt(value)
        except Exception as error:
            self._undo(before, changed)
            if isinstance(error, StoreError) and error.key == "stale":
                self.show_state()
            raise
        self._publish(before, changed)
        for follow_up in self._after_commit:
            follow_up()
        return value

    def _undo(self, before: Saved | None, changed: list[Saved]) -> None:
        """Drop what a failed transaction left in memory, and go back to the match `before` it."""
        for saved in {before, self.page.saved}:
            if saved and (saved.unsaved or saved in changed):
                saved.forget()
        self.page.saved = before
        self._pushes = []

    def _publish(self, before: Saved | None, changed: list[Saved]) -> None:
        """Send a committed transaction's pushes, and a state to each tab that it concerns."""
        after = self.page.saved
        tabs = self._to_refresh | _tabs_at(changed)
        if after is not before:
            self._seat(after)
            self._note_presence()
            between_people = [saved for saved in (before, after) if saved and saved.seats]
            tabs |= {self} | _tabs_at(between_people)
        self._send_pushes()
        for tab in tabs:
            try:
                tab.show_state(unless_same=tab.token != self.token)
            except Exception as error:  # the change stands, so it must not be reported as refused
                tab.notify(error)

    def _seat(self, saved: Saved | None) -> None:
        """Move the tab to a match, or to none, so that it hears of that match's changes."""
        self._tabs_at_match.discard(self)
        self.page.saved = saved
        self._tabs_at_match = _tabs_by_match.setdefault(saved, WeakSet()) if saved else WeakSet()
        self._tabs_at_match.add(self)

    def _match_and_revision(self) -> tuple[str | None, int | None]:
        saved = self.page.saved
        return (saved.id, saved.revision) if saved else (None, None)

    def _send_pushes(self) -> None:
        pushes = self._pushes
        self._pushes = []
        for push in pushes:
            self._send(push)

    def _send(self, text: str) -> None:
        self._database.when_on_disk(partial(self.outbox.append, text))
        if not self._is_answering:  # else it waits for the reply, and both go as one frame
            self._database.when_on_disk(self._wake)

    def _refuse(self, error: Exception) -> Json:
        """Return the `code` and `text` that tell the tab of an error. A fault is only logged."""
        if isinstance(error, StoreError):
            self._recover_from(error)
        if isinstance(error, Phrase) and self.page.texts_with(error.key):
            return {"code": error.key, "text": self.page.text(error.key, **error.values)}
        if isinstance(error, ValueError):
            reason = render(error, self.page.language)
            return {"code": "refused", "text": self.page.text("shell.refused", reason=reason)}
        _log.error("A page failed.", exc_info=error)
        return {"code": "fault", "text": self.page.text("shell.fault")}

    def _recover_from(self, error: StoreError) -> None:
        """Set a damaged match aside, and leave the open match if the error says it is lost."""
        saved = self.page.saved
        if isinstance(error, DamagedMatch):
            with suppress(StoreError):
                open_store().matches.set_aside(error.id)
        lost = error.lost if isinstance(error, DamagedStore) else [getattr(error, "id", None)]
        if saved and saved.id in lost:
            self._seat(None)
            with suppress(StoreError):
                self.show_state()


def _tabs_at(matches: Iterable[Saved]) -> set[TabConnection]:
    """Return every tab that has one of these matches open."""
    return {tab for saved in matches for tab in _tabs_by_match.get(saved, ())}


def _tabs_shown(saved: Saved) -> WeakSet[TabConnection]:
    """Return the tabs that have had a state of the match since it was last read from the file."""
    tabs: WeakSet[TabConnection] = saved.shared.setdefault("tabs shown", WeakSet())
    return tabs
