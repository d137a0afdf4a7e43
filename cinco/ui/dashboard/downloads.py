"""Frames as files: CSV for a spreadsheet in the reader's language, and Parquet for programs."""

import io

import pandas as pd

from cinco.core.documents import inert
from cinco.ui.plots.canvas import names
from cinco.ui.plots.words import Words


def csv_of(frame: pd.DataFrame, words: Words) -> io.BytesIO:
    """With the mark by which spreadsheets know UTF-8; in Spanish, with `;` and decimal commas."""
    texts = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    shown = frame.assign(**{n: list(map(inert, names(frame, n, words))) for n in map(str, texts)})
    separator, decimal = ";," if words.language == "es" else ",."
    text = shown.to_csv(
        index=False,
        header=[inert(_heading(name, name in texts, words)) for name in frame.columns],
        sep=separator,
        decimal=decimal,
        float_format="%.8g",
        lineterminator="\r\n",
    )
    return io.BytesIO(text.encode("utf-8-sig"))


def parquet_of(frame: pd.DataFrame) -> io.BytesIO:
    """The frame as it is, with its English names."""
    return io.BytesIO(frame.to_parquet(index=False))


def _heading(name: str, textual: bool, words: Words) -> str:
    """Some names stand for two things: `call` is a rule, or the share of a move."""
    special = f"{name}.{'text' if textual else 'number'}"
    return words.column(name if words.column(special) == special else special)
