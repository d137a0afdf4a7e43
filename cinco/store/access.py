"""The key that lets other devices in. It is kept in a file, so that it outlasts restarts."""

import re
import secrets
from pathlib import Path

from cinco.core.folders import data_folder
from cinco.store.database import StoreError


def key_file() -> Path:
    return data_folder() / "access-key"


def access_key() -> str:
    """Made on first use. Deleting the file locks out every device that had the old one."""
    path = key_file()
    try:
        if not (path.exists() and path.stat().st_size):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(10) + "\n", encoding="utf-8")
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
    return secrets.compare_digest(key.encode(), offered.strip().lower().encode(errors="replace"))
