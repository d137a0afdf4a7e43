"""Two people's tabs at one match, or those of a class, without a browser."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.serialise import serialise_action
from cinco.ui.classroom.page import ClassPage
from tests.tabs import Tab

HERE = "http://tavern.test:5055/"


def invited(host, name="Ana", hints=False, **setup):
    return host.send("invite", here=HERE, setup=setup, name=name, hints=hints)["value"]["token"]


def seated(page, token, name="", **tab):
    """A new tab that has opened an invitation and taken its seat."""
    guest = Tab(page, query={"invite": token}, **tab)
    guest.send("sit", token=token, terms=guest.state["offer"]["terms"], name=name)
    return guest


def pair(page=LobbyPage, **setup):
    host = Tab(page)
    token = invited(host, **(setup or {"mode": "traditional"}))
    guest = seated(page, token)
    assert host.send("await_guest", token=token)["value"] == {"pending": False}
    return host, guest


def step(tabs, choices):
    """The next message that a match of Cinco needs, from the seat that it needs it of."""
    match = tabs[0].page.saved.game
    if match.to_move is None:
        return [tab.send("next") for tab in tabs][-1]
    calls = [action for action in match.legal_actions if action.kind == "call"]
    action = choices.choice(calls or match.legal_actions)
    return tabs[match.to_move].send("play", **serialise_action(action))


def class_of(names):
    teacher = Tab(ClassPage)
    teacher.send("create", name="5.º B")
    code = teacher.state["class"]["code"]
    pupils = [Tab(ClassPage, query={"code": code}) for _ in names]
    for pupil, name in zip(pupils, names, strict=True):
        assert pupil.state["asked"]["name"] == "5.º B"
        assert "code" not in pupil.send(
            "join", code=f" {code.lower().replace('-', ' ')}", name=name
        )
    return teacher, code, pupils


def rows(teacher):
    teacher.send("look")
    return {row["name"]: row for row in teacher.state["pupils"]}
