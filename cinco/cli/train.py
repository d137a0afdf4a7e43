"""`cinco train`: learn a strategy by self-play, or from a teacher."""

import math
from pathlib import Path
from types import ModuleType
from typing import Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, ModeName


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
    from cinco.game.rules import Rules, spell_changes, with_changes
    from cinco.strategy.players.files import strategy_file, strategy_in

    rules, seed = with_changes(Rules(call, mode), house or ()), seed_number(seed)
    total = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    files = [path and strategy_in(strategy_file(path)) for path in (start, teacher)]
    most_work = math.inf if work is None else count("The work", work, 1, 10**7)
    design = recipes().Design(*files, _groups(inputs), _widths(widths), most_work)
    total = total or recipes().default_deals(rules)
    (out or tables_folder()).mkdir(parents=True, exist_ok=True)  # fail now, not in an hour

    which = {"mode": rules.mode} if rules.has_extras else {"call": rules.call}
    given = {"start": start and start.name, "teacher": teacher and teacher.name}
    given |= {"inputs": ",".join(design.inputs), "widths": ",".join(map(str, design.widths))}
    given["work"] = work and str(most_work)
    flags = which | {name: value for name, value in (given | {"deals": total}).items() if value}
    words = [f"--{name} {value}" for name, value in flags.items()]
    words += [f"--rule {change}" for change in spell_changes(rules)]
    command = f"cinco train {' '.join(words)} --seed {seed}"
    asked, made = (rules, total, design, out, progress_bar), {"seed": seed, "command": command}
    if not rules.house_changes:
        print(*(f"Wrote {path}" for path in recipes().train_cuervo(*asked, **made)), sep="\n")
        return
    path, gain = recipes().relearn(*asked, **made)
    print(
        f"He takes {gain.mean:+.3f} points a deal from his former self "
        "(95% interval {:+.3f} to {:+.3f}).".format(*gain.interval)
    )
    if gain.interval[1] < 0:
        print("His former play is the better under these rules, so that is what was kept.")
    print(f"Wrote {path}")


def recipes() -> ModuleType:
    """The one module that brings in JAX, which some platforms are installed without."""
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


def _groups(typed: str) -> tuple[str, ...]:
    from cinco.core.checks import named
    from cinco.strategy.features.encoding import GROUPS, HIDDEN_GROUPS

    known = [name for name in GROUPS if name not in HIDDEN_GROUPS]
    return tuple(named("group of inputs", name, known) for name in typed.replace(",", " ").split())


def _widths(typed: str) -> tuple[int, ...]:
    from cinco.core.checks import count
    from cinco.core.jit.vectors import WIDTH
    from cinco.strategy.players.network import MAX_DEPTH, MAX_WIDTH

    widths = tuple(count("A width", n, WIDTH, MAX_WIDTH) for n in typed.replace(",", " ").split())
    if any(width % WIDTH for width in widths) or len(widths) > MAX_DEPTH:
        raise ValueError(
            f"Give up to {MAX_DEPTH} widths, each a multiple of {WIDTH}, not {typed!r}."
        )
    return widths
