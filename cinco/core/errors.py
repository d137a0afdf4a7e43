"""Errors that a page can tell in either language.

Each is a `Phrase`: a key, and the values for the blanks of its text. As in gettext, the key is
usually the English text itself, whose Spanish is in `locale/es/errors.po`. A page's handlers and
the store use the short keys of their own catalogues instead, which the browser gets as a code. A
mistake that only a programmer can make needs none of this: it is a plain ValueError.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class Phrase:
    """A text that can be translated later: its key, and the values for its blanks.

    A value may itself be a Phrase. `str` gives the English, with whole numbers grouped by commas.
    """

    def __init__(self, key: object = "", /, **values: object) -> None:
        self.key = str(key)
        self.values = values

    def __str__(self) -> str:
        if not self.values:
            return self.key
        blanks = {}
        for name, value in self.values.items():
            blanks[name] = f"{value:,}" if type(value) is int else value
        return self.key.format(**blanks)


class InputError(Phrase, ValueError):
    """Something that a person gave us is wrong, and the message says how."""

    def __init__(self, key: object = "", /, **values: object) -> None:
        Phrase.__init__(self, key, **values)
        ValueError.__init__(self, str(self))


class NewerFormat(InputError):
    """A file or a record cannot be read, because a later version of the program wrote it."""


@contextmanager
def at(place: str, /, **values: object) -> Iterator[None]:
    """Turn any ValueError in the block into an InputError whose message starts with `place`.

    `place` is the key of a Phrase, such as "line {number}", and `values` fill its blanks.
    """
    try:
        yield
    except ValueError as error:
        raise error_at(Phrase(place, **values), error) from error


def error_at(place: Phrase, reason: object) -> InputError:
    """Return an InputError that reads "place: reason", in which both parts can be translated."""
    return InputError("{place}: {reason}", place=place, reason=reason)
