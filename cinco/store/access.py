"""The key that lets other devices in. It is kept in a file, so that it outlasts restarts."""

import re
import secrets
from pathlib import Path

from cinco.core.folders import data_folder
from cinco.store.database import StoreError

_KEY_BYTES = 10


def key_file() -> Path:
    """Return the path of the file that holds the access key."""
    return data_folder() / "access-key"


def access_key() -> str:
    """Return the access key from its file, writing a new random one there if it has none.

    So deleting the file locks out every device that had the old key. A file that cannot be used
    raises StoreError, and one that holds no fit key raises ValueError.
    """
    path = key_file()
    try:
        if not path.exists() or path.stat().st_size == 0:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(_KEY_BYTES) + "\n", encoding="utf-8")
        key = path.read_text(encoding="utf-8-sig", errors="replace").strip().lower()
    except OSError as error:
        raise StoreError("unwritable", path=path) from error
    if not re.fullmatch(r"[a-z0-9-]{12,100}", key):
        raise ValueError(
            f"The access key in {path} must be 12 to 100 letters and digits. "
            "Delete the file to get a new one."
        )
    return key


def same_key(key: str, offered: str) -> bool:
    """Say, in constant time, whether `offered` is the key, ignoring its case and outer spaces."""
    typed = offered.strip().lower().encode(errors="replace")
    return secrets.compare_digest(key.encode(), typed)
