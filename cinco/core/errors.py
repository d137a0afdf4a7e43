"""Errors that a page can tell in either language.

As in gettext, a message's key is its English text, with blanks in braces. The Spanish is in
`locale/es/errors.po`, and `texts.render` looks it up. A mistake that only a programmer can make
needs none of this: it is a plain ValueError.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class Phrase:
    """A key, and the values for its blanks. A value may itself be a Phrase."""

    def __init__(self, key: object = "", /, **values: object) -> None:
        self.key, self.values = str(key), values

    def __str__(self) -> str:
        if not self.values:
            return self.key
        blanks = {name: f"{v:,}" if type(v) is int else v for name, v in self.values.items()}
        return self.key.format(**blanks)


class InputError(Phrase, ValueError):
    """Something that a person gave us is wrong, and the message says how."""

    def __init__(self, key: object = "", /, **values: object) -> None:
        Phrase.__init__(self, key, **values)
        ValueError.__init__(self, str(self))


class NewerFormat(InputError):
    """A later version of the program wrote it."""


@contextmanager
def at(place: str, /, **values: object) -> Iterator[None]:
    """Puts the place before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise error_at(Phrase(place, **values), error) from error


def error_at(place: Phrase, reason: object) -> InputError:
    return InputError("{place}: {reason}", place=place, reason=reason)
