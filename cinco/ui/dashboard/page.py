"""The dashboard's page has the tabs, the current view, and the URL that keeps its filters."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import panel as pn
from markupsafe import Markup

from cinco.core.checks import brief, choose_by_name
from cinco.core.homemade import homemade_notice
from cinco.core.tables import TableError
from cinco.core.texts import language_named, render
from cinco.stats.picking import ENOUGH_CASES
from cinco.stats.provenance import another_cuervo_notice
from cinco.ui.component import request_language
from cinco.ui.dashboard import markup, widgets
from cinco.ui.dashboard.approximation import Approximation
from cinco.ui.dashboard.arena import Arena
from cinco.ui.dashboard.balance import Balance
from cinco.ui.dashboard.browser import Browser, Buttons
from cinco.ui.dashboard.calibration import Calibration
from cinco.ui.dashboard.cousins import Cousins
from cinco.ui.dashboard.deals import Deals
from cinco.ui.dashboard.equity import Equity
from cinco.ui.dashboard.experiment import Experiment, restore_runs, write_runs
from cinco.ui.dashboard.explorer import Explorer
from cinco.ui.dashboard.laboratory import Laboratory
from cinco.ui.dashboard.matrix import Matrix
from cinco.ui.dashboard.openings import Openings
from cinco.ui.dashboard.rules import HouseRules
from cinco.ui.dashboard.steals import Steals
from cinco.ui.dashboard.thumb import Thumb
from cinco.ui.dashboard.topic import Topic
from cinco.ui.doorbell import Doorbell
from cinco.ui.plots.words import Words
from cinco.ui.resources import asset
from cinco.ui.server.panel_internals import keep_offline

# The views under each heading, whose name is the message `group.KEY`.
GROUPS: dict[str, tuple[type[Topic], ...]] = {
    "play": (Openings, Explorer, Matrix, Steals, Thumb),
    "game": (Deals, Equity, Approximation),
    "players": (Arena, Calibration, Laboratory),
    "variants": (Balance, HouseRules, Cousins),
}
TOPICS = {topic.key: topic for topics in GROUPS.values() for topic in topics}
_DEFAULT_VIEW = Openings.key
_LANGUAGES = {"Español": "es", "English": "en"}


class TopicPanel:
    """This lays a topic out on the page: its answer, its blocks, its Python and its sources.

    Any change to the topic's filters repaints it in place.
    """

    def __init__(self, topic: Topic) -> None:
        topic.prepare()
        self.topic = topic
        self.blocks = topic.blocks()
        self.code = ""  # the Python that reproduces the view
        self._headline = widgets.html_pane("headline")
        self._foot = widgets.html_pane("foot")
        self._python = Buttons(topic.tap)
        self._write_texts()

        say = topic.words.say
        heading = markup.macro("heading", say("python"), say("python.note"))
        python = widgets.box("wide-sheet", widgets.html_pane("heading", heading), self._python)
        sheets = widgets.box("sheets", *(block.panel for block in self.blocks), python)
        self.panel = widgets.box("view", self._headline, sheets, self._foot)
        topic.param.watch(self._repaint, list(topic.param))

    def _repaint(self, *_: object) -> None:
        with pn.io.hold():
            try:
                self.topic.prepare()
                for block in self.blocks:
                    block.refresh()
                self._write_texts()
            except TableError as error:
                message = render(error, self.topic.words.language)
                widgets.set_html(self._headline, markup.paragraph(message, "notice"))

    def _write_texts(self) -> None:
        """Write all that is not a block: the headline, the Python and the foot."""
        topic = self.topic
        say = topic.words.say
        headline = markup.macro("headline", topic.say("question"), topic.answer())
        notices = [another_cuervo_notice(table, topic.words.language) for table in topic.sources()]
        warnings = [markup.paragraph(notice, "notice") for notice in notices if notice]
        widgets.set_html(self._headline, markup.join([*warnings, headline]))

        cells = [block.cell() for block in self.blocks]
        self.code = topic.python([cell for cell in cells if cell is not None])
        self._python.set_html(markup.macro("python", self.code, say("copy"), say("copied")))
        widgets.set_html(self._foot, self._foot_html())

    def _foot_html(self) -> Markup:
        say = self.topic.words.say
        lines = [say("foot", cases=ENOUGH_CASES)]
        for table in self.topic.sources():
            provenance = table.provenance
            lines.append(say("made_by", count=provenance["samples"], command=provenance["command"]))
        return markup.join(map(markup.paragraph, lines))


class Dashboard:
    """This is a visitor's page, opened at a URL's query: `view`, `lang`, `runs` and filters.

    A bad value in the query is ignored, and named in a notice.

    Attributes:
        key: The key of the current view.
        shown: The views that have been built so far, by key.
        panel: The whole page, for Panel to serve.
    """

    def __init__(self, query: Mapping[str, str], language: str) -> None:
        self.language = language
        self.key = _DEFAULT_VIEW
        self.shown: dict[str, TopicPanel] = {}
        self.browser = Browser()
        self._doorbell = Doorbell()
        self.browser.on_navigate = self._navigate
        self.panel = widgets.box("page")
        self.panel.stylesheets = [asset("common/theme.css"), *self.panel.stylesheets]
        self._runs: list[Experiment] = []  # the laboratory's, which outlast its view
        self._ignored: list[str] = []  # the bad values that the next notice will name
        self._open(query)

    @property
    def topic(self) -> Topic:
        """Return the topic of the current view."""
        return self.shown[self.key].topic

    def query(self) -> dict[str, str]:
        """Return the URL's query that would open the dashboard as it stands."""
        query = {"view": self.key, "lang": self.language}
        if self.key in self.shown:
            query |= self.topic.query()
        if self._runs:
            query["runs"] = write_runs(self._runs)
        return query

    def close(self) -> None:
        """Cancel all background work, once the visitor has left."""
        for run in self._runs:
            run.cancel.set()
        self._close_views()

    def _close_views(self) -> None:
        for view in self.shown.values():
            view.topic.close()

    def _open(self, query: Mapping[str, str]) -> None:
        """Build the whole page anew from a URL's query."""
        self._close_views()
        self.shown.clear()
        self._apply(query, "lang", self._set_language)
        self._apply(query, "view", self._set_view)
        if not self._runs:
            self._apply(query, "runs", lambda text: self._runs.extend(restore_runs(text)))
        self.browser.set_language(self.language)
        self._stage = widgets.box("stage")
        self._notices = widgets.html_pane("notices")
        self._tabs = Buttons(self._switch_view, "tabs")
        self._show_view(query)
        self.panel.objects = [
            self._masthead(),
            self._tabs,
            self._notices,
            self._stage,
            self.browser,
            self._doorbell,
        ]

    def _apply(self, query: Mapping[str, str], name: str, setter: Callable[[str], None]) -> None:
        """Give `setter` the query's value of this name, if any, and note it if it is refused."""
        if name not in query:
            return
        try:
            setter(query[name])
        except ValueError:
            self._ignored.append(f"{name} = {brief(query[name])}")

    def _set_language(self, text: str) -> None:
        self.language = language_named(text)

    def _set_view(self, text: str) -> None:
        self.key = choose_by_name("view", text, TOPICS)

    def _show_view(self, query: Mapping[str, str]) -> None:
        """Show the current view, building it with the query's filters if it is not yet built."""
        self._tabs.set_html(self._tabs_html())
        notices = list(filter(None, [homemade_notice(self.language)]))
        try:
            if self.key not in self.shown:
                self.shown[self.key] = TopicPanel(self._make_topic(query))
            self._stage.objects = [self.shown[self.key].panel]
        except TableError as error:
            self._stage.objects = []
            notices.append(render(error, self.language))
        for what in self._ignored:
            notices.append(Words(self.language).say("ignored", what=what))
        self._ignored.clear()
        paragraphs = [markup.paragraph(notice, "notice") for notice in notices]
        widgets.set_html(self._notices, markup.join(paragraphs))

    def _make_topic(self, query: Mapping[str, str]) -> Topic:
        topic = TOPICS[self.key](self.language)
        for name in topic.filters:
            self._apply(query, name, partial(topic.set_filter, name))
        if isinstance(topic, Laboratory):
            topic.adopt_runs(self._runs, self._update_address)
        topic.param.watch(self._update_address, topic.filters)
        return topic

    def _update_address(self, *_: object) -> None:
        self.browser.search = f"?{urlencode(self.query())}"

    def _navigate(self, query: Mapping[str, str]) -> None:
        """Follow Back or Forward: the view and its filters change, but not the language or runs."""
        with pn.io.hold():
            self.browser.search = ""
            self.key = _DEFAULT_VIEW
            self._open({**query, "lang": self.language})

    def _masthead(self) -> Any:
        words = Words(self.language)
        title = markup.macro("title", words.say("title"), words.say("back"))
        languages = widgets.widget(
            pn.widgets.RadioButtonGroup, "languages", options=_LANGUAGES, value=self.language
        )
        languages.param.watch(lambda event: self._switch_language(event.new), "value")
        return widgets.box("masthead", widgets.html_pane("title", title), languages)

    def _tabs_html(self) -> Markup:
        """Make a button for each view, and one for each heading, which leads to its first view."""
        groups = []
        for group, topics in GROUPS.items():
            buttons = []
            for topic in topics:
                label = Words(self.language, *topic.domains).say(f"{topic.key}.tab")
                is_shown = topic.key == self.key
                buttons.append(markup.macro("button", "view", topic.key, label, label, is_shown))
            is_current = TOPICS[self.key] in topics
            leads_to = self.key if is_current else topics[0].key
            label = Words(self.language).say(f"group.{group}")
            heading = markup.macro("button", "view", leads_to, label, label, look="topic")
            groups.append((heading, buttons, is_current))
        return markup.macro("tabs", groups)

    def _switch_view(self, _button: str, key: str) -> None:
        if key == self.key or key not in TOPICS:
            return
        with pn.io.hold():
            self.key = key
            self._show_view({})
            self._update_address()

    def _switch_language(self, language: str) -> None:
        with pn.io.hold():
            self._open({**self.query(), "lang": language})
            self._update_address()


def stats_page() -> Any:
    """Build the dashboard for the current visitor, from the request's query and language."""
    keep_offline()
    query = {
        name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()
    }
    dashboard = Dashboard(query, request_language())
    if pn.state.curdoc and pn.state.curdoc.session_context:
        pn.state.on_session_destroyed(lambda _: dashboard.close())
    return dashboard.panel
