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
_UNIX = 3  # the zip format's number for that system
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, RuntimeError)


class TableError(InputError):
    """A table is missing or cannot be read. The message says what to do."""


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table file, read into memory. `table["name"]` is one of its arrays, or raises TableError.

    Attributes:
        path: The file that it was read from.
        arrays: Its arrays by name. They are read-only, since every reader shares them.
        provenance: How it was made: the seed, rules, command and samples, and whatever else its
            maker added.
    """

    path: Path
    arrays: Mapping[str, NDArray[Any]]
    provenance: Mapping[str, Any]

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays:
            raise _fault(self.path, Phrase("has no {name}", name=repr(name)))
        return self.arrays[name]


def tables_folder() -> Path:
    """Return the folder for the tables that a user rebuilds. It may not exist yet."""
    return data_folder() / "tables"


def table_path(name: str) -> Path:
    """Return the path of the user's rebuilt table of this name if any, else of the shipped one."""
    rebuilt = tables_folder() / f"{name}.npz"
    return rebuilt if rebuilt.is_file() else SHIPPED_FOLDER / rebuilt.name


def load_table(name: str) -> TableFile:
    """Read the table with this name: the user's rebuilt one if there is one, else the shipped one.

    Args:
        name: The name of the table's file, without `.npz`.

    Returns:
        The table's read-only arrays and its provenance. Tables are cached, so it is normally the
        same object until its file changes.

    Raises:
        TableError: If the file is missing, damaged, too large or of a newer format.

    Example:
        >>> from cinco.core.tables import load_table
        >>> table = load_table("opening-own_turn")
        >>> table.path.name
        'opening-own_turn.npz'
        >>> {"seed", "rules", "command", "samples"} <= set(table.provenance)
        True
    """
    return read_table(table_path(name))


def read_table(path: Path) -> TableFile:
    """Read the table file at `path`, from a cache if it is unchanged, or raise TableError."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise _fault(path, Phrase("is missing")) from None
    revision = (status.st_mtime_ns, status.st_size, status.st_ino)
    return _read(path, revision)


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
    """Write arrays as the table `name.npz`, whole or not at all, and return its path.

    It goes in `folder`, or by default among the user's tables. The keyword arguments are its
    provenance. Equal content gives equal bytes, so keep dates and timings out of them.
    """
    provenance = {"seed": seed, "rules": rules, "command": command, "samples": samples, **more}
    packed = _pack(arrays, provenance)
    path = (folder or tables_folder()) / f"{name}.npz"
    write_whole(path, packed)
    return path


def _pack(arrays: Mapping[str, ArrayLike], provenance: Mapping[str, object]) -> bytes:
    """Return the bytes of a table file, which are the same on any day and any system."""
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
            entry.create_system = _UNIX  # and from Unix, whatever the system
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


@lru_cache(maxsize=32)
def _read(path: Path, _revision: tuple[int, ...]) -> TableFile:
    """Read a table file. `_revision` is there only to make the cache miss when the file changes."""
    content = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:
            return _unpack(path, archive)
    except TableError:
        raise
    except (*_DAMAGE, ValueError, OSError) as error:
        raise _fault(path, Phrase("is damaged")) from error


def _unpack(path: Path, archive: zipfile.ZipFile) -> TableFile:
    """Read a table from its open archive, after checking its size and its format."""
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
    arrays = {name.removesuffix(".npy"): _read_array(archive.read(name)) for name in members}
    return TableFile(path, arrays, dict(about["provenance"]))


def _read_array(content: bytes) -> NDArray[Any]:
    """Return a read-only array over the bytes of a `.npy` file.

    Unlike `numpy.load`, this allocates nothing, so a header that claims a huge shape does no harm.
    """
    stream = io.BytesIO(content)
    version = npy.read_magic(stream)
    read_header = npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0
    shape, fortran, dtype = read_header(stream)
    flat = np.frombuffer(content, dtype, count=math.prod(shape), offset=stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C")


def unfit_table_error(table: TableFile) -> TableError:
    """Return the error to raise for a table whose arrays are not what its reader expects."""
    return _fault(table.path, Phrase("is not laid out as this Cinco needs"))


def _fault(path: Path, fault: Phrase) -> TableError:
    """Return a TableError that says what is wrong with a file, and what to do about it."""
    remedy = Phrase("Build it again, or delete it to use the shipped table.")
    if path.parent == SHIPPED_FOLDER:
        remedy = Phrase("It ships with Cinco: install Cinco again.")
    return TableError("The table {path} {fault}. {remedy}", path=path, fault=fault, remedy=remedy)
