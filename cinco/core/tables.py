"""Table files: named arrays, and the record of how they were made.

A table is a zip file of `.npy` arrays, so `numpy.load` opens it too, with one JSON member that
holds the format version and the provenance.
"""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from cinco.core.errors import InputError, Phrase
from cinco.core.files import write_whole
from cinco.core.folders import data_folder

FORMAT = 1
SHIPPED_FOLDER = Path(__file__).parent.parent / "data"
MAX_BYTES = 2**31  # once unpacked
_ABOUT = "about.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, RuntimeError)


class TableError(InputError):
    """A table is missing or cannot be read. The message says what to do."""


@dataclass(frozen=True, eq=False)
class TableFile:
    """`table["name"]` is an array, read-only since every reader shares it."""

    path: Path
    arrays: Mapping[str, NDArray[Any]]
    provenance: Mapping[str, Any]  # seed, rules, command, samples, and whatever its maker added

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays:
            raise _fault(self.path, Phrase("has no {name}", name=repr(name)))
        return self.arrays[name]


def tables_folder() -> Path:
    """Where the tables that a user rebuilds go. Not created here."""
    return data_folder() / "tables"


def table_path(name: str) -> Path:
    """The table that the user rebuilt if there is one, else the shipped one."""
    rebuilt = tables_folder() / f"{name}.npz"
    return rebuilt if rebuilt.is_file() else SHIPPED_FOLDER / rebuilt.name


def load_table(name: str) -> TableFile:
    """The table in use under this name; the same object until its file changes."""
    return read_table(table_path(name))


def read_table(path: Path) -> TableFile:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise _fault(path, Phrase("is missing")) from None
    return _read(path, (status.st_mtime_ns, status.st_size, status.st_ino))


def save_table(
    name: str,
    arrays: Mapping[str, ArrayLike],
    folder: Path | None = None,
    *,
    seed: int | None,
    rules: str,
    command: str,
    samples: int,
    **more: object,
) -> Path:
    """Write `name.npz` whole or not at all, by default among the user's tables.

    Equal content gives equal bytes, so keep dates and timings out of the provenance.
    """
    provenance = {"seed": seed, "rules": rules, "command": command, "samples": samples, **more}
    packed = _packed(arrays, provenance)
    path = (folder or tables_folder()) / f"{name}.npz"
    write_whole(path, packed)
    return path


def _packed(arrays: Mapping[str, ArrayLike], provenance: Mapping[str, object]) -> bytes:
    about = json.dumps({"format": FORMAT, "provenance": provenance}, sort_keys=True, indent=1)
    members = {_ABOUT: about.encode()}
    for name in sorted(arrays):
        member = io.BytesIO()
        np.save(member, np.asarray(arrays[name], order="C"), allow_pickle=False)
        members[f"{name}.npy"] = member.getvalue()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)  # dated 1980, whatever the day
            entry.create_system = 3  # and from Unix, whatever the system
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


@lru_cache(maxsize=32)
def _read(path: Path, _revision: tuple[int, ...]) -> TableFile:
    content = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:
            return _unpacked(path, archive)
    except TableError:
        raise
    except (*_DAMAGE, ValueError, OSError) as error:
        raise _fault(path, Phrase("is damaged")) from error


def _unpacked(path: Path, archive: zipfile.ZipFile) -> TableFile:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise _fault(path, Phrase("unpacks to more than 2 GiB"))
    about = json.loads(archive.read(_ABOUT))
    if about["format"] > FORMAT:
        raise TableError(
            "The table {path} has format {version}, and this Cinco reads up to {known}. "
            "Upgrade Cinco, or delete the file to use the shipped table.",
            path=path,
            version=about["format"],
            known=FORMAT,
        )
    members = [name for name in archive.namelist() if name != _ABOUT]
    arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in members}
    return TableFile(path, arrays, dict(about["provenance"]))


def _array(content: bytes) -> NDArray[Any]:
    """Unlike `numpy.load`, this allocates nothing on the word of the header."""
    stream = io.BytesIO(content)
    short = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if short else npy.read_array_header_2_0
    shape, fortran, dtype = read_header(stream)
    flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C")


def unfit(table: TableFile) -> TableError:
    return _fault(table.path, Phrase("is not laid out as this Cinco needs"))


def _fault(path: Path, fault: Phrase) -> TableError:
    remedy = Phrase("Build it again, or delete it to use the shipped table.")
    if path.parent == SHIPPED_FOLDER:
        remedy = Phrase("It ships with Cinco: install Cinco again.")
    return TableError("The table {path} {fault}. {remedy}", path=path, fault=fault, remedy=remedy)
