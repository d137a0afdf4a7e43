"""The files of ui/assets: as text, and as modules in an import map.

The modules import one another by bare names, such as "cinco/common/dom". A picture is a module
whose default export is its text. Where nothing serves them, as in a notebook or under
`panel serve`, they travel with the page as data URLs.
"""

import json
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"

_IMPORT = re.compile(r"""^(?:import|export)\s(?:[^;"']*\sfrom\s)?["']cinco/([^"']+)["']""", re.M)
_LATE_IMPORT = re.compile(r"""\bimport\(["']cinco/([^"']+)["']\)(?!\.[A-Z])""")  # not a JSDoc type


@cache
def asset(path: str) -> str:
    """Return the text of the file at `path` under ui/assets. Each file is read only once."""
    return (ASSETS / path).read_text(encoding="utf-8")


def specifier(path: str) -> str:
    """Return the bare name under which a file is imported, such as "cinco/common/dom"."""
    return f"cinco/{path.removesuffix('.js')}"


def module_source(path: str) -> str:
    """Return a file as a module. One that is not a script exports its text."""
    if path.endswith(".js"):
        return asset(path)
    return f"export default {json.dumps(asset(path))};"


def imports_of(path: str, late: bool = True) -> list[str]:
    """Return the paths of the files that a script imports. With `late`, by `import()` too."""
    names = _IMPORT.findall(asset(path))
    if late:
        names += _LATE_IMPORT.findall(asset(path))
    return [name if Path(name).suffix else f"{name}.js" for name in names]


def with_imports(*scripts: str, late: bool = True) -> list[str]:
    """Return the paths of these scripts and of all that they lead to, the nearest first."""
    paths = list(scripts)
    for path in paths:  # which grows meanwhile
        for imported in imports_of(path, late):
            if imported not in paths:
                paths.append(imported)
    return paths


@cache
def import_map(*scripts: str) -> dict[str, str]:
    """Return these scripts and all that they import as data URLs, by their bare names."""
    return {specifier(path): _data_url(path) for path in with_imports(*scripts)}


def _data_url(path: str) -> str:
    encoded = b64encode(module_source(path).encode()).decode()
    return f"data:text/javascript;base64,{encoded}"
