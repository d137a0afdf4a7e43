"""Boards and scripts that reach the browser without filling the saved notebook.

Whatever a cell shows is saved, and Panel's scripts and a board are megabytes. So a cell shows a
picture of its board, and the board itself follows as a message from the kernel.
"""

import gzip
from base64 import b64encode
from functools import cache
from typing import Any
from uuid import uuid4

import panel as pn
import param

from cinco.game.scenes import paper
from cinco.ui.component import PageComponent
from cinco.ui.notebook.pictures import course_text
from cinco.ui.resources import ASSETS

_SCRIPT = "application/javascript"
_UNPACK = """fetch("data:application/gzip;base64,%s")
  .then((packed) => new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).text())
  .then((script) => (0, eval)(script));"""


def send_scripts(keep: bool) -> None:
    """Run Panel's scripts in the browser. Unless it is to `keep` them, the cell then drops them."""
    from IPython.display import display

    markup, script = capture_scripts()
    display({"text/html": markup}, raw=True)  # type: ignore[no-untyped-call]
    output = display({_SCRIPT: script}, raw=True, display_id=True)  # type: ignore[no-untyped-call]
    if not keep:
        output.update({"text/html": ""}, raw=True)


@cache
def capture_scripts() -> tuple[str, str]:
    """Load Panel quietly, and return its HTML, and a script that unpacks and runs its scripts."""
    from IPython.utils.capture import capture_output

    with capture_output(stdout=False, stderr=False) as captured:
        pn.extension(inline=True)  # inline, so that it needs no network
    outputs = [output.data for output in captured.outputs]
    markup = "".join(output.get("text/html", "") for output in outputs)
    script = ";\n".join(output.get(_SCRIPT, "") for output in outputs)
    return markup, _UNPACK % b64encode(gzip.compress(script.encode(), compresslevel=6)).decode()


class Summoner(pn.custom.JSComponent):
    """Draws nothing, and tells the kernel when it is in a browser."""

    picture = param.String(doc="The id of the element that stands in for the board.")
    has_come = param.Boolean(doc="Whether the board was sent.")

    _esm = ASSETS / "notebook/summoner.js"

    def _handle_msg(self, data: Any) -> None:
        """Note that a browser asks for the board. Panel calls this."""
        self.has_come = True


class LiveBoard:
    """A board for the end of a cell. Any other attribute is that of its Panel component."""

    def __init__(self, component: PageComponent) -> None:
        self._component = component

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # IPython tries several ways of drawing an object
            raise AttributeError(name)
        return getattr(self._component, name)

    def __panel__(self) -> PageComponent:
        return self._component

    def _repr_html_(self) -> str:
        view = self.page.session.view
        return f"{view._repr_html_()}<br>{paper(course_text('still'))}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        # Each board sends the scripts, since the page may have been reloaded after the last one.
        send_scripts(keep=False)
        summoner = Summoner(picture=f"cinco-{uuid4().hex}", margin=0)  # type: ignore[no-untyped-call]
        place = pn.Column(summoner, sizing_mode="stretch_width")
        summoner.param.watch(lambda _: place.append(self._component), "has_come")
        picture = f'<div id="{summoner.picture}">{self._repr_html_()}</div>'
        display({"text/html": picture}, raw=True)  # type: ignore[no-untyped-call]
        display(place)  # type: ignore[no-untyped-call]
