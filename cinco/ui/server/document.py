"""The HTML around each page of `cinco play`: the tavern at once, and scripts that are kept."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from bokeh.document import Document
from bokeh.settings import settings
from panel.io.resources import BASE_TEMPLATE, DIST_DIR

from cinco.ui.resources import asset
from cinco.ui.server.files import publish
from cinco.ui.server.page_setup import PageFiles
from cinco.ui.server.panel_internals import widget_stand_ins

# A script of Bokeh's, or of Panel's, as Panel writes it into a page.
_SCRIPT = re.compile(
    r'<script type="text/javascript" '
    r'src="static/(?P<folder>js|extensions/panel)/(?P<path>[^"?]+\.js)[^"]*"></script>'
)
_NEEDED_BY_A_PAGE = ("bokeh", "panel", "es-module-shims")


@runtime_checkable
class WholePage(Protocol):
    """A component that fills the window and holds no other, as `PageComponent` does."""

    def use_files(self) -> PageFiles:
        """Stop carrying the page's modules and parts, and return the files that hold them."""


def dress(document: Document, shown: object) -> None:
    """Give a visitor's document Cinco's HTML, for the Panel object that it will show."""
    document.template = _template()
    files = shown.use_files() if isinstance(shown, WholePage) else None
    document.template_variables["files"] = files


@cache
def _template() -> Any:
    helpers = {"base": BASE_TEMPLATE, "asset": asset, "kept_scripts": kept_scripts}
    return BASE_TEMPLATE.environment.from_string(asset("common/connection/document.html"), helpers)


@cache
def kept_scripts(html: str, has_widgets: bool) -> tuple[str, list[str]]:
    """Return Panel's script tags with addresses that are kept, and those addresses.

    Panel lists all that any page of this process has used. A page without widgets is left only
    what it needs, which halves it.
    """
    folders = {"js": settings.bokehjs_path() / "js", "extensions/panel": DIST_DIR}
    addresses = []

    def rewrite(script: re.Match[str]) -> str:
        """Return the tag that takes the place of one of Panel's, if any does."""
        file = folders[script["folder"]] / script["path"]
        library, _, _ = file.name.partition(".")
        if has_widgets or library in _NEEDED_BY_A_PAGE:
            addresses.append(_publish_library(file))
        elif library == "bokeh-widgets":
            addresses.append(publish("stand_ins.js", widget_stand_ins()))
        else:
            return ""
        return f'<script src="{addresses[-1]}"></script>'

    return _SCRIPT.sub(rewrite, html), addresses


@cache
def _publish_library(file: Path) -> str:
    return publish(file.name, file.read_text(encoding="utf-8"))
