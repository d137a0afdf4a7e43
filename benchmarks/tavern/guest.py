"""A player at the table, who sends the very messages that the page sends."""

import asyncio
import json
import random
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.tavern.hosting import PATIENCE
from benchmarks.tavern.session import Session
from cinco.core.documents import Json


class Refused(Exception):
    pass


class Guest:
    def __init__(self, url: str, seed: int = 0) -> None:
        self.url, self.token = url, secrets.token_hex(16)
        self._pick = random.Random(seed).choice
        self.match: str | None = None
        self.at: int | None = None
        self.state: Json = {}
        self.shown: list[tuple[str, int, Json]] = []  # each match, revision and position
        self.unanswered: Json | None = None
        self.seat = 0
        self._sending, self._news = asyncio.Lock(), asyncio.Event()

    async def arrive(self, **query: str) -> None:
        """Also after a lost connection: it greets, then sends again what was not answered."""
        self.session = await Session.opened(self.url)
        self._model = next(m["id"] for m in self.session.models if m["name"].endswith("ESM"))
        self._replies: asyncio.Queue[Json] = asyncio.Queue()
        self._newest = 0
        self._listening = asyncio.create_task(self._listen())
        await self._exchange(self._message("hello", {"token": self.token, "query": query}))
        if self.unanswered:
            await self._deliver(self.unanswered)

    async def send(self, type: str, **body: Any) -> Any:
        async with self._sending:  # one at a time, as the page does
            return await self._deliver(self._message(type, body))

    async def until(self, condition: Callable[[], object]) -> None:
        """Listens until the condition holds."""
        while not condition():
            if self._listening.done():
                self._listening.result()  # raises a notice
                raise ConnectionError("The socket closed.")
            self._news.clear()
            await asyncio.wait_for(self._news.wait(), PATIENCE)

    def next_move(self) -> tuple[str, Json]:
        """The guide's best, or without a guide any that is legal."""
        table = self.state["table"]
        if table["winner"] is not None:
            wish = {"match": self.match, "wanted": True}
            return ("wish_rematch", wish) if "company" in self.state else ("rematch", {})
        if table["phase"] != "turn":
            return ("next", {}) if table["phase"] == "over" else ("play", {"kind": "done"})
        if hint := self.state.get("hint"):
            return "play", {name: hint["actions"][0][name] for name in ("kind", "card", "slot")}
        kind = "call" if "call" in table["legal"] else self._pick(table["legal"])
        card = self._pick(table["position"]["hand"]) if kind in ("replace", "discard") else None
        return "play", {"kind": kind, "card": card, "slot": 1 if kind == "replace" else None}

    async def move(self) -> None:
        type, body = self.next_move()
        await self.send(type, **body)

    def leave(self) -> None:
        self._listening.cancel()
        self.session.close()

    def _message(self, type: str, body: Json) -> Json:
        place = {"match": self.match, "at": self.at, "language": "en"}
        return {"id": secrets.token_hex(10), "type": type, "body": body, **place}

    async def _deliver(self, message: Json) -> Any:
        self.unanswered = message
        value = await self._exchange(message)
        self.unanswered = None
        return value

    async def _exchange(self, message: Json) -> Any:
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
                for event in (await self.session.read()).get("events", ()):
                    if event.get("msg_data", {}).get("name") == "esm_event":
                        batch = dict(event["msg_data"]["values"]["entries"])["data"]
                        for arrival in json.loads(batch):
                            self._hear(arrival)
        except ConnectionError:
            pass
        finally:
            self._news.set()

    def _hear(self, arrival: Json) -> None:
        self._news.set()
        if arrival["type"] == "notice":
            raise Refused(arrival["text"])
        if arrival["type"] == "reply":
            self._replies.put_nowait(arrival)
        if arrival["type"] == "state" and arrival["number"] >= self._newest:
            self._newest = arrival["number"]
            self.match, self.at, self.state = arrival["match"], arrival["at"], arrival["data"]
            self.seat = self.state.get("company", {}).get("seat", 0)
            if self.match:
                self.shown.append((self.match, arrival["at"], self.state["table"]["position"]))


async def seated(url: str, people: int, hints: bool, seed: int = 0) -> list[Guest]:
    """One guest against El Cuervo, or two at a match of their own."""
    table = [Guest(url, seed + seat) for seat in range(people)]
    await table[0].arrive()
    if people == 1:
        await table[0].send("start", mode="tutorial" if hints else "traditional")
        return table
    host, friend = table
    setup = {"mode": "traditional"}
    token = (await host.send("invite", here=url, setup=setup, hints=hints))["token"]
    await friend.arrive(invite=token)
    await friend.send("wish_hints", match=friend.match, wanted=hints)
    await host.send("await_guest", token=token)
    return table


async def next_to_move(table: list[Guest]) -> Guest:
    """Of two, whoever the match waits for, once both have heard of the last move."""
    if len(table) == 1:
        return table[0]
    if table[0].match != table[1].match:  # one has gone on to the rematch
        left = {id for id, _, _ in table[1].shown} - {table[1].match}
        return table[0] if table[0].match in left else table[1]
    latest = max(guest.at or 0 for guest in table)
    for guest in table:
        await guest.until(partial(_has_reached, guest, latest))
    return next((guest for guest in table if _is_awaited(guest)), table[0])


def _has_reached(guest: Guest, revision: int) -> bool:
    return guest.at == revision


def _is_awaited(guest: Guest) -> bool:
    table, company = guest.state["table"], guest.state["company"]
    if table["phase"] == "over":
        return not (company["rematch"][0] if company["over"] else company["ready"])
    return bool(table["phase"] != "waiting")
