"""CSV is written here in the dialect that a spreadsheet in the reader's language opens."""

import csv
import io
import math
from collections.abc import Iterable

from cinco.core.documents import escape_formula

_BYTE_ORDER_MARK = "\ufeff"  # by which spreadsheets know UTF-8
_SIGNIFICANT_DIGITS = 8


def spreadsheet_csv(rows: Iterable[Iterable[object]], language: str) -> str:
    """Write rows, headings first, as CSV text that is to be saved in UTF-8.

    In Spanish, cells are separated by `;` and decimals by a comma. None and NaN are left empty,
    True and False are 1 and 0, and a text that looks like a formula gets an apostrophe before it.
    """
    separator = ";" if language == "es" else ","
    decimal_mark = "," if language == "es" else "."
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator)
    for row in rows:
        writer.writerow([_write_cell(value, decimal_mark) for value in row])
    return _BYTE_ORDER_MARK + output.getvalue()


def _write_cell(value: object, decimal_mark: str) -> str:
    if value is None:
        return ""
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return f"{value:.{_SIGNIFICANT_DIGITS}g}".replace(".", decimal_mark)
    return escape_formula(str(value))
