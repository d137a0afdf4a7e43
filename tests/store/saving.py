"""Two players and their saved matches, for tests."""

from cinco import Match
from cinco.store import Store
from tests.matches import CINCO

ANA, BETO = "a" * 32, "b" * 32


def add(store, token=ANA):
    return store.matches.add(store.owners.of_browser(token), CINCO, Match(seed=1))


def reopened(store, id, token=ANA):
    """As another process would find it."""
    other = Store(store.database.path)
    return other.matches.open(other.owners.of_browser(token), CINCO, id)


def ids(store, token=ANA, finished=False):
    return [
        m.id for m in store.matches.list_matches_of(store.owners.of_browser(token), CINCO, finished)
    ]
