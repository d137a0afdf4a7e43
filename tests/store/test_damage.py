"""Damage to one match costs that match alone; backups are whole and can be restored."""

import sqlite3
from contextlib import closing

import pytest

from cinco import Action, Match
from cinco.store import DamagedStore, Store, StoreError
from tests.matches import CINCO, played
from tests.store.saving import ANA, add, ids, reopened

PAGE = 4096


def fill(store, count):
    """Each match's journal, by its id."""
    owner, match = store.owners.of_browser(ANA), played(Match(seed=1), 30)
    with store.database.transaction():
        return {store.matches.add(owner, CINCO, match).id: match.journal for _ in range(count)}


def zero(path, page):
    with path.open("r+b") as file:
        file.seek(page * PAGE)
        file.write(bytes(PAGE))


@pytest.mark.slow
def test_whichever_page_is_lost_the_rest_is_salvaged(store, path, tmp_path):
    journals = fill(store, 100)
    store.database.close()
    whole, losses = path.read_bytes(), []
    for page in range(1, len(whole) // PAGE, 3):
        copy = tmp_path / str(page) / path.name
        copy.parent.mkdir()
        copy.write_bytes(whole)
        zero(copy, page)
        damaged, lost = Store(copy), []
        try:
            damaged.database.check()
        except DamagedStore as damage:
            lost = damage.lost
            assert len(list(copy.parent.glob("*.damaged-*.sqlite3"))) == 1
        damaged.database.check()
        for owner in damaged.owners.with_matches():
            kept = [listed.id for listed in damaged.matches.list_matches_of(owner, CINCO, False)]
            assert sorted(kept + lost) == sorted(journals)
            assert damaged.matches.open(owner, CINCO, kept[0]).game.journal == journals[kept[0]]
        losses.append(len(lost))
        damaged.database.close()
    assert 0 < sorted(losses)[len(losses) // 2] <= 4


def test_a_server_goes_on_in_the_salvaged_file(store, path):
    fill(store, 100)
    store.database.run("PRAGMA wal_checkpoint(TRUNCATE)")
    playing = add(store)  # in the write-ahead log
    zero(path, 20)
    with pytest.raises(DamagedStore):
        Store(path).database.check()
    playing.game.play(Action("draw"))
    playing.save()
    assert reopened(store, playing.id).game.journal == playing.game.journal


@pytest.mark.parametrize(
    "summary", ["CAST(x'7bff' AS TEXT)", "'{}'", "replace(summary, '15', '1')"]
)
def test_a_bad_summary_is_written_again(store, summary):
    saved = add(store)
    store.database.run(f"UPDATE matches SET summary = {summary}")
    (listed,) = store.matches.list_matches_of(store.owners.of_browser(ANA), CINCO, False)
    assert listed.summary == saved.game.summary()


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


def test_a_backup_is_restored_under_a_running_server(store, path, tmp_path):
    saved, other = add(store), Store(path)
    before = list(saved.game.journal)
    other.database.back_up(tmp_path / "backup")
    saved.game.play(Action("draw"))
    saved.save()
    later = add(store)
    kept_as = other.database.restore(tmp_path / "backup")
    assert ids(store) == [saved.id] and saved.refresh()
    assert saved.game.journal == before
    assert set(ids(Store(kept_as))) == {saved.id, later.id}


@pytest.mark.parametrize("content", [b"", b"notes" * 999, None])
def test_what_is_no_backup_changes_nothing(store, tmp_path, content):
    id = add(store).id
    if content is not None:
        (tmp_path / "backup").write_bytes(content)
    with pytest.raises((ValueError, FileNotFoundError), match="backup"):
        store.database.restore(tmp_path / "backup")
    assert ids(store) == [id]


def test_a_store_made_from_a_dump_opens(store, path, tmp_path):
    id = add(store).id
    with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(tmp_path / "new")) as new:
        new.executescript("\n".join(old.iterdump()))
    assert ids(Store(tmp_path / "new")) == [id]
