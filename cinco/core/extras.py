"""Optional packages."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError, ValueError):
    """A ValueError too, since to the command line it is a user's mistake."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports that one of the package's extras provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs {error.name}, which comes with Cinco's `{extra}` extra. "
            f'In a checkout: pip install ".[{extra}]"'
        ) from error
