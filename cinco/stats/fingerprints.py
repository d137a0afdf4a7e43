"""A user's player is digested here, so that a run can tell when it has been changed.

The digest follows all that the player can reach: the globals that its code names, its closure,
defaults and attributes, the files that it names, and the same for each helper, class and module of
the user's own. A library's functions and classes count by name alone.

A function's code is as Python compiled it, so comments and line numbers do not count.
"""

import dis
import hashlib
import importlib
import importlib.util
import inspect
import os
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from cinco.strategy.arena.custom import is_users_file
from cinco.strategy.player import Player

_DIGITS = 16
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
# An unseeded generator differs in every process, and any other after every move.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_LONGEST_PATH = 255  # characters
_WRITING = frozenset({"w", "a", "wb", "ab", "w+", "a+", "write", "write_text", "write_bytes"})
# Python keeps these on a class for its own use, and fills some in only as the program runs.
_BOOKKEEPING = frozenset(
    {"_abc_impl", "_value2member_map_", "__slotnames__", "__firstlineno__", "__module__", "__doc__"}
)


class Fingerprint(NamedTuple):
    """Two digests of a player, in hex digits."""

    code: str  # of its functions alone, which stay the same as it plays
    whole: str  # of its data too


def fingerprint_of(player: object) -> Fingerprint:
    """Digest a user's player. The same player gives the same digests in any process."""
    walk = _Walk(player)
    whole = walk.digest(player)
    code = hashlib.sha256("".join(sorted(walk.codes)).encode()).hexdigest()
    return Fingerprint(code[:_DIGITS], whole[:_DIGITS])


class _Reader(NamedTuple):
    """What is known of the function through which a value was reached."""

    names: tuple[str, ...] | None = None  # the globals and attributes that it uses
    folder: Path = Path()  # of its source
    writes: bool = False  # if so, a file that it names may be its own log


class _Walk:
    """This goes through everything that one player can reach."""

    def __init__(self, player: object) -> None:
        self.codes: set[str] = set()
        # A player that was installed as a package is still the user's own code.
        package = str(getattr(player, "__module__", "")).partition(".")[0]
        self._own_packages = {package} - {"cinco", "functools", "builtins"}
        self._places: dict[tuple[int, object], int] = {}
        self._kept: list[object] = []  # so that no id is used twice

    def digest(self, root: object) -> str:
        """Digest a value and its parts, depth first, with a stack since data may be deep."""
        digest = hashlib.sha256()
        waiting: list[tuple[Any, _Reader]] = [(root, _Reader())]
        while waiting:
            value, reader = waiting.pop()
            if type(value) in _PLAIN:
                digest.update(_describe_plain(value, reader))
                continue
            if not isinstance(value, tuple | frozenset):  # Python shares equal ones as it likes
                key = (id(value), reader.names if isinstance(value, ModuleType) else None)
                if key in self._places:
                    digest.update(f"@{self._places[key]};".encode())
                    continue
                self._places[key] = len(self._places)
                self._kept.append(value)
            if isinstance(value, FunctionType):
                reader = _reader_of(value.__code__)
            parts = self._parts_of(value, reader)
            digest.update(f"{type(value).__name__}({len(parts)})".encode())
            waiting += [(part, reader) for part in parts]
        return digest.hexdigest()

    def _parts_of(self, value: Any, reader: _Reader) -> list[Any]:
        """List the values that make up one that is not a plain number or text."""
        if type(value) in (tuple, list):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if isinstance(value, set | frozenset):  # whose order varies from one process to the next
            return sorted(_Walk(None).digest(member) for member in value)
        if isinstance(value, PurePath):
            return [os.fspath(value)]
        if isinstance(value, _GENERATORS):
            return []
        if type(value) is Player:
            return [value.name]
        if isinstance(value, FunctionType):
            return self._parts_of_function(value)
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, ModuleType):
            return self._parts_of_module(value, reader)
        if isinstance(value, type):
            return self._parts_of_class(value)
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, cached_property):
            return [value.func]
        return _parts_of_object(value)

    def _parts_of_function(self, function: FunctionType) -> list[Any]:
        code = function.__code__
        if not self._is_own(function.__module__, code.co_filename):
            return [function.__qualname__, vars(function).get("__wrapped__")]
        description = _describe_code(code)
        self.codes.add(description)
        parts: list[Any] = [
            description,
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
        ]
        parts += _texts_in(code)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # the cell is empty
                parts.append(cell.cell_contents)
        for instruction in _instructions_in(code):
            name = instruction.argval
            if instruction.opname == "IMPORT_NAME":
                parts.append(_import_if_users(name))
            elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name != "__file__":
                parts.append(function.__globals__.get(name))
        return parts

    def _parts_of_module(self, module: ModuleType, reader: _Reader) -> list[Any]:
        contents = vars(module)
        places = (
            [contents["__file__"]] if contents.get("__file__") else contents.get("__path__", ())
        )
        if not any(self._is_own(module.__name__, place) for place in places):
            return [module.__name__]
        names = contents if reader.names is None else reader.names
        return [contents[name] for name in names if name in contents and name[:2] != "__"]

    def _parts_of_class(self, kind: type) -> list[Any]:
        if not self._is_own(kind.__module__, _file_of(kind)):
            return [kind.__qualname__]
        members = [item for item in vars(kind).items() if item[0] not in _BOOKKEEPING]
        return [*kind.__bases__, *sorted(members, key=lambda item: item[0])]

    def _is_own(self, module: str | None, file: str) -> bool:
        package = str(module).partition(".")[0]
        if package in self._own_packages:
            return True
        return package != "cinco" and is_users_file(file)


