"""Progress that is joined in any order, and any number of times, gives the same history."""

import random

import pytest

from cinco.coach import attempts
from cinco.coach.progress import Progress, Tally, rating, read_progress
from cinco.store import open_store

DEVICES = 3
STEPS = 40
PUZZLES = {"a": "easy", "b": "hard", "own": None}


def practise(progress, chance):
    """Make one attempt or one review. Times are few, so that those of two devices often tie."""
    if chance.random() < 0.8:
        puzzle = chance.choice(list(PUZZLES))
        result = chance.choice(["first_try", "missed", "failed"])
        progress.attempt(puzzle, PUZZLES[puzzle], result, chance.randrange(6) * 40_000)
    else:
        mistakes = [(0, chance.randrange(3), "bait", 0.5)]
        tally = Tally(when=chance.randrange(5), decisions=9, mistakes=mistakes)
        progress.note(chance.choice("mn"), tally)


def file_of(progress):
    return read_progress(progress.to_json().encode())


def used_devices(chance):
    """Return the files that some devices wrote, at all stages of practising and of joining."""
    devices = [Progress(open_store().owners.new()) for _ in range(DEVICES)]
    files = []
    for _ in range(STEPS):
        progress = chance.choice(devices)
        if files and chance.random() < 0.15:
            progress.join(chance.choice(files))
        else:
            practise(progress, chance)
        files.append(file_of(progress))
    return chance.sample(files, 4) + [file_of(progress) for progress in devices], files


def history_of(progress):
    records = progress.records()
    standing = {key: (record.outcome, record.due) for key, record in records.items()}
    return records, progress.tallies(), standing, rating(records.values())


def joined_by_file(files):
    progress = Progress(open_store().owners.new())
    for file in files:
        progress.join(file)
    return progress


def joined_by_code(files, chance):
    """Put each file in a browser of its own, and enter codes at random until all are one owner."""
    store = open_store()
    tokens = [f"{chance.getrandbits(128):032x}" for _ in files]
    for token, file in zip(tokens, files, strict=True):
        Progress(store.owners.of_browser(token)).join(file)
    while len({store.owners.of_browser(token).id for token in tokens}) > 1:
        typist, other = chance.sample(tokens, 2)
        store.recover(typist, store.owners.of_browser(other).code)
    return Progress(store.owners.of_browser(tokens[0]))


@pytest.mark.parametrize("kept", [attempts.ATTEMPTS_KEPT, 4])
@pytest.mark.parametrize("seed", range(5))
def test_any_order_and_any_repeats_give_the_same_history(seed, kept, monkeypatch):
    monkeypatch.setattr(attempts, "ATTEMPTS_KEPT", kept)
    chance = random.Random(seed)
    files, _ = used_devices(chance)
    expected = history_of(joined_by_file(files))
    for _ in range(3):
        shuffled = files + chance.choices(files, k=3)
        chance.shuffle(shuffled)
        assert history_of(joined_by_file(shuffled)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_recovery_codes_in_any_order_give_the_history_that_files_give(seed):
    chance = random.Random(seed)
    files, _ = used_devices(chance)
    assert history_of(joined_by_code(files, chance)) == history_of(joined_by_file(files))


@pytest.mark.parametrize("seed", range(5))
def test_no_attempt_is_lost_and_an_old_file_adds_nothing(seed):
    files, every_stage = used_devices(random.Random(seed))
    progress = joined_by_file(files[-DEVICES:])
    for puzzle, record in progress.records().items():
        stages = [file.puzzles[puzzle] for file in every_stage if puzzle in file.puzzles]
        assert set(record.attempts) == {attempt for stage in stages for attempt in stage.attempts}
    assert history_of(joined_by_file(every_stage)) == history_of(progress)
