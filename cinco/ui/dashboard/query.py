"""What a sheet asks of `cinco.stats`: a call that can be made, and written out for a notebook."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from cinco.stats.estimates import where
from cinco.ui import plots

Draw = Callable[[pd.DataFrame, str], Any]


class Query:
    """`Query(f, 1, x=2)` stands for `f(1, x=2)`. Arguments are plain values or other queries."""

    def __init__(self, function: Callable[..., pd.DataFrame], *args: object, **kwargs: object):
        self.function, self.args, self.kwargs = function, args, kwargs

    def where(self, **wanted: object) -> "Query":
        return Query(where, self, **wanted)

    def frame(self) -> pd.DataFrame:
        args = (arg.frame() if isinstance(arg, Query) else arg for arg in self.args)
        return self.function(*args, **self.kwargs)

    def functions(self) -> list[Callable[..., Any]]:
        inner = [f for arg in self.args if isinstance(arg, Query) for f in arg.functions()]
        return [self.function, *inner]

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{_name(self.function)}({', '.join([*map(repr, self.args), *named])})"


class Cell(NamedTuple):
    """One sheet in Python: `source` gives its frame, which is drawn or else displayed."""

    title: str
    name: str
    source: Query | str
    draw: Draw | None = None


def python_of(cells: Iterable[Cell], language: str, imports: Iterable[str] = ()) -> str:
    """A notebook's cell that shows them all."""
    needed, lines = {*imports, "from cinco.ui import notebook"}, [f"notebook.start({language!r})"]
    for title, name, source, draw in cells:
        functions = source.functions() if isinstance(source, Query) else []
        needed.update(map(_import, [*functions, draw] if draw else functions))
        shown = f"notebook.plot({_name(draw)}, {name})" if draw else name
        lines += ["", f"# {title}", f"{name} = {source}", f"display({shown})"]
    return "\n".join([*sorted(needed), "", *lines])


def _path(function: Callable[..., Any]) -> list[str]:
    """Where a user finds it."""
    gathered = getattr(plots, function.__name__, None) is function
    return [*(plots.__name__ if gathered else function.__module__).split("."), function.__name__]


def _name(function: Callable[..., Any]) -> str:
    return "where" if function is where else ".".join(_path(function)[-2:])


def _import(function: Callable[..., Any]) -> str:
    *package, name = _path(function) if function is where else _path(function)[:-1]
    return f"from {'.'.join(package)} import {name}"
