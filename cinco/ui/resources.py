"""The files of ui/assets: as text, and as modules in an import map.

The modules travel with the page, so that it also works where nothing serves them: in a notebook,
or under `panel serve`. They import one another by bare names, such as "cinco/common/dom". A
picture is a module whose default export is its text.
"""

import json
from base64 import b64encode
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"


@cache
def asset(path: str) -> str:
    """Return the text of the file at `path` under ui/assets. Each file is read only once."""
    return (ASSETS / path).read_text(encoding="utf-8")


def specifier(path: str) -> str:
    """Return the bare name under which a file is imported, such as "cinco/common/dom"."""
    return f"cinco/{path.removesuffix('.js')}"


@cache
def import_map(script: str, *patterns: str) -> dict[str, str]:
    """Return a page's modules as data URLs, by the bare names under which they are imported.

    They are `script`, every script of `common/`, and the files that the glob patterns match.
    """
    found = (file for pattern in ("common/**/*.js", *patterns) for file in ASSETS.glob(pattern))
    paths = sorted(file.relative_to(ASSETS).as_posix() for file in found)
    return {specifier(path): _data_url(path) for path in (script, *paths)}


def _data_url(path: str) -> str:
    """Return a file as a module in a data URL. One that is not a script exports its text."""
    source = asset(path)
    if not path.endswith(".js"):
        source = f"export default {json.dumps(source)};"
    encoded = b64encode(source.encode()).decode()
    return f"data:text/javascript;base64,{encoded}"
