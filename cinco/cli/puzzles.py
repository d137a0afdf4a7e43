"""`cinco puzzles`: mine the puzzles that the page sets."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, Seed


@app.command("puzzles")
def puzzles_command(
    count: Annotated[str, Option(metavar="N", help="Puzzles to find.")] = "300",
    call: Call = "own_turn",
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="By default, where the page looks first.")
    ] = None,
) -> None:
    """Mine simulated deals for turns with one clearly best move."""
    from cinco.cli.progress import with_progress_bar
    from cinco.coach.mining import in_order, mine
    from cinco.coach.puzzles import FILE_NAME, MAX_PUZZLES, format_puzzles
    from cinco.core import checks
    from cinco.core.files import write_whole
    from cinco.core.tables import tables_folder
    from cinco.game.rules import Rules

    wanted = checks.count("The number of puzzles", count, 1, MAX_PUZZLES)
    rules = Rules(call)
    seed = checks.seed_or_fresh(seed)
    folder = out or tables_folder()
    folder.mkdir(parents=True, exist_ok=True)

    mined = with_progress_bar(mine(wanted, seed, rules), "Mining", wanted)
    puzzles = in_order(list(mined))
    if not puzzles:
        raise ValueError("No turn had one clearly best move. Try another seed.")

    command = f"cinco puzzles --count {wanted} --call {rules.call} --seed {seed}"
    path = folder / FILE_NAME
    write_whole(path, format_puzzles(puzzles, command).encode())
    print(f"Wrote {len(puzzles)} of {wanted} puzzles to {path}")
    print(f"Seed: {seed}")
    reading = [puzzle for puzzle in puzzles if puzzle.without_history]
    print(f"Puzzles that turn on what the rival did earlier: {len(reading)}")
    _print_counts("Levels", [puzzle.level for puzzle in puzzles])
    _print_counts("Themes", [puzzle.theme for puzzle in puzzles])


def _print_counts(title: str, names: list[str]) -> None:
    counts = [f"{name} {count}" for name, count in Counter(names).items()]
    print(f"{title}: {', '.join(counts)}")
