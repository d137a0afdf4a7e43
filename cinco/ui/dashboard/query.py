"""A query is a call to `cinco.stats` that can be made, and also written out for a notebook.

Since one object does both, the Python shown under a view gives exactly the frames on the page.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from cinco.stats.estimates import where
from cinco.ui import plots

Draw = Callable[[pd.DataFrame, str], Any]  # makes a Bokeh figure from a frame and a language


class Query:
    """A query is a call that gives a frame: `Query(f, 1, x=2)` stands for `f(1, x=2)`.

    Arguments are plain values, and the positional ones may be other queries. Its `repr` is the
    call as Python source, and two queries are equal if that is.
    """

    def __init__(self, function: Callable[..., pd.DataFrame], *args: object, **kwargs: object):
        self.function = function
        self.args = args
        self.kwargs = kwargs

    def where(self, **wanted: object) -> "Query":
        """Return a query for those rows of this one's frame that have these values."""
        return Query(where, self, **wanted)

    def frame(self, frame_of: Callable[["Query"], pd.DataFrame]) -> pd.DataFrame:
        """Make the call and return its frame. `frame_of` gives those of queries among its args."""
        args = [frame_of(arg) if isinstance(arg, Query) else arg for arg in self.args]
        return self.function(*args, **self.kwargs)

    def functions(self) -> list[Callable[..., Any]]:
        """List the functions that the query calls, those of inner queries included."""
        functions = [self.function]
        for arg in self.args:
            if isinstance(arg, Query):
                functions += arg.functions()
        return functions

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        arguments = [repr(arg) for arg in self.args]
        arguments += [f"{name}={value!r}" for name, value in self.kwargs.items()]
        return f"{_name_in_notebook(self.function)}({', '.join(arguments)})"


class Cell(NamedTuple):
    """A cell is one block of a view, as Python.

    Attributes:
        title: The comment above it.
        name: The variable that gets its value.
        source: The query or the expression that gives the value.
        draw: The function that plots the value, or None to display it as it is.
    """

    title: str
    name: str
    source: Query | str
    draw: Draw | None = None


def python_of(cells: Iterable[Cell], language: str, imports: Iterable[str] = ()) -> str:
    """Write code for a notebook that shows all these cells, with the imports that it needs.

    `imports` are further import lines, for cells whose source is a text.
    """
    import_lines = {*imports, "from cinco.ui import notebook"}
    lines = [f"notebook.start({language!r})"]
    for cell in cells:
        if isinstance(cell.source, Query):
            import_lines.update(map(_import_line, cell.source.functions()))
        displayed = cell.name
        if cell.draw:
            import_lines.add(_import_line(cell.draw))
            displayed = f"notebook.plot({_name_in_notebook(cell.draw)}, {cell.name})"
        lines += ["", f"# {cell.title}", f"{cell.name} = {cell.source}", f"display({displayed})"]
    return "\n".join([*sorted(import_lines), "", *lines])


def _public_module(function: Callable[..., Any]) -> str:
    """Return the module where a user finds a function: `cinco.ui.plots` gathers most plots."""
    if getattr(plots, function.__name__, None) is function:
        return plots.__name__
    return function.__module__


def _name_in_notebook(function: Callable[..., Any]) -> str:
    """Return a function's name after its module's, as in `deals.results`. `where` goes bare."""
    if function is where:
        return "where"
    _, _, module = _public_module(function).rpartition(".")
    return f"{module}.{function.__name__}"


def _import_line(function: Callable[..., Any]) -> str:
    """Return the import that `_name_in_notebook` relies on."""
    if function is where:
        return f"from {where.__module__} import where"
    package, _, module = _public_module(function).rpartition(".")
    return f"from {package} import {module}"
