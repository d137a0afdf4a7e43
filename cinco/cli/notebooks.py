"""`cinco notebooks`."""

from pathlib import Path
from typing import Annotated

from cinco.cli.app import app
from cinco.cli.options import argument

_PACKAGE = Path(__file__).parent.parent


@app.command()
def notebooks(
    folder: Annotated[Path, argument("DIR")],
) -> None:
    """Copy out the teaching notebooks.

    They go to the folder DIR, in English and in Spanish. Nothing is overwritten.
    """
    folder = folder.expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    # A wheel holds them inside the package, and a checkout beside it.
    source = (
        _PACKAGE / "notebooks"
        if (_PACKAGE / "notebooks").is_dir()
        else _PACKAGE.parent / "notebooks"
    )
    originals = sorted(source.glob("??/*.ipynb"))
    if not originals:
        raise ValueError(f"There are no notebooks in {source}. Install Cinco again.")
    for original in originals:
        copy = folder / original.relative_to(source)
        print(f"{'Copied' if _copied(original, copy) else 'Kept your'} {copy}")
    print(f'Open them with: jupyter lab "{folder}"')


def _copied(original: Path, copy: Path) -> bool:
    from cinco.core.files import write_whole

    if copy.exists():
        return False
    write_whole(copy, original.read_bytes())
    return True