def _file_of(kind: type) -> str:
    """Return the file of a class's module, or its name if Python has forgotten that module."""
    module = sys.modules.get(kind.__module__)
    if module is None or kind.__module__ == "__main__":
        return kind.__module__
    return getattr(module, "__file__", None) or os.__file__  # a built-in module has none


def _parts_of_object(value: Any) -> list[Any]:
    """List an object's class and its state, or what it wraps if it is a decorated function."""
    kind = type(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, value.tobytes()]
    if hasattr(kind, "__dlpack__") and hasattr(kind, "tolist"):  # another library's tensor
        return [value.tolist()]
    for name in ("py_func", "__wrapped__"):  # as numba and functools keep a function
        wrapped = inspect.getattr_static(value, name, None)
        if wrapped is not None:
            return [kind, getattr(value, name)]
    if kind is MappingProxyType:
        return [dict(value)]
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # a lock, an open file or the like
        return [kind, getattr(value, "__dict__", None)]
    if isinstance(recipe, str):
        return [recipe]
    state = [list(part) if isinstance(part, Iterator) else part for part in recipe[1:]]
    return [kind, *state]


def _describe_plain(value: Any, reader: _Reader) -> bytes:
    """Describe a number or a text, with the contents of any file that the text names."""
    if isinstance(value, bytes):
        return hashlib.sha256(value).digest()
    description = f"{value:x};" if type(value) is int else f"{value!r};"
    is_like_a_path = isinstance(value, str) and "." in value and len(value) <= _LONGEST_PATH
    if is_like_a_path and not reader.writes:
        for path in (Path(value), reader.folder / value):
            with suppress(OSError):
                if path.is_file():
                    description += _digest_file(path)
                    break
    return description.encode(errors="backslashreplace")


def _digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _reader_of(code: CodeType) -> _Reader:
    names = tuple(name for each in _nested(code) for name in each.co_names)
    writes = not _WRITING.isdisjoint([*names, *_texts_in(code)])
    return _Reader(names, Path(code.co_filename).parent, writes)


def _import_if_users(name: str) -> ModuleType | None:
    """Return a module that a function imports as it runs, if it is the user's own."""
    with suppress(Exception):  # the player will meet the same error
        spec = importlib.util.find_spec(name)
        if spec and spec.has_location and is_users_file(str(spec.origin)):
            return importlib.import_module(name)
    return None


def _nested(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of each function and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    for each in _nested(code):
        yield from dis.get_instructions(each)


def _texts_in(code: CodeType) -> list[str]:
    return [text for each in _nested(code) for text in each.co_consts if isinstance(text, str)]


def _describe_code(code: Any) -> str:
    """Describe a code object, or one of its constants, in the same way in every process."""
    if isinstance(code, CodeType):
        constants = "".join(map(_describe_code, code.co_consts))
        return code.co_code.hex() + str(code.co_names) + constants
    if isinstance(code, frozenset):
        return repr(sorted(map(repr, code)))
    return repr(code)
