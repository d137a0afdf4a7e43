"""Two people's tabs at one match, without a browser."""

from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.serialise import serialise_action
from tests.tabs import Tab

HERE = "http://tavern.test:5055/"


def invited(host, name="Ana", hints=False, **setup):
    return host.send("invite", here=HERE, setup=setup, name=name, hints=hints)["value"]["token"]


def pair(page=LobbyPage, **setup):
    host = Tab(page)
    token = invited(host, **(setup or {"mode": "traditional"}))
    guest = Tab(page, query={"invite": token})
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
