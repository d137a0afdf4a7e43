"""`cinco notebooks`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import argument


@app.command()
def notebooks(
    folder: Annotated[Path, argument("DIR")],
    teacher: Annotated[
        bool,
        Option("--teacher", help="The teacher's set: a guide, and the solutions, for nbgrader."),
    ] = False,
) -> None:
    """Copy out the teaching notebooks.

    They go to the folder DIR, in English and in Spanish. Nothing is overwritten.
    """
    from cinco.core.files import write_whole
    from cinco.ui.notebook.course import pupils_set, teachers_set

    folder = folder.expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    wanted, other = (teachers_set, pupils_set) if teacher else (pupils_set, teachers_set)
    if any((folder / place).exists() for place, _ in other() if place.suffix == ".ipynb"):
        raise ValueError(
            f"{folder} has the other set. Keep the solutions in a folder of their own."
        )
    for place, content in wanted():
        copy = folder / place
        print(f"{'Kept your' if copy.exists() else 'Copied'} {copy}")
        if not copy.exists():
            write_whole(copy, content)
    print(f'Open them with: jupyter lab "{folder}"')
