"""What keeps the visitor of a page of plain Panel objects, such as the dashboard, within reach.

A `Page` needs none of this, since its own beats do the same.
"""

import re
from contextlib import suppress
from typing import Any

import panel as pn

from cinco.core.texts import LANGUAGES
from cinco.store import StoreError, open_store
from cinco.ui.page import LEASE_SECONDS
from cinco.ui.resources import ASSETS, asset
from cinco.ui.server import guests
from cinco.ui.server.herald import describe_summons
from cinco.ui.server.panel_internals import ModuleComponent
from cinco.ui.server.presence import PRESENCE

_NAME = re.compile(r"[0-9a-f]{12,64}")  # a browser's token, or a match's id


class Doorbell(ModuleComponent):
    """Counts its visitor as present, shows their summons, and sends off a guest whose pass ends."""

    _esm = ASSETS / "common/connection/doorbell.js"

    def __init__(self) -> None:
        sheets = ("common/theme.css", "common/connection/shell.css")
        stylesheets = [asset(sheet) for sheet in sheets]
        super().__init__(  # type: ignore[no-untyped-call]
            stylesheets=stylesheets, css_classes=["doorbell"], margin=0
        )
        self._session_document = pn.state.curdoc
        self._tab = object()  # stands for this one in PRESENCE, which must not keep it alive
        if pn.state.curdoc and pn.state.curdoc.session_context:
            tab = self._tab
            pn.state.on_session_destroyed(lambda _: _forget(tab))

    def _handle_msg(self, data: Any) -> None:
        """Answer a beat: the browser's token, its language, and any match that it has dismissed."""
        match data:
            case [str(token), str(language), str(dismissed)] if _NAME.fullmatch(token):
                with suppress(StoreError):  # the page itself does without the store
                    self._beat(token, language, dismissed)

    def _beat(self, token: str, language: str, dismissed: str) -> None:
        store = open_store()
        with store.database.transaction(durable=False):
            guest_pass = guests.pass_in(self._session_document)
            if guest_pass and not guest_pass.holds():
                self._send_msg({"restart": True})
                return
            owner = store.owners.find_by_browser(token)
            if owner is None or language not in LANGUAGES:
                return
            PRESENCE.note(self._tab, owner.id, None, LEASE_SECONDS)
            if _NAME.fullmatch(dismissed):
                store.summonses.dismiss(owner, dismissed)
            self._send_msg({"summons": describe_summons(owner, language)})


def _forget(tab: object) -> None:
    with open_store().database.lock:
        PRESENCE.forget(tab)
