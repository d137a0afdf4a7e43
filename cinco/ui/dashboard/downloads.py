"""Frames become files here: CSV for a spreadsheet, and Parquet for programs."""

import io

import pandas as pd

from cinco.core.spreadsheets import spreadsheet_csv
from cinco.ui.plots.canvas import names
from cinco.ui.plots.words import Words


def csv_of(frame: pd.DataFrame, words: Words) -> io.BytesIO:
    """Write a frame as CSV for a spreadsheet, with its headings and texts translated."""
    headings = []
    columns = []
    for name in frame.columns:
        is_text = not pd.api.types.is_numeric_dtype(frame[name])
        headings.append(_heading(name, is_text, words))
        columns.append(names(frame, name, words) if is_text else frame[name].tolist())
    rows = zip(*columns, strict=True)
    text = spreadsheet_csv([headings, *rows], words.language)
    return io.BytesIO(text.encode())


def parquet_of(frame: pd.DataFrame) -> io.BytesIO:
    """Write a frame as Parquet just as it is, with its English names."""
    return io.BytesIO(frame.to_parquet(index=False))


def _heading(name: str, is_text: bool, words: Words) -> str:
    """Translate a column's name, by the message for its type if there is one.

    Some names stand for two things: `call` is a rule as text, and a move's share as a number.
    """
    typed_name = f"{name}.text" if is_text else f"{name}.number"
    has_message = words.column(typed_name) != typed_name
    return words.column(typed_name if has_message else name)
