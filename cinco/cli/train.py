"""`cinco train`: learn a strategy by self-play, or from a teacher."""

import math
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, ModeName

if TYPE_CHECKING:
    from cinco.game.rules import Rules
    from cinco.strategy.arena.edges import Edge
    from cinco.strategy.players.files import Strategy

_MOST_WORK = 10**7


@app.command()
def train(
    call: Call = "own_turn",
    house: HouseRules = None,
    mode: ModeName = "traditional",
    deals: Annotated[
        str | None,
        Option(
            metavar="N",
            help="To learn from: 20M, 2M in a mode, or a few minutes' worth with --rule.",
        ),
    ] = None,
    seed: FixedSeed = 1,
    start: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Go on from this strategy. A mode starts from the traditional."
        ),
    ] = None,
    teacher: Annotated[
        Path | None, Option(metavar="FILE", help="Imitate this strategy, in place of self-play.")
    ] = None,
    inputs: Annotated[
        str, Option(metavar="NAMES", help="Further groups of inputs, such as older.")
    ] = "",
    widths: Annotated[
        str, Option(metavar="N,N", help="Of the hidden layers. A wider start is pruned to them.")
    ] = "",
    work: Annotated[
        str | None,
        Option(
            metavar="N", help="Mean multiplications between hidden layers that a move may take."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="By default your own tables, which the game then uses."),
    ] = None,
) -> None:
    """Train El Cuervo and his hints. If it is stopped, the same command resumes it.

    With --rule he relearns for those house rules, and keeps his usual strategy beside.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_number
    from cinco.core.run.loop import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import Rules, change_house_rules

    rules = change_house_rules(Rules(call, mode), house or ())
    seed = seed_number(seed)
    deal_count = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    start_strategy = _read_strategy(start)
    teacher_strategy = _read_strategy(teacher)
    most_work = math.inf if work is None else count("The work", work, 1, _MOST_WORK)

    recipes = import_recipes()
    from cinco.training.tasks import Design  # JAX is known to be there by now

    design = Design(
        start=start_strategy,
        teacher=teacher_strategy,
        inputs=_parse_groups(inputs),
        widths=_parse_widths(widths),
        work=most_work,
    )
    deal_count = deal_count or recipes.default_deals(rules)
    folder = out or tables_folder()
    folder.mkdir(parents=True, exist_ok=True)  # fail now, not in an hour

    options = {
        "start": start.name if start else None,
        "teacher": teacher.name if teacher else None,
        "inputs": ",".join(design.inputs),
        "widths": ",".join(map(str, design.widths)),
        "work": most_work if work else None,
        "deals": deal_count,
    }
    provenance = {"seed": seed, "command": _command_line(rules, options, seed)}
    if rules.house_changes:
        path, gain = recipes.relearn(rules, deal_count, design, out, progress_bar, **provenance)
        _print_gain(gain)
        paths = [path]
    else:
        paths = recipes.train_cuervo(rules, deal_count, design, out, progress_bar, **provenance)
    for path in paths:
        print(f"Wrote {path}")


def _read_strategy(path: Path | None) -> "Strategy | None":
    from cinco.strategy.players.files import strategy_file, strategy_in

    return strategy_in(strategy_file(path)) if path else None


def _command_line(rules: "Rules", options: Mapping[str, object], seed: int) -> str:
    """Return the command that repeats this training, leaving out the options that are empty."""
    from cinco.game.rules import spell_changes

    words = [f"--mode {rules.mode}" if rules.has_extras else f"--call {rules.call}"]
    words += [f"--{name} {value}" for name, value in options.items() if value]
    words += [f"--rule {change}" for change in spell_changes(rules)]
    return f"cinco train {' '.join(words)} --seed {seed}"


def _print_gain(gain: "Edge") -> None:
    low, high = gain.interval
    print(
        f"He takes {gain.mean:+.3f} points a deal from his former self "
        f"(95% interval {low:+.3f} to {high:+.3f})."
    )
    if high < 0:
        print("His former play is the better under these rules, so that is what was kept.")


def import_recipes() -> ModuleType:
    """Import and return `cinco.training.recipes`, which brings in JAX.

    Raises:
        ValueError: If JAX or Optax is not installed, as on the platforms that JAX is not made for.
    """
    try:
        from cinco.training import recipes
    except ModuleNotFoundError as error:
        if error.name not in ("jax", "jaxlib", "optax"):
            raise
        raise ValueError(
            f"Training needs {error.name}, which is not installed. JAX is made for Linux on x86-64 "
            "or ARM64, Macs with Apple silicon, and Windows on x86-64: there, "
            "run `pip install jax optax`."
        ) from None
    return recipes


def _parse_groups(typed: str) -> tuple[str, ...]:
    """Return the groups of inputs in a list of names, refusing any that a player cannot see."""
    from cinco.core.checks import choose_by_name
    from cinco.strategy.features.encoding import GROUPS, HIDDEN_GROUPS

    known = [name for name in GROUPS if name not in HIDDEN_GROUPS]
    names = typed.replace(",", " ").split()
    return tuple(choose_by_name("group of inputs", name, known) for name in names)


def _parse_widths(typed: str) -> tuple[int, ...]:
    """Return the widths of hidden layers in a list of numbers, refusing any that cannot be run."""
    from cinco.core.checks import count
    from cinco.core.jit.vectors import WIDTH
    from cinco.strategy.players.network import MAX_DEPTH, MAX_WIDTH

    numbers = typed.replace(",", " ").split()
    widths = tuple(count("A width", number, WIDTH, MAX_WIDTH) for number in numbers)
    if any(width % WIDTH for width in widths) or len(widths) > MAX_DEPTH:
        raise ValueError(
            f"Give up to {MAX_DEPTH} widths, each a multiple of {WIDTH}, not {typed!r}."
        )
    return widths
