"""The tavern as a Panel object."""

import panel as pn
from panel.io.resources import LOCAL_DIST

from cinco.ui.board.tavern import Tavern
from cinco.ui.shell import Shell


def board_page() -> Shell:
    # A session begun by a socket alone, as after a slow load or a restart, has no page to say
    # where Panel's style sheets are, and would send the browser to a CDN for them.
    if document := pn.state.curdoc:
        document._template_variables.setdefault("dist_url", LOCAL_DIST)
    return Shell(Tavern)
