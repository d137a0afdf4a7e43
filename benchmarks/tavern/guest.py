"""A player at the table, who sends the very messages that the page sends."""

import asyncio
import json
import random
import secrets
from typing import Any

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

    async def arrive(self) -> None:
        """Also after a lost connection: it greets, then sends again what was not answered."""
        self.session = await Session.opened(self.url)
        self._model = next(m["id"] for m in self.session.models if m["name"].endswith("ESM"))
        await self._exchange(self._message("hello", {"token": self.token}))
        if self.unanswered:
            await self._deliver(self.unanswered)

    async def send(self, type: str, **body: Any) -> Any:
        return await self._deliver(self._message(type, body))

    def next_move(self) -> tuple[str, Json]:
        """The guide's best, or without a guide any that is legal."""
        table = self.state["table"]
        if table["winner"] is not None:
            return "rematch", {}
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
            reply = await self._reply()
            if "code" in reply:
                raise Refused(reply["text"])
            if "retry" not in reply:
                return reply.get("value")
            await asyncio.sleep(reply["retry"] / 1000)

    async def _reply(self) -> Json:
        replies: list[Json] = []
        while not replies:
            for event in (await self.session.read()).get("events", ()):
                if event.get("msg_data", {}).get("name") == "esm_event":
                    batch = json.loads(dict(event["msg_data"]["values"]["entries"])["data"])
                    replies += filter(self._heard, batch)
        return replies[0]

    def _heard(self, arrival: Json) -> bool:
        if arrival["type"] == "notice":
            raise Refused(arrival["text"])
        if arrival["type"] == "state":
            self.match, self.at, self.state = arrival["match"], arrival["at"], arrival["data"]
            if self.match:
                self.shown.append((self.match, arrival["at"], self.state["table"]["position"]))
        return bool(arrival["type"] == "reply")
