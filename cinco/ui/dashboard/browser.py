"""These components run in the browser: buttons, Back, the language and a lost connection."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

import param
from markupsafe import escape

from cinco.core.texts import text
from cinco.ui.resources import ASSETS, asset
from cinco.ui.server.panel_internals import ModuleComponent


class Browser(ModuleComponent):
    """This links the page to the browser's history, and tells of a lost server.

    `on_navigate` is given the query of an address that Back or Forward has led to.
    """

    search = param.String(doc="The address's query. A new one is added to the history.")
    language = param.String()
    offline = param.String(doc="What to say while the server is away.")

    _esm = ASSETS / "dashboard/browser.js"

    def __init__(self) -> None:
        stylesheets = [asset("common/connection/shell.css"), asset("dashboard/browser.css")]
        super().__init__(stylesheets=stylesheets, margin=0)  # type: ignore[no-untyped-call]
        self.on_navigate: Callable[[dict[str, str]], object] = lambda query: None

    def set_language(self, language: str) -> None:
        """Set the document's language, and that of the notice shown while the server is away."""
        self.param.update(language=language, offline=text("stats", language, "offline"))

    def _handle_msg(self, data: Any) -> None:
        search = str(data).removeprefix("?")
        self.on_navigate(dict(parse_qsl(search)))


class Buttons(ModuleComponent):
    """This shows HTML, and gives `on_tap` the name and value of any button pressed in it."""

    markup = param.String()

    _esm = ASSETS / "dashboard/buttons.js"

    def __init__(self, on_tap: Callable[[str, str], object], *styles: str) -> None:
        """`styles` name the files in `assets/dashboard` that it needs beyond the usual two."""
        stylesheets = [asset(f"dashboard/{name}.css") for name in ("text", "buttons", *styles)]
        super().__init__(stylesheets=stylesheets, margin=0)  # type: ignore[no-untyped-call]
        self._on_tap = on_tap

    def set_html(self, content: str) -> None:
        """Show `content`: as HTML if it is `Markup`, and otherwise as text."""
        self.markup = str(escape(content))

    def _handle_msg(self, data: Any) -> None:
        match data:
            case [str(name), str(value)]:
                self._on_tap(name, value)
