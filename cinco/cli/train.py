"""`cinco train`: learn a strategy by self-play, or from a teacher."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, ModeName

if TYPE_CHECKING:
    from cinco.game.rules import Rules
    from cinco.strategy.players.files import Strategy
    from cinco.training.recipes import Trained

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
        Option(metavar="FILE", help="Go on from this strategy, and not from the shipped one."),
    ] = None,
    from_nothing: Annotated[
        bool,
        Option("--from-nothing", help="Begin at random, or for a mode as the traditional network."),
    ] = False,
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
        Option(metavar="DIR", help="By default your own tables, which the game uses."),
    ] = None,
) -> None:
    """Train El Cuervo and his hints. If it is stopped, the same command resumes it.

    He goes on from the shipped strategy, and the game uses the result only if it wins a trial.
    With --rule he relearns for those house rules, and keeps his usual strategy beside.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_number
    from cinco.core.extras import requiring_extra
    from cinco.core.run.loop import MAX_DEALS
    from cinco.core.tables import tables_folder
    from cinco.game.rules import Rules, change_house_rules
    from cinco.strategy.players.files import strategy_in
    from cinco.training.trials import shipped_strategy

    rules = change_house_rules(Rules(call, mode), house or ())
    seed = seed_number(seed)
    deal_count = None if deals is None else count("The number of deals", deals, 1, MAX_DEALS)
    if from_nothing and (start or teacher or rules.house_changes):
        raise ValueError("--from-nothing cannot go with --start, --teacher or --rule.")
    start_strategy = _read_strategy(start)
    teacher_strategy = _read_strategy(teacher)
    most_work = math.inf if work is None else count("The work", work, 1, _MOST_WORK)

    if not (start or teacher or from_nothing):
        shipped = shipped_strategy(rules)
        start_strategy = strategy_in(shipped) if shipped else None

    with requiring_extra("train"):
        from cinco.training import recipes
        from cinco.training.tasks import Design

    design = Design(
        start=start_strategy,
        teacher=teacher_strategy,
        inputs=_parse_groups(inputs),
        widths=_parse_widths(widths),
        work=most_work,
    )
    deal_count = deal_count or recipes.default_deals(rules)
    folder = (out or tables_folder()).expanduser()
    folder.mkdir(parents=True, exist_ok=True)  # fail now, not in an hour

    options = {
        "start": start.name if start else None,
        "teacher": teacher.name if teacher else None,
        "inputs": ",".join(design.inputs),
        "widths": ",".join(map(str, design.widths)),
        "work": most_work if work else None,
        "deals": deal_count,
    }
    command = _command_line(rules, options, seed)
    if from_nothing:
        command += " --from-nothing"
    trained = recipes.train_cuervo(
        rules, deal_count, design, folder, progress_bar, seed=seed, command=command
    )
    _report(trained)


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


def _report(trained: "Trained") -> None:
    """Print the result of the trial, the files that were written, and whether they are in use."""
    from cinco.training.trials import has_won

    trial = trained.trial
    if trial:
        low, high = trial.interval
        print(
            f"He takes {trial.mean:+.3f} points a deal from his former self "
            f"(95% interval {low:+.3f} to {high:+.3f})."
        )
    for path in trained.paths:
        print(f"Wrote {path}")
    if trained.in_use:
        print("The game now uses this strategy. `cinco tables` lists what was made for another.")
    elif has_won(trial):
        print("The game does not read that folder, so El Cuervo is unchanged.")
    else:
        print("That does not show him to be stronger, so El Cuervo is unchanged.")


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
