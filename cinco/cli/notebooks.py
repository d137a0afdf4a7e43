"""`cinco notebooks`: copy the teaching notebooks to a folder of the user's."""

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
    hub: Annotated[
        bool, Option("--hub", help="The pupils' set, with the configuration of a JupyterHub.")
    ] = False,
) -> None:
    """Copy out the teaching notebooks.

    They go to the folder DIR, in English and in Spanish. Nothing is overwritten.
    """
    from cinco.core.files import write_whole
    from cinco.ui.notebook.course import hub_set, pupils_set, teachers_set

    folder = folder.expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    if teacher and hub:
        raise ValueError("Pupils can read the hub's folder. Give --teacher a folder of its own.")
    wanted_set = teachers_set if teacher else pupils_set
    if hub:
        wanted_set = hub_set
    other_set = pupils_set if teacher else teachers_set
    other_notebooks = [folder / place for place, _ in other_set() if place.suffix == ".ipynb"]
    if any(notebook.exists() for notebook in other_notebooks):
        raise ValueError(
            f"{folder} has the other set. Keep the solutions in a folder of their own."
        )

    for place, content in wanted_set():
        copy = folder / place
        if copy.exists():
            print(f"Kept your {copy}")
        else:
            write_whole(copy, content)
            print(f"Copied {copy}")
    if hub:
        print(f'Start the hub with: jupyterhub -f "{folder / "jupyterhub_config.py"}"')
    else:
        print(f'Open them with: jupyter lab "{folder}"')
