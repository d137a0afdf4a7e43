"""A page's tab without a browser: the same messages, straight to its connection."""

import gzip
import json
import secrets
import time
from base64 import b64encode

from cinco.ui.server.limits import TokenBucket
from cinco.ui.server.protocol import BURST, MESSAGES_A_SECOND, TabConnection


class Tab:
    def __init__(self, page, token=None, match=None, language="en", query=None, address=""):
        self.page = page() if callable(page) else page
        self.token, self.language = token or secrets.token_hex(16), language
        self.match, self.at, self._state = match, None, None
        self.received = []
        self.link = TabConnection(self.page, lambda: None, address)
        self.greeting = self.send("hello", token=self.token, query=query or {})

    @property
    def state(self):
        self._read()
        return self._state

    def pushes(self, name):
        self._read()
        return [m["data"] for m in self.received if m["type"] == "push" and m["name"] == name]

    def message(self, type, /, **body):
        self._read()
        place = {"match": self.match, "at": self.at, "language": self.language}
        return {"id": secrets.token_hex(10), "type": type, "body": body, **place}

    def send(self, type, /, **body):
        """The reply: it has a `value`, or the `code` and `text` of a refusal."""
        return self.deliver(self.message(type, **body))

    def upload(self, content):
        return self.send("upload", gzip=b64encode(gzip.compress(content)).decode())

    def deliver(self, message):
        while True:
            self.link.receive(message if isinstance(message, str) else json.dumps(message))
            self._read()
            reply = next(m for m in reversed(self.received) if m["type"] == "reply")
            if "retry" not in reply:
                return reply
            if reply["warm"]:
                # A test need not keep to a person's pace.
                self.link.allowance = TokenBucket(BURST, MESSAGES_A_SECOND)
            time.sleep(0.002 if reply["warm"] else 0.02)

    def _read(self):
        while self.link.outbox:
            self.received.append(arrival := json.loads(self.link.outbox.popleft()))
            if arrival["type"] == "state":
                self.match, self.at, self._state = arrival["match"], arrival["at"], arrival["data"]
