import pytest

from cinco.store import Store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saves" / "matches.sqlite3"


@pytest.fixture
def store(path):
    store = Store(path)
    yield store
    store.database.close()
