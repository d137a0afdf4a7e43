"""A player at the table, who sends the very messages that the page sends."""

import asyncio
import json
import random
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.tavern.hosting import PATIENCE
from benchmarks.tavern.session import Session
from cinco.core.documents import Json

_FACE_UP_SLOT = 1


class Refused(Exception):
    """The server refused a message, or sent a notice of a fault."""


class Guest:
    """A player with a browser's token and no browser, who keeps every position that it is shown."""

    def __init__(self, url: str, seed: int = 0) -> None:
        self.url = url
        self.token = secrets.token_hex(16)
        self._pick = random.Random(seed).choice
        self.match: str | None = None
        self.at: int | None = None  # the revision of the match that was last shown
        self.state: Json = {}
        self.shown: list[tuple[str, int, Json]] = []  # each match, revision and position
        self.unanswered: Json | None = None
        self.seat = 0
        self._sending = asyncio.Lock()
        self._news = asyncio.Event()

    async def arrive(self, **query: str) -> None:
        """Connect and say hello, with `query` as the page's address would give it.

        After a lost connection, this also sends again any message that was not answered.
        """
        self.session = await Session.open(self.url)
        page = next(model for model in self.session.models if model["name"].endswith("ESM"))
        self._model = page["id"]
        self._replies: asyncio.Queue[Json] = asyncio.Queue()
        self._newest = 0
        self._listening = asyncio.create_task(self._listen())
        await self._exchange(self._message("hello", {"token": self.token, "query": query}))
        if self.unanswered:
            await self._deliver(self.unanswered)

    async def send(self, type: str, **body: Any) -> Any:
        """Send a message, and return the value of its reply. Raises Refused if it is refused."""
        async with self._sending:  # one at a time, as the page does
            return await self._deliver(self._message(type, body))

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for news from the server until the condition holds."""
        while not condition():
            if self._listening.done():
                self._listening.result()  # raises a notice
                raise ConnectionError("The socket closed.")
            self._news.clear()
            await asyncio.wait_for(self._news.wait(), PATIENCE)

    def next_move(self) -> tuple[str, Json]:
        """Return the type and the body of this player's next message.

        On its turn that is the guide's best move, or without a guide a call or any other move.
        """
        table = self.state["table"]
        if table["winner"] is not None:
            wish = {"match": self.match, "wanted": True}
            return ("wish_rematch", wish) if "company" in self.state else ("rematch", {})
        if table["phase"] == "over":
            return "next", {}
        if table["phase"] != "turn":
            return "play", {"kind": "done"}
        hint = self.state.get("hint")
        if hint:
            best = hint["actions"][0]
            return "play", {name: best[name] for name in ("kind", "card", "slot")}
        kind = "call" if "call" in table["legal"] else self._pick(table["legal"])
        card = self._pick(table["position"]["hand"]) if kind in ("replace", "discard") else None
        slot = _FACE_UP_SLOT if kind == "replace" else None
        return "play", {"kind": kind, "card": card, "slot": slot}

    async def move(self) -> None:
        """Send the next move, and wait for its reply."""
        type, body = self.next_move()
        await self.send(type, **body)

    def leave(self) -> None:
        """Close the connection, as closing a tab does."""
        self._listening.cancel()
        self.session.close()

    def _message(self, type: str, body: Json) -> Json:
        place = {"match": self.match, "at": self.at, "language": "en"}
        return {"id": secrets.token_hex(10), "type": type, "body": body, **place}

    async def _deliver(self, message: Json) -> Any:
        """Exchange a message, and keep it as `unanswered` if no value comes back."""
        self.unanswered = message
        value = await self._exchange(message)
        self.unanswered = None
        return value

    async def _exchange(self, message: Json) -> Any:
        """Send a message, again if the server asks, and return the reply's value."""
        while True:
            self.session.fire("data_event", model={"id": self._model}, data=json.dumps(message))
            await self.until(self._replies.qsize)
            reply = self._replies.get_nowait()
            if "code" in reply:
                raise Refused(reply["text"])
            if "retry" not in reply:
                return reply.get("value")
            await asyncio.sleep(reply["retry"] / 1000)

    async def _listen(self) -> None:
        try:
            while True:
                patch = await self.session.read()
                for arrival in _arrivals_in(patch):
                    self._hear(arrival)
        except ConnectionError:
            pass
        finally:
            self._news.set()

    def _hear(self, arrival: Json) -> None:
        """Take in one message from the server, ignoring a state older than the newest seen."""
        self._news.set()
        if arrival["type"] == "notice":
            raise Refused(arrival["text"])
        if arrival["type"] == "reply":
            self._replies.put_nowait(arrival)
        if arrival["type"] == "state" and arrival["number"] >= self._newest:
            self._newest = arrival["number"]
            self.match = arrival["match"]
            self.at = arrival["at"]
            self.state = arrival["data"]
            self.seat = self.state.get("company", {}).get("seat", 0)
            if self.match:
                self.shown.append((self.match, arrival["at"], self.state["table"]["position"]))


def _arrivals_in(patch: Json) -> Iterator[Json]:
    """Yield the page's own messages, which Panel wraps in Bokeh's events."""
    for event in patch.get("events", ()):
        data = event.get("msg_data", {})
        if data.get("name") == "esm_event":
            batch = dict(data["values"]["entries"])["data"]
            yield from json.loads(batch)


async def seat_guests(url: str, people: int, hints: bool, seed: int = 0) -> list[Guest]:
    """Start a match for one new guest against El Cuervo, or for two against each other."""
    table = [Guest(url, seed + seat) for seat in range(people)]
    await table[0].arrive()
    if people == 1:
        await table[0].send("start", mode="tutorial" if hints else "traditional")
        return table
    host, friend = table
    setup = {"mode": "traditional"}
    invitation = await host.send("invite", here=url, setup=setup, hints=hints)
    token = invitation["token"]
    await friend.arrive(invite=token)
    await friend.send("sit", token=token, terms=friend.state["offer"]["terms"])
    await friend.send("wish_hints", match=friend.match, wanted=hints)
    await host.send("await_guest", token=token)
    return table


async def next_to_move(table: list[Guest]) -> Guest:
    """Return the guest whom the match waits for, once all have heard of the last move."""
    if len(table) == 1:
        return table[0]
    if table[0].match != table[1].match:  # one has gone on to the rematch
        left = {match_id for match_id, _, _ in table[1].shown} - {table[1].match}
        return table[0] if table[0].match in left else table[1]
    latest = max(guest.at or 0 for guest in table)
    for guest in table:
        await guest.until(partial(_has_reached, guest, latest))
    return next((guest for guest in table if _is_awaited(guest)), table[0])


def _has_reached(guest: Guest, revision: int) -> bool:
    return guest.at == revision


def _is_awaited(guest: Guest) -> bool:
    """Tell whether a match between two people waits for this guest."""
    table = guest.state["table"]
    company = guest.state["company"]
    if table["phase"] == "over":
        has_asked_to_go_on = company["rematch"][0] if company["over"] else company["ready"]
        return not has_asked_to_go_on
    return bool(table["phase"] != "waiting")
