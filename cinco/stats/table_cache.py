"""The tables in use are loaded here, and the frames worked out from them are cached."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile, load_table
from cinco.game.rules import CallRule
from cinco.stats.provenance import warn_if_of_another_cuervo

Arguments = ParamSpec("Arguments")
_FRAMES_KEPT = 64  # for each function


def load_table_for_call(family: str, call: str = CallRule.OWN_TURN) -> TableFile:
    """Load the table of a family, such as "opening", for one call rule.

    It is the user's rebuilt table if there is one, and the same object until its file changes.
    """
    call = choose_by_name("call rule", call, CallRule)
    return warn_if_of_another_cuervo(load_table(f"{family}-{call}"))


def cached_frame(
    make_frame: Callable[Concatenate[TableFile, Arguments], pd.DataFrame],
) -> Callable[Concatenate[TableFile, Arguments], pd.DataFrame]:
    """Decorate a function of a table, so that it runs once for each file and set of arguments.

    Each caller gets a copy of the frame, and is free to change it.
    """
    cached: Any = lru_cache(maxsize=_FRAMES_KEPT)(make_frame)

    @wraps(make_frame)
    def copy_from_cache(
        table: TableFile, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> pd.DataFrame:
        """Return a copy of the cached frame, making it first if need be."""
        frame: pd.DataFrame = cached(table, *args, **kwargs)
        return frame.copy()

    return copy_from_cache
