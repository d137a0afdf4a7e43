"""The tables in use, by family and call rule, and the frames that are worked out from them."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from cinco.core.checks import named
from cinco.core.tables import TableFile, load_table
from cinco.game.rules import CallRule

More = ParamSpec("More")


def table_of(family: str, call: str = CallRule.OWN_TURN) -> TableFile:
    return load_table(f"{family}-{named('call rule', call, CallRule)}")


def cached_frame(
    work: Callable[Concatenate[TableFile, More], pd.DataFrame],
) -> Callable[Concatenate[TableFile, More], pd.DataFrame]:
    """Work a frame out once for each table file. Each caller gets a copy, free to change it."""
    cached: Any = lru_cache(maxsize=64)(work)

    @wraps(work)
    def copied(table: TableFile, /, *args: More.args, **kwargs: More.kwargs) -> pd.DataFrame:
        frame: pd.DataFrame = cached(table, *args, **kwargs).copy()
        return frame

    return copied
