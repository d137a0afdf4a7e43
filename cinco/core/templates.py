"""Jinja templates of the package. Whatever is put in them is escaped."""

from functools import cache
from typing import Any


@cache
def template(path: str) -> Any:
    """Load a Jinja template by its path inside the package.

    It escapes the values that it is given, and raises an error for one that is missing.
    """
    # Imported here, since only pages and notebooks need it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cinco", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(path)
