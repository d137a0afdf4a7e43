import csv
import errno
import json
import os
import sys
from pathlib import Path

import pytest

from cinco import Match, cousins
from cinco.cli import main
from cinco.coach.progress import Progress
from cinco.cousins import Rules
from cinco.cousins.strategy.match import Match as War
from cinco.store import open_store
from cinco.ui.cousins.page import CousinsPage
from tests.matches import CINCO

SAMPLE = Path(__file__).parent.parent / "samples" / "match-1.json"


@pytest.fixture
def matches(monkeypatch, capsys):
    def call(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["cinco", "matches", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        out, err = capsys.readouterr()
        assert end.value.code == status, err
        return err if status else out

    return call


def saved_for(token):
    store = open_store()
    owner = store.owners.of_browser(token)
    return owner, store.matches.add(owner, CINCO, Match(seed=1))


def test_a_record_goes_in_is_listed_and_comes_out_the_same(matches, tmp_path):
    assert "No matches are saved" in matches()
    heading, line = matches("import", SAMPLE).splitlines()
    assert heading.split()[-1] in matches() and line in matches("list")
    assert "finished" in line and "of 15" in line
    id = line.split()[0]
    assert matches("export", id[:5].upper()) == SAMPLE.read_text(encoding="utf-8")
    matches("export", "--output", tmp_path / "all")
    assert (tmp_path / "all" / f"cinco-{id}.json").read_text("utf-8") == SAMPLE.read_text("utf-8")


def test_an_import_is_whole_or_nothing_and_needs_a_player(matches, tmp_path):
    (ana, _), _ = saved_for("a"), saved_for("b")
    assert "--code" in matches("import", SAMPLE, status=2)
    (bad := tmp_path / "bad.json").write_text("{")
    before = matches()
    assert "bad.json: The record is not" in matches(
        "import", SAMPLE, bad, "--code", ana.code, status=2
    )
    assert matches() == before
    matches("import", SAMPLE, "--code", ana.code.lower())
    assert matches("list", "--code", ana.code).count("finished") == 2


def test_an_export_overwrites_nothing_and_survives_a_damaged_save(matches, tmp_path):
    good, bad = (saved_for("a")[1].id for _ in range(2))
    (mine := tmp_path / "mine.json").write_text("mine")
    assert "already exists" in matches("export", good, "-o", mine, status=2)
    assert mine.read_text() == "mine"
    assert "No matches have an id" in matches("export", "zz", status=2)
    open_store().database.run("UPDATE journal SET entry = '' WHERE id = ?", bad)
    assert f"match {bad} is damaged" in matches("export", "-o", tmp_path, status=2)
    assert '"deals": []' in (tmp_path / f"cinco-{good}.json").read_text()


def test_a_cousins_war_is_exported_only_once_it_is_over(matches, tmp_path):
    store, record = open_store(), SAMPLE.with_name("cousins-record-1.json")
    playing = War.start(Rules(), "york", "greedy")
    id = store.matches.add(store.owners.of_browser("a"), CousinsPage.game_type(), playing).id
    matches("import", record, "--game", "cousins")
    assert "would show the rival's hand" in matches("export", id, status=2)
    assert f"Left out {id}" in matches("export", "-o", tmp_path)
    (written,) = tmp_path.iterdir()
    assert War.from_json(written.read_bytes()).journal == War.from_json(record.read_bytes()).journal


def test_an_unfinished_cousins_war_is_imported_once_and_can_be_played_on(matches, tmp_path):
    game = cousins.Game(seed=7)
    for _ in range(9):
        game.play(game.view(game.to_move).legal_actions[0])
    record = tmp_path / "war.json"
    record.write_text(cousins.dumps(game))
    assert "unfinished" in matches("import", record, "--game", "cousins")
    assert "here already" in matches("import", record, "--game", "cousins")
    store = open_store()
    (listed,) = json.loads(matches("list", "--json"))
    (owner,) = store.owners.with_matches()
    saved = store.matches.open(owner, CousinsPage.game_type(), listed["id"])
    assert saved.game.view() == game.view("york")


def test_the_list_comes_as_json_and_as_csv(matches):
    matches("import", SAMPLE)
    matches("import", SAMPLE.with_name("cousins-record-1.json"), "--game", "cousins")
    cinco, war = json.loads(matches("list", "--json"))
    match = Match.from_json(SAMPLE.read_bytes())
    assert (cinco["points"], cinco["rival_points"]) == tuple(match.score)
    assert (cinco["won"], war["game"]) == (match.winner == 0, "cousins")
    row = next(csv.DictReader(matches("list", "--csv").splitlines()))
    assert row == {key: "" if value is None else str(value) for key, value in cinco.items()}
    assert "not both" in matches("list", "--csv", "--json", status=2)


def test_the_other_games_record_names_the_flag(matches):
    record = SAMPLE.with_name("cousins-record-1.json")
    assert "--game cousins" in matches("import", record, status=2)


def test_an_output_that_ends_in_a_slash_is_a_folder(matches, tmp_path):
    id = saved_for("a")[1].id
    matches("export", id, "-o", f"{tmp_path}/new/")
    assert (tmp_path / "new" / f"cinco-{id}.json").is_file()


def test_a_failed_export_leaves_no_file(matches, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    id = saved_for("a")[1].id
    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in matches("export", id, "-o", tmp_path / "match.json", status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_backup_brings_the_matches_back(matches, tmp_path):
    saved_for("a")
    before = matches()
    matches("backup", tmp_path / "backup")
    assert "already exists" in matches("backup", tmp_path / "backup", status=2)
    saved_for("b")
    assert "are kept in" in matches("restore", tmp_path / "backup")
    assert matches() == before


def test_progress_is_exported_and_imported_with_the_matches(matches, tmp_path):
    owner, _ = saved_for("a")
    Progress(owner).attempt("a puzzle", "easy", "first_try", 5)
    matches("export", "-o", tmp_path / "out")
    other = open_store().owners.of_browser("b")
    matches("import", *(tmp_path / "out").iterdir(), "--code", other.code)
    assert Progress(other).records() == Progress(owner).records() != {}
    assert len(open_store().matches.list_matches_of(other, CINCO, False)) == 1
