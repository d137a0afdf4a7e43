"""What a browser needs once for a class of page: its modules, styles, texts and constants.

`inline_setup` packs it to travel with the component, as it must in a notebook. `page_files`
publishes it as files, which `cinco play` serves. In both, each bulky *part* is `{"value": ...}` or
`{"address": ...}`, and assets/common/connection/parts.js reads either.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

from cinco.core.documents import Json, compact
from cinco.core.texts import LANGUAGES, catalogue
from cinco.ui.page import BEAT_SECONDS, Page
from cinco.ui.resources import asset, module_source, specifier, with_imports
from cinco.ui.server.files import publish
from cinco.ui.server.protocol import MAX_MESSAGE_BYTES

MOUNT = "common/connection/mount.js"
_SHELL_STYLES = ("common/theme.css", "common/connection/shell.css")
_SMALLEST_FILE = 1000  # characters; less is not worth a request


class PageFiles(NamedTuple):
    """What a page's HTML says, so that the browser fetches the page while it loads Bokeh."""

    setup: str  # as JSON
    imports: dict[str, str]  # the address of each module, by its bare name
    first: list[str]  # the addresses of the modules without which nothing can be drawn


@cache
def inline_setup(page: type[Page]) -> str:
    """Return a page's setup as JSON, with the value of every part in it."""
    return compact(_setup(page, lambda name, value: {"value": value}))


@cache
def page_files(page: type[Page]) -> PageFiles:
    """Publish a page's modules and parts, and return their addresses."""
    addresses = {path: _publish_module(path) for path in with_imports(MOUNT, page.script)}
    imports = {specifier(path): address for path, address in addresses.items()}
    first = [addresses[path] for path in with_imports(MOUNT, page.script, late=False)]
    # With this, a tab left open sees that the server has been upgraded, if only in its scripts.
    scripts = sha256(compact(imports).encode()).hexdigest()
    setup = _setup(page, _publish_part) | {"scripts": scripts}
    return PageFiles(compact(setup), imports, first)


def _setup(page: type[Page], part: Callable[[str, Any], Json]) -> Json:
    """Return a page's setup, in which `part` has packed each bulky value, given a name for it."""
    styles = [asset(sheet) for sheet in (*_SHELL_STYLES, *page.styles)]
    return {
        "script": specifier(page.script),
        "title": page.title,
        "styles": part("styles", "\n".join(styles)),
        "texts": {language: part(language, _texts(page, language)) for language in LANGUAGES},
        "constants": {name: part("constant", value) for name, value in page.constants().items()},
        "lateConstants": page.late_constants,
        "beatSeconds": BEAT_SECONDS,
        "maxBytes": MAX_MESSAGE_BYTES,
    }


def _texts(page: type[Page], language: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for domain in ("shell", *page.domains):
        texts.update(catalogue(domain, language))
    return texts


def _publish_module(path: str) -> str:
    _, _, name = path.rpartition("/")
    return publish(f"{name.removesuffix('.js')}.js", module_source(path))


def _publish_part(name: str, value: Any) -> Json:
    text = compact(value)
    if len(text) < _SMALLEST_FILE:
        return {"value": value}
    return {"address": publish(f"{name}.json", text)}
