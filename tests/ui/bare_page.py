"""The least page that plays Cinco, to try the shell by itself. As a program it serves it."""

import sys
from pathlib import Path

from cinco import Action, Match
from cinco.core.errors import InputError
from cinco.ui.page import Page, handler


class Bare(Page):
    script = Path(__file__).with_suffix(".js").as_posix()
    game = "cinco"
    restore = staticmethod(Match.restore)

    def state(self):
        if self.saved is None:
            return {"open": [listed.id for listed in self.matches(finished=False)]}
        match = self.saved.game
        return {
            "turn": match.view(0).turn,
            "hand": [str(card) for card in match.view(0).hand],
            "notes": self.saved.get("notes", ""),
        }

    @handler
    def start(self, body):
        return self.start_match(Match(seed=body.get("seed"))).id

    @handler
    def resume(self, body):
        self.open_match(body.get("id"))

    @handler(move=True)
    def act(self, body):
        self.saved.game.play(Action(body.get("kind")))
        self.push("acted")
        if body.get("crash"):
            raise KeyError("a secret")

    @handler
    def write(self, body):
        self.saved.set("notes", self.saved.get("notes", "") + body["text"])
        self.refresh(everywhere=True)
        return len(self.saved.get("notes"))

    @handler
    def think(self, body):
        self.later(lambda: 2 + 3, lambda result: self.push("thought", result))

    @handler
    def refuse(self, body):
        raise InputError("shell.too_large", megabytes=7)


def bare_page():
    from cinco.ui.component import PageComponent

    return PageComponent(Bare)


if __name__ == "__main__":
    from cinco.ui.server.addresses import open_listening_sockets
    from cinco.ui.server.app import serve
    from cinco.ui.server.routes import Route

    routes = {"/": Route("tests.ui.bare_page:bare_page", "Bare")}
    serve(open_listening_sockets("127.0.0.1", int(sys.argv[-1])), routes=routes)
