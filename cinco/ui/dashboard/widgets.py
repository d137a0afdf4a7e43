"""Panel's containers, panes and widgets are given the tavern's look here."""

from typing import Any

import panel as pn
import param
from markupsafe import escape

from cinco.ui.dashboard.topic import Topic
from cinco.ui.resources import asset

_LONGEST_ENTRY = 40  # characters in a text box


def box(look: str, *children: Any) -> Any:
    """Make a container that `boxes.css` lays out by its class, `look`."""
    stylesheets = [asset("dashboard/boxes.css")]
    return pn.Column(*children, css_classes=[look], stylesheets=stylesheets, margin=0)


def html_pane(look: str, content: str = "") -> Any:
    """Make a pane that `text.css` styles by its class, `look`. Change it with `set_html`."""
    pane = pn.pane.HTML(  # type: ignore[no-untyped-call]
        css_classes=[look],
        stylesheets=[asset("dashboard/text.css")],
        margin=0,
        disable_math=True,
    )
    set_html(pane, content)
    return pane


def set_html(pane: Any, content: str) -> None:
    """Show `content` in an HTML pane: as HTML if it is `Markup`, and otherwise as text."""
    # Panel needs a plain string, since it calls string methods that Markup overrides.
    pane.object = str(escape(content))


def widget(widget_type: Any, look: str = "plain", **options: Any) -> Any:
    """Make a Panel widget that `controls.css` styles by its class, `look`."""
    stylesheets = [asset("dashboard/controls.css")]
    return widget_type(css_classes=[look], stylesheets=stylesheets, margin=0, **options)


def filter_control(
    topic: Topic, name: str, look: str = "plain", longest: int = _LONGEST_ENTRY
) -> Any:
    """Make a drop-down list or a text box that is tied both ways to one of a topic's filters."""
    parameter = topic.param[name]
    words = topic.words
    settings = {"label": words.column(name), "value": getattr(topic, name), "width": None}
    if isinstance(parameter, param.Selector):
        options = {words.name(name, option): option for option in parameter.objects}
        control = widget(pn.widgets.Select, look, options=options, **settings)
    else:
        control = widget(pn.widgets.TextInput, look, max_length=longest, **settings)
    control.param.watch(lambda event: setattr(topic, name, event.new), "value")
    topic.param.watch(lambda event: setattr(control, "value", event.new), name)
    return control
