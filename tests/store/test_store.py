import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cinco import Action, Match
from cinco.store import DamagedMatch, Store, StoreError
from cinco.store.access import access_key, key_file
from tests.matches import stalling

SAMPLE = Path(__file__).parent.parent / "samples" / "store-1.sqlite3"
ANA, BETO = "a" * 32, "b" * 32


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saves" / "matches.sqlite3"


@pytest.fixture
def store(path):
    store = Store(path)
    yield store
    store.database.close()


def add(store, token=ANA):
    return store.matches.add(store.owners.of_browser(token), "cinco", Match(seed=1), Match.restore)


def reopened(store, id, token=ANA):
    """As another process would find it."""
    other = Store(store.database.path)
    return other.matches.open(other.owners.of_browser(token), "cinco", id, Match.restore)


def ids(store, token=ANA, finished=False):
    return [m.id for m in store.matches.listed(store.owners.of_browser(token), "cinco", finished)]


def steps_taken(store, work):
    """SQLite's own count of its work, which a busy machine does not disturb."""
    steps = []
    store.database._opened().set_progress_handler(lambda: steps.append(1), 1)
    work()
    store.database._opened().set_progress_handler(None, 1)
    return len(steps)


def test_a_match_resumes_with_its_values(store):
    saved = add(store)
    saved.game.act(Action("draw"))
    saved.save()
    saved.set("notes", "'); DROP TABLE matches; --")
    again = reopened(store, saved.id)
    assert (again.game.phase, again.game.view(0)) == ("acted", saved.game.view(0))
    assert (again.get("notes"), again.get("order", [])) == ("'); DROP TABLE matches; --", [])
    with pytest.raises(StoreError, match="too long"):
        saved.set("notes", "x" * 300_000)


def test_the_thousandth_turn_is_saved_as_quickly_as_the_first(store):
    saved, costs = add(store), []
    while saved.game.to_move is not None:
        saved.game.play(stalling(saved.game))
        costs.append(steps_taken(store, saved.save))
    assert len(costs) == 1000 and max(costs) <= costs[0] * 1.1
    assert reopened(store, saved.id).game.outcomes == saved.game.outcomes


def test_the_menu_costs_the_same_with_many_matches(store):
    owner, costs = store.owners.of_browser(ANA), []
    for more in (10, 500):
        for _ in range(more):
            add(store)
        costs.append(steps_taken(store, lambda: store.matches.listed(owner, "cinco", False, 5)))
    assert costs[1] <= costs[0] * 1.1


def test_two_processes_cannot_both_append(store):
    first = add(store)
    second = reopened(store, first.id)
    first.game.act(Action("draw"))
    second.game.act(Action("pass"))
    first.save()
    with pytest.raises(StoreError, match="moved on"):
        second.save()
    assert reopened(store, first.id).game.journal == first.game.journal


def test_owners_see_only_their_own_until_a_code_joins_them(store):
    anas, betos = add(store), add(store, BETO)
    assert ids(store, BETO) == [betos.id]
    with pytest.raises(StoreError, match="no such match"):
        reopened(store, anas.id, BETO)
    with pytest.raises(StoreError, match="recovery code"):
        store.owners.recover(BETO, "0000-0000-0000-0000")

    store.owners.of_browser(ANA).set("ladder", 3)
    store.owners.of_browser(BETO).set("ladder", 1)
    code = store.owners.of_browser(ANA).code
    store.owners.recover(BETO, f" {code.lower().replace('-', ' ').replace('0', 'o')}\n")
    assert set(ids(store, BETO)) == set(ids(store, ANA)) == {anas.id, betos.id}
    assert store.owners.of_browser(BETO).get("ladder") == 3


def test_the_sample_of_version_1_opens(store, path):
    path.parent.mkdir()
    shutil.copy(SAMPLE, path)
    token = "0" * 32
    (done,), (open_,) = ids(store, token, finished=True), ids(store, token)
    record = SAMPLE.with_name("match-1.json").read_text(encoding="utf-8")
    assert reopened(store, done, token).game.to_json() == record
    saved = reopened(store, open_, token)
    assert (saved.game.phase, saved.game.target, saved.get("notes")) == ("acted", 45, "Robó un 4")
    assert store.owners.of_browser(token).get("ladder") == 2


def test_a_home_that_cannot_be_written_says_what_to_do(store, path):
    path.parent.write_text("a file where the folder should be")
    with pytest.raises(StoreError, match=r"cannot write to .* set CINCO_HOME"):
        add(store)
    path.parent.unlink()
    add(store)
    store.database.run("PRAGMA query_only = ON")  # permissions do not stop a superuser
    with pytest.raises(StoreError, match="cannot write to"):
        add(store)
    assert len(ids(store)) == 1


def test_a_newer_store_is_left_untouched(store, path):
    add(store)
    store.database.run("PRAGMA user_version = 2")
    store.database.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade Cinco"):
        ids(store)
    assert path.read_bytes() == before


@pytest.mark.parametrize("kept", [0, 4096], ids=["not a database", "torn"])
def test_a_damaged_file_is_set_aside_and_never_overwritten(store, path, kept):
    for _ in range(2):
        add(store)
        store.database.close()
        damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"?")
        path.write_bytes(damaged)
        with pytest.raises(StoreError, match=r"It is kept as .*damaged"):
            ids(store)
        assert ids(store) == []
    aside = [file.read_bytes() for file in path.parent.glob("*.damaged-*.sqlite3")]
    assert len(aside) == 2 and damaged in aside


def test_another_programs_database_is_set_aside(store, path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE matches (team)")
    with pytest.raises(StoreError, match="It is kept as"):
        ids(store)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM journal WHERE number = 2",
        "UPDATE journal SET entry = '{' WHERE number = 1",
        "UPDATE journal SET entry = '7' WHERE number = 0",
        "UPDATE journal SET entry = replace(entry, 'draw', 'steal')",
        "UPDATE matches SET header = '[]'",
    ],
)
def test_a_damaged_match_is_named(store, harm):
    saved = add(store)
    saved.game.play(Action("draw"))
    saved.save()
    store.database.run(harm)
    with pytest.raises(DamagedMatch, match=saved.id):
        reopened(store, saved.id).game  # noqa: B018


def test_a_newer_match_is_not_taken_for_damaged(store):
    saved = add(store)
    store.database.run("UPDATE matches SET header = json_set(header, '$.version', 2)")
    with pytest.raises(StoreError, match="Upgrade Cinco"):
        reopened(store, saved.id).game  # noqa: B018


def test_the_access_key_lasts_until_its_file_is_deleted():
    key = access_key()
    assert access_key() == key
    key_file().write_bytes(f"\ufeff{key.upper()}\r\n".encode())
    assert access_key() == key
    key_file().write_text("short")
    with pytest.raises(ValueError, match="Delete the file"):
        access_key()
    key_file().unlink()
    assert access_key() != key
