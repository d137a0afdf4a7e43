"""Frames as files: CSV for a spreadsheet in the reader's language, and Parquet for programs."""

import io

import pandas as pd

from cinco.ui.plots.canvas import names
from cinco.ui.plots.words import Words

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def csv_of(frame: pd.DataFrame, words: Words) -> io.BytesIO:
    """With the mark by which spreadsheets know UTF-8; in Spanish, with `;` and decimal commas."""
    texts = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    shown = frame.assign(**{str(n): list(map(_inert, names(frame, str(n), words))) for n in texts})
    separator, decimal = ";," if words.language == "es" else ",."
    text = shown.to_csv(
        index=False,
        header=[_inert(words.column(name)) for name in frame.columns],
        sep=separator,
        decimal=decimal,
        float_format="%.8g",
        lineterminator="\r\n",
    )
    return io.BytesIO(text.encode("utf-8-sig"))


def parquet_of(frame: pd.DataFrame) -> io.BytesIO:
    """The frame as it is, with its English names."""
    return io.BytesIO(frame.to_parquet(index=False))


def _inert(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA) else text
