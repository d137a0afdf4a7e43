"""Rivals whose moves owe nothing to any training."""

from cinco.ui.board.lobby import LobbyPage

# He plays his extra, and then throws his cards away until he forfeits.
HOPELESS = ("use", "choose", "refill", "discard", "pass")


def scripted(kinds):
    """Plays the first legal action of the first of these kinds that has one."""

    def choose(view):
        actions = [a for kind in kinds for a in view.legal_actions if a.kind == kind]
        return actions[-1 if view.offer else 0]  # the first would decline an offer

    return choose


class ScriptedLobby(LobbyPage):
    """Its matches are saved as any are, but the rival follows a script."""

    def __init__(self, rival):
        super().__init__()
        self._script = rival

    @property
    def session(self):
        if session := super().session:
            session.rival = self._script
        return session
