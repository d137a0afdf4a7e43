"""Jinja templates of the package. Whatever is put in them is escaped."""

from functools import cache
from typing import Any


@cache
def template(path: str) -> Any:
    """By its path inside the package."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # only pages and notebooks do

    environment = Environment(
        loader=PackageLoader("cinco", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(path)
