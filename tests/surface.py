"""The public surface, a line for each name. `python -m tests.surface` adds what is new."""

import dataclasses
import inspect
import re
from enum import Enum
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import typer

from cinco.cli import app
from cinco.ui.server.routes import ROUTES

PINNED = Path(__file__).with_suffix(".txt")
PACKAGES = ("cinco", "cinco.cousins", "cinco.envs")
STUDIES = (
    *(f"cinco.stats.{name}" for name in ("exact", "openings", "approximations", "deals")),
    *(
        "cinco.stats.advice",
        "cinco.stats.balance",
        "cinco.stats.house",
        "cinco.stats.rows",
        "cinco.ui.plots.modes",
        "cinco.stats.decisions",
        "cinco.stats.strength",
        "cinco.cousins.stats.study",
    ),
    *("cinco.ui.plots", "cinco.ui.notebook", "cinco.ui.cousins.plots", "cinco.ui.cousins.notebook"),
)
ALSO = (  # what public functions return, and functions that stand alone in their modules
    "cinco.strategy.player:Player",
    "cinco.strategy.hints.ranking:Hint",
    "cinco.strategy.hints.ranking:ActionValue",
    "cinco.cousins.strategy.players:Player",
    "cinco.cousins.strategy.guide:Hint",
    "cinco.cousins.strategy.guide:Option",
    "cinco.stats.house:Comparison",
    "cinco.stats.estimates:where",
    "cinco.core.tables:load_table",
)
ONLY_RETURNED = {"Event", "Simulation", "Step", "View"}
FOR_THE_STORE = {"choice_seed", "from_deal", "header", "journal", "restore", "summary"}


def surface():
    named = {
        f"{module}.{name}": getattr(import_module(module), name)
        for module in (*PACKAGES, *STUDIES)
        for name in import_module(module).__all__
    }
    named |= {place.replace(":", "."): resolve_name(place) for place in ALSO}
    lines = [line for name, value in named.items() for line in _described(name, value)]
    lines += [f"{name} {flag}".strip() for name, flags in commands() for flag in ("", *flags)]
    return sorted([*lines, *(f"page {path}" for path in ROUTES)])


def still_holds(pinned, now):
    """A signature also holds if it has only gained parameters with defaults, at its end."""
    if pinned in now or not pinned.endswith(")"):
        return pinned in now
    start = pinned[:-1]
    added = (
        line[len(start) : -1].strip(", ")
        for line in now
        if line.startswith((f"{start}, ", *[start] * start.endswith("(")))
    )
    return any(all("=" in part or part == "*" for part in more.split(", ")) for more in added)


def commands(name="cinco", command=None):
    command = command or typer.main.get_command(app)
    yield name, [flag for p in command.params for flag in (*p.opts, *p.secondary_opts)]
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def _described(name, value):
    if not inspect.isclass(value):
        return [name + (_parameters(value) if callable(value) else "")]
    if issubclass(value, Enum):
        return [f"{name}.{member.name} = {member.value!r}" for member in value]
    if issubclass(value, Exception):
        built_in = next(base for base in value.__mro__ if base.__module__ == "builtins")
        return [f"{name}, a {built_in.__name__}"]
    members = _members(value) - (FOR_THE_STORE if name == "cinco.Match" else set())
    lines = [f"{name}.{m}{_parameters(getattr(value, m, None))}" for m in members if m[0] != "_"]
    made_by_users = name.rpartition(".")[0] in PACKAGES and value.__name__ not in ONLY_RETURNED
    return [name + _parameters(value) * made_by_users, *lines]


def _members(kind):
    assigned = re.findall(r"\bself\.(\w+)(?=(?:: .+|, self\.\w+)? = )", inspect.getsource(kind))
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return {
        *vars(kind),
        *getattr(kind, "_fields", ()),
        *assigned,
        *(field.name for field in fields),
    }


def _parameters(value):
    """Without annotations, which each version of Python spells its own way."""
    if not callable(value):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))


if __name__ == "__main__":
    lines = sorted({*PINNED.read_text("utf-8").splitlines(), *surface()})
    PINNED.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\n")
