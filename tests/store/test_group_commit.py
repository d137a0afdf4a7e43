"""Moves that arrive together wait for the disk together, and none is shown before it is there."""

import json
import os
import queue
import secrets
import threading
from pathlib import Path

import pytest

from cinco.store import database, open_store, syncing
from cinco.ui.server.protocol import TabConnection
from tests.browsing import PATIENCE, wait_until
from tests.tabs import Tab
from tests.ui.bare_page import Bare


class Disk:
    """Stands in front of `os.fsync`, and holds each flush until the test answers it."""

    def __init__(self):
        self.asked = queue.Queue()
        self.answers = queue.Queue()

    def fsync(self, handle):
        self.asked.put((os.fstat(handle).st_ino, threading.get_ident()))
        if fault := self.answers.get(timeout=PATIENCE):
            raise fault

    def wait_to_be_asked(self):
        return self.asked.get(timeout=PATIENCE)

    def answer(self, fault=None):
        self.answers.put(fault)


@pytest.fixture
def disk(monkeypatch):
    disk = Disk()
    monkeypatch.setattr(os, "fsync", disk.fsync)
    return disk


def seated():
    """A tab at a new match, whose connection then commits in groups as a server's does."""
    tab = Tab(Bare)
    tab.send("start", seed=1)
    return grouped(tab.token, tab.match)


def grouped(token, match):
    link = TabConnection(Bare(), lambda: None, grouped=True)
    say(link, "hello", {"token": token}, match)
    link.outbox.clear()
    return link


def say(link, type, body, match=None):
    message = {"id": secrets.token_hex(10), "type": type, "body": body, "match": match}
    link.receive(json.dumps(message))


def heard(link):
    return [json.loads(text)["type"] for text in list(link.outbox)]


def wait_for_reply(link):
    wait_until(lambda: "reply" in heard(link), "the reply")


def test_nobody_is_shown_a_change_until_another_thread_has_flushed_the_log(disk):
    writer = seated()
    watcher = grouped(writer.token, writer.page.saved.id)
    say(writer, "write", {"text": "a"})
    file, thread = disk.wait_to_be_asked()
    assert file == Path(f"{open_store().database.path}-wal").stat().st_ino
    assert thread != threading.get_ident()
    say(watcher, "hello", {"token": writer.token})  # as a reload would
    assert heard(writer) == heard(watcher) == []
    disk.answer()
    wait_for_reply(watcher)
    assert heard(writer) == ["state", "reply"]
    assert heard(watcher) == ["state", "state", "reply"]


def test_a_state_and_its_reply_are_handed_over_together(disk):
    link = seated()
    waiting_at_each_wake = []
    link._wake = lambda: waiting_at_each_wake.append(heard(link))
    say(link, "write", {"text": "a"})
    disk.wait_to_be_asked()
    disk.answer()
    wait_until(lambda: waiting_at_each_wake, "the wake")
    assert waiting_at_each_wake == [["state", "reply"]]


def test_changes_that_come_during_one_flush_share_the_next(disk):
    first, *others = [seated() for _ in range(5)]
    say(first, "write", {"text": "a"})
    disk.wait_to_be_asked()
    for link in others:
        say(link, "write", {"text": "b"})
    disk.answer()
    disk.wait_to_be_asked()
    assert heard(first) == ["state", "reply"]
    assert not any(map(heard, others))  # the first flush may have missed theirs
    disk.answer()
    for link in others:
        wait_for_reply(link)
    assert disk.asked.empty()


def test_a_change_is_held_back_for_as_long_as_the_disk_fails(disk, monkeypatch, caplog):
    monkeypatch.setattr(syncing, "_RETRY_SECONDS", 0)
    link = seated()
    say(link, "write", {"text": "a"})
    disk.wait_to_be_asked()
    disk.answer(OSError("Input/output error"))
    disk.wait_to_be_asked()
    assert not heard(link) and "Input/output error" in caplog.text
    disk.answer()
    wait_for_reply(link)


def test_a_refusal_or_a_beat_asks_nothing_of_the_disk(disk):
    link = seated()
    say(link, "refuse", {})
    say(link, "beat", {"visible": True})
    assert heard(link) == ["reply", "reply"] and disk.asked.empty()


def test_flushing_starts_again_after_a_quiet_spell(monkeypatch):
    monkeypatch.setattr(syncing, "_IDLE_SECONDS", 0)
    link = seated()
    for _ in range(20):
        link.outbox.clear()
        say(link, "write", {"text": "a"})
        wait_for_reply(link)
    assert link.page.saved.get("notes") == "a" * 20


def test_without_a_log_each_commit_waits_for_the_disk_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_on_a_network", lambda path: True)
    on_a_share = database.Database(tmp_path / "shared.sqlite3")
    with on_a_share.transaction(grouped=True):
        assert on_a_share.run("PRAGMA synchronous") == [(2,)]  # FULL
    on_a_share.close()
