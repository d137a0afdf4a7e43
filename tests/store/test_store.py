import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from cinco import Action, Match
from cinco.store import DamagedMatch, StoreError, database, matches
from cinco.store.access import access_key, key_file
from cinco.store.locking import LockFile
from tests.matches import CINCO, played, stalling
from tests.store.saving import ANA, BETO, add, ids, reopened

SAMPLE = Path(__file__).parent.parent / "samples" / "store-1.sqlite3"


def steps_taken(store, work):
    """SQLite's own count of its work, which a busy machine does not disturb."""
    steps = []
    store.database._open_connection().set_progress_handler(lambda: steps.append(1), 1)
    work()
    store.database._open_connection().set_progress_handler(None, 1)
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
        costs.append(
            steps_taken(store, lambda: store.matches.list_matches_of(owner, CINCO, False, 5))
        )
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
        store.recover(BETO, "0000-0000-0000-0000")

    store.owners.of_browser(ANA).set("ladder", 3)
    store.owners.of_browser(BETO).set("ladder", 1)
    code = store.owners.of_browser(ANA).code
    store.recover(BETO, f" {code.lower().replace('-', ' ').replace('0', 'o')}\n")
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
    store.database.run("PRAGMA user_version = 99")
    store.database.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade Cinco"):
        ids(store)
    assert path.read_bytes() == before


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
    store.database.run("UPDATE matches SET header = json_set(header, '$.version', 99)")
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


def test_a_code_that_was_joined_to_another_still_names_its_matches(store):
    anas, betos = add(store), add(store, BETO)
    old_code = store.owners.of_browser(BETO).code
    assert store.recover(BETO, store.owners.of_browser(ANA).code)
    assert not store.recover(BETO, old_code)
    assert store.recover("c" * 32, old_code)
    assert set(ids(store, "c" * 32)) == {anas.id, betos.id}


def test_a_match_imported_and_then_recovered_is_listed_once(store):
    match = played(Match(seed=1))
    own = store.matches.add(store.owners.of_browser(ANA), CINCO, match)
    beto = store.owners.of_browser(BETO)
    store.matches.add(beto, CINCO, Match.from_json(match.to_json()), imported=True)
    other = store.matches.add(beto, CINCO, played(Match(seed=2)), imported=True)
    store.recover(BETO, store.owners.of_browser(ANA).code)
    assert set(ids(store, BETO, finished=True)) == {own.id, other.id}


def test_a_deleted_match_can_be_brought_back_until_it_is_erased(store, monkeypatch):
    first, second = add(store).id, add(store).id
    ana = store.owners.of_browser(ANA)
    with pytest.raises(StoreError, match="no such match"):
        store.matches.delete(store.owners.of_browser(BETO), first)
    store.matches.delete(ana, first)
    assert ids(store) == [second]
    store.matches.undelete(ana, first)
    assert reopened(store, first).game.journal == Match(seed=1).journal

    store.matches.delete(ana, first)
    monkeypatch.setattr(matches, "UNDO_SECONDS", -1)
    store.matches.delete(ana, second)
    assert store.database.run("SELECT * FROM journal") == []


def test_a_match_in_memory_follows_another_servers_moves(store):
    here = add(store)
    there = reopened(store, here.id)
    there.game.play(Action("draw"))
    there.save()
    opened = store.matches.open(store.owners.of_browser(ANA), CINCO, here.id)
    assert opened.game.journal == there.game.journal


def test_a_commit_waits_for_the_disk(store):
    with store.database.transaction(durable=False):
        assert store.database.run("PRAGMA synchronous") == [(1,)]
    assert store.database.run("PRAGMA synchronous") == [(2,)]  # FULL


@pytest.mark.parametrize(("system", "journal"), [("ext4", "wal"), ("nfs4", "delete")])
def test_a_network_home_gets_no_write_ahead_log(store, path, monkeypatch, system, journal):
    mounts = [("/", "ext4"), (str(path.parent), system)]
    mounts = [SimpleNamespace(mountpoint=at, fstype=kind, opts="rw") for at, kind in mounts]
    monkeypatch.setattr(database.psutil, "disk_partitions", lambda all: mounts)
    assert store.database.run("PRAGMA journal_mode") == [(journal,)]


def test_a_question_is_asked_again_after_any_write_or_rollback(store):
    saved = add(store)
    elsewhere = reopened(store, saved.id)
    with pytest.raises(ZeroDivisionError), store.database.transaction():
        assert saved.get("notes") is None
        assert steps_taken(store, lambda: saved.get("notes")) == 0
        saved.set("notes", "undone")
        assert saved.get("notes") == "undone"
        divmod(1, 0)
    assert saved.get("notes") is None
    elsewhere.set("notes", "kept")
    assert saved.get("notes") == "kept"


def test_the_lock_file_has_one_holder_at_a_time(tmp_path):
    first, second = (LockFile(tmp_path / "new" / "lock") for _ in range(2))
    first.acquire(seconds=0)
    with pytest.raises(TimeoutError):
        second.acquire(seconds=0.01)
    first.release()
    second.acquire(seconds=0)
    second.release()
