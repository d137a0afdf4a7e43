"""Telling the user which of the package's optional extras to install."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError, ValueError):
    """An optional package is not installed.

    It is a ValueError too, since to the command line it is a user's mistake.
    """


@contextmanager
def requiring_extra(extra: str) -> Iterator[None]:
    """Turn a missing module in the block into a MissingExtra that says how to install `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs {error.name}, which comes with Cinco's `{extra}` extra. "
            f'In a checkout: pip install ".[{extra}]"'
        ) from error
