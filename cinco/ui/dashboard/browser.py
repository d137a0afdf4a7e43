"""What the dashboard needs of its browser: buttons, Back, the language, a lost connection."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

import param

from cinco.core.texts import text
from cinco.ui.resources import ASSETS, asset, import_map
from cinco.ui.server.panel_internals import ModuleComponent


class Browser(ModuleComponent):
    """`went_to` is given the query of an address that Back or Forward has led to."""

    search = param.String(doc="The address's query. A new one is added to the history.")
    language = param.String()
    offline = param.String(doc="What to say while the server is away.")

    _esm = ASSETS / "dashboard/browser.js"

    def __init__(self) -> None:
        sheets = [asset("common/connection/shell.css"), asset("dashboard/browser.css")]
        super().__init__(stylesheets=sheets, margin=0)  # type: ignore[no-untyped-call]
        self.went_to: Callable[[dict[str, str]], object] = lambda query: None

    def speak(self, language: str) -> None:
        self.param.update(language=language, offline=text("stats", language, "offline"))

    def modules(self) -> dict[str, str]:
        return import_map("common/connection/reconnect.js")

    def _handle_msg(self, data: Any) -> None:
        self.went_to(dict(parse_qsl(str(data).removeprefix("?"))))


class Buttons(ModuleComponent):
    """HTML from `parts`. `tapped` is given the name and the value of a button that is pressed."""

    markup = param.String()

    _esm = ASSETS / "dashboard/buttons.js"

    def __init__(self, tapped: Callable[[str, str], object]) -> None:
        sheets = [asset("dashboard/text.css"), asset("dashboard/buttons.css")]
        super().__init__(stylesheets=sheets, margin=0)  # type: ignore[no-untyped-call]
        self._tapped = tapped

    def modules(self) -> dict[str, str]:
        return {}

    def _handle_msg(self, data: Any) -> None:
        match data:
            case [str(name), str(value)]:
                self._tapped(name, value)
