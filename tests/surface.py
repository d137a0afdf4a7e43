"""The public surface, a line for each name. `python -m tests.surface` writes its snapshot."""

import dataclasses
import inspect
import re
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import typer

from cinco.cli import app
from cinco.ui.server.routes import ROUTES

SNAPSHOT = Path(__file__).with_suffix(".txt")
PACKAGES = ("cinco", "cinco.cousins", "cinco.envs")
STUDIES = (
    "cinco.stats.advice",
    "cinco.stats.approximations",
    "cinco.stats.balance",
    "cinco.stats.deals",
    "cinco.stats.decisions",
    "cinco.stats.exact",
    "cinco.stats.house",
    "cinco.stats.openings",
    "cinco.stats.ranges",
    "cinco.stats.rows",
    "cinco.stats.strength",
    "cinco.cousins.stats.study",
    "cinco.ui.notebook",
    "cinco.ui.plots",
    "cinco.ui.plots.modes",
    "cinco.ui.cousins.notebook",
    "cinco.ui.cousins.plots",
)
ALSO = (  # what public functions return, and functions that stand alone in their modules
    "cinco.strategy.player:Player",
    "cinco.strategy.hints.answers:Hint",
    "cinco.strategy.hints.answers:ActionValue",
    "cinco.cousins.strategy.players:Player",
    "cinco.cousins.strategy.guide:Hint",
    "cinco.cousins.strategy.guide:Option",
    "cinco.stats.house:Comparison",
    "cinco.stats.estimates:where",
    "cinco.core.tables:load_table",
)
ONLY_RETURNED = {"Event", "Line", "Simulation", "Step", "View"}


def public_objects():
    """Return every public function, class, constant and module, by its dotted name."""
    objects = {}
    for module_name in (*PACKAGES, *STUDIES):
        module = import_module(module_name)
        for name in module.__all__:
            objects[f"{module_name}.{name}"] = getattr(module, name)
    for place in ALSO:
        objects[place.replace(":", ".")] = resolve_name(place)
    return objects


def public_members(kind):
    """Return the names of a class's own fields, properties and methods, less the `@private`."""
    assigned = re.findall(r"\bself\.(\w+)(?=(?:: .+|, self\.\w+)? = )", inspect.getsource(kind))
    names = {*vars(kind), *getattr(kind, "_fields", ()), *assigned}
    if dataclasses.is_dataclass(kind):
        names.update(field.name for field in dataclasses.fields(kind))
    return sorted(name for name in names if name[0] != "_" and not _is_private(kind, name))


def is_made_by_users(name, kind):
    """Tell whether a class's constructor is public, and not only its instances."""
    return name.rpartition(".")[0] in PACKAGES and kind.__name__ not in ONLY_RETURNED


def commands(name="cinco", command=None):
    """Yield the name and the flags of each command."""
    command = command or typer.main.get_command(app)
    yield name, [flag for p in command.params for flag in (*p.opts, *p.secondary_opts)]
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def surface():
    """Return the snapshot's lines: every signature, attribute, flag and page."""
    lines = [f"page {path}" for path in ROUTES]
    for name, value in public_objects().items():
        lines += _describe(name, value)
    for name, flags in commands():
        lines.append(name)
        lines += [f"{name} {flag}" for flag in flags]
    return sorted(lines)


def _is_private(kind, name):
    """Tell whether a member's docstring says `@private`. A field's follows its assignment."""
    member = getattr(kind, name, None)
    if inspect.isroutine(member) or isinstance(member, property | cached_property):
        return "@private" in (member.__doc__ or "")
    field_docstring = rf'^ +(?:self\.)?{name}(?::| =).*\n +"""((?s:.*?))"""'
    return any(
        "@private" in doc for doc in re.findall(field_docstring, inspect.getsource(kind), re.M)
    )


def _describe(name, value):
    if not inspect.isclass(value):
        return [name + _parameters(value)]
    if issubclass(value, Enum):
        return [f"{name}.{member.name} = {member.value!r}" for member in value]
    if issubclass(value, Exception):
        built_in = next(base for base in value.__mro__ if base.__module__ == "builtins")
        return [f"{name}, a {built_in.__name__}"]
    lines = [name + _parameters(value) if is_made_by_users(name, value) else name]
    for member in public_members(value):
        lines.append(f"{name}.{member}{_parameters(getattr(value, member, None))}")
    return lines


def _parameters(value):
    """Write a signature without annotations, which each version of Python spells its own way."""
    if not callable(value):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join([*surface(), ""]), encoding="utf-8", newline="\n")
