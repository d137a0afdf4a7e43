"""ES modules from ui/assets, packed into an import map so that no server need serve them.

A module imports another as "cinco/sound/score" or "./score.js". Any other kind of file is a
module whose default export is its text.
"""

import json
import posixpath
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*)(["'])((?:cinco|\.\.?)/[\w./-]+)\2""")


@cache
def asset(path: str) -> str:
    return (ASSETS / path).read_text(encoding="utf-8")


def specifier(path: str) -> str:
    return f"cinco/{path.removesuffix('.js')}"


@cache
def import_map(*scripts: str) -> dict[str, str]:
    """The scripts, and all that they import."""
    imports: dict[str, str] = {}
    waiting = list(scripts)
    while waiting:
        path = waiting.pop()
        if specifier(path) not in imports:
            source, needed = _module(path)
            encoded = b64encode(source.encode()).decode()
            imports[specifier(path)] = f"data:text/javascript;base64,{encoded}"
            waiting += needed
    return imports


def _module(path: str) -> tuple[str, list[str]]:
    if not path.endswith(".js"):
        return f"export default {json.dumps(asset(path))};", []
    needed = []

    def absolute(found: re.Match[str]) -> str:
        needed.append(_resolved(found[3], path))
        return f'{found[1]}"{specifier(needed[-1])}"'

    return _IMPORT.sub(absolute, asset(path)), needed


def _resolved(name: str, importer: str) -> str:
    if name.startswith("."):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
    name = name.removeprefix("cinco/")
    return name if posixpath.splitext(name)[1] else f"{name}.js"
