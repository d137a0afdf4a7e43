"""A package's names, each imported when first used, so that importing it loads nothing heavy."""

import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any


def imported(package: str, modules: Mapping[str, str], name: str) -> Any:
    """For a `__getattr__`. `modules` gives each name's module; a subpackage is its own."""
    if name not in modules:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    module = import_module(f"{package}.{modules[name]}")
    value = module if modules[name] == name else getattr(module, name)
    setattr(sys.modules[package], name, value)
    return value
