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
    return (ASSETS / path).read_text(encoding="utf-8")


def specifier(path: str) -> str:
    return f"cinco/{path.removesuffix('.js')}"


@cache
def import_map(script: str, *patterns: str) -> dict[str, str]:
    """A script, all that is common, and whatever else the patterns match."""
    found = (file for pattern in ("common/**/*.js", *patterns) for file in ASSETS.glob(pattern))
    paths = [script, *sorted(file.relative_to(ASSETS).as_posix() for file in found)]
    return {specifier(path): _data_url(path) for path in paths}


def _data_url(path: str) -> str:
    source = asset(path) if path.endswith(".js") else f"export default {json.dumps(asset(path))};"
    return f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
