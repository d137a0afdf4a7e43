"""The dashboard's page: the tabs, the view in hand, and the URL that keeps its filters."""

from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import urlencode

import panel as pn

from cinco.core.checks import brief, named
from cinco.core.tables import TableError
from cinco.core.texts import language_named, render
from cinco.ui.component import request_language
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.approximation import Approximation
from cinco.ui.dashboard.arena import Arena
from cinco.ui.dashboard.balance import Balance
from cinco.ui.dashboard.browser import Browser, Buttons
from cinco.ui.dashboard.calibration import Calibration
from cinco.ui.dashboard.cousins import Cousins
from cinco.ui.dashboard.deals import Deals
from cinco.ui.dashboard.equity import Equity
from cinco.ui.dashboard.experiment import Experiment, read_runs, written_runs
from cinco.ui.dashboard.laboratory import Laboratory
from cinco.ui.dashboard.matrix import Matrix
from cinco.ui.dashboard.openings import Openings
from cinco.ui.dashboard.rules import HouseRules
from cinco.ui.dashboard.steals import Steals
from cinco.ui.dashboard.thumb import Thumb
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.words import Words
from cinco.ui.resources import asset
from cinco.ui.server.panel_internals import keep_offline

TOPICS: dict[str, type[Topic]] = {
    topic.key: topic
    for topic in (
        Openings,
        Thumb,
        Matrix,
        Steals,
        Approximation,
        Deals,
        Arena,
        Equity,
        Calibration,
        Balance,
        Laboratory,
        HouseRules,
        Cousins,
    )
}
_LANGUAGES = {"Español": "es", "English": "en"}


class Shown:
    """A topic on the page. Any change to its filters repaints it in place."""

    def __init__(self, topic: Topic) -> None:
        topic.prepare()
        self.topic, self.blocks = topic, topic.blocks()
        self.headline, self.foot = parts.html("headline"), parts.html("foot")
        self.python = Buttons(topic.tap)
        self._write()
        say = topic.words.say
        heading = parts.tag("h3", say("python")) + parts.tag("p", say("python.note"))
        python = parts.box("wide-sheet", parts.html("heading", heading), self.python)
        sheets = parts.box("sheets", *(block.panel for block in self.blocks), python)
        self.panel = parts.box("view", self.headline, sheets, self.foot)
        topic.param.watch(self._repaint, list(topic.param))

    def _repaint(self, *_: object) -> None:
        with pn.io.hold():
            try:
                self.topic.prepare()
                for block in self.blocks:
                    block.refresh()
                self._write()
            except TableError as error:
                self.headline.object = parts.tag(
                    "p", render(error, self.topic.words.language), "notice"
                )

    def _write(self) -> None:
        topic, words = self.topic, self.topic.words
        question = parts.tag("h2", topic.say("question"))
        self.headline.object = question + parts.tag("p", topic.answer(), "answer")
        self.code = topic.python([cell for block in self.blocks if (cell := block.cell())])
        copy = parts.button("copy", words.say("copied"), words.say("copy"), words.say("copy"))
        code = f'<pre tabindex="0">{escape(self.code)}</pre>'
        self.python.markup = f'<div class="python">{copy}{code}</div>'
        made = (
            words.say("made_by", count=p["samples"], command=p["command"])
            for p in (table.provenance for table in topic.sources())
        )
        self.foot.object = "".join(parts.tag("p", line) for line in (words.say("foot"), *made))


class Dashboard:
    """`query` is the URL's: `view`, `lang` and the view's filters."""

    def __init__(self, query: Mapping[str, str], language: str) -> None:
        self.browser, self.language, self.key = Browser(), language, next(iter(TOPICS))
        self.browser.went_to = self._go_to
        self._runs: list[Experiment] = []  # the laboratory's, which outlast its view
        self.shown: dict[str, Shown] = {}
        self.panel = parts.box("page")
        self.panel.stylesheets = [asset("common/theme.css"), *self.panel.stylesheets]
        self._open(query)

    @property
    def topic(self) -> Topic:
        return self.shown[self.key].topic

    def query(self) -> dict[str, str]:
        filters = self.topic.query() if self.key in self.shown else {}
        runs = {"runs": written_runs(self._runs)} if self._runs else {}
        return {"view": self.key, "lang": self.language, **filters, **runs}

    def close(self) -> None:
        """The visitor has left."""
        for run in self._runs:
            run.cancel.set()
        self._close_views()

    def _close_views(self) -> None:
        for shown in self.shown.values():
            shown.topic.close()

    def _open(self, query: Mapping[str, str]) -> None:
        self._close_views()
        self.shown.clear()
        self._ignored: list[str] = []
        self._obey("lang", query, lambda text: setattr(self, "language", language_named(text)))
        self._obey("view", query, lambda text: setattr(self, "key", named("view", text, TOPICS)))
        if not self._runs:
            self._obey("runs", query, lambda text: self._runs.extend(read_runs(text)))
        self.browser.speak(self.language)
        self._stage, self._notice = parts.box("stage"), parts.html("notices")
        self._show(query)
        self.panel.objects = [
            self._masthead(),
            self._tabs(),
            self._notice,
            self._stage,
            self.browser,
        ]

    def _obey(self, name: str, query: Mapping[str, str], setter: Any) -> None:
        try:
            if name in query:
                setter(query[name])
        except ValueError:
            self._ignored.append(f"{name} = {brief(query[name])}")

    def _show(self, query: Mapping[str, str]) -> None:
        notices = []
        try:
            if self.key not in self.shown:
                self.shown[self.key] = Shown(self._filtered(query))
            self._stage.objects = [self.shown[self.key].panel]
        except TableError as error:
            self._stage.objects, notices = [], [render(error, self.language)]
        notices += [Words(self.language).say("ignored", what=what) for what in self._ignored]
        self._notice.object = "".join(parts.tag("p", notice, "notice") for notice in notices)
        self._ignored = []

    def _filtered(self, query: Mapping[str, str]) -> Topic:
        topic = TOPICS[self.key](self.language)
        for name in topic.filters:
            self._obey(name, query, lambda text, name=name: topic.set_filter(name, text))
        if isinstance(topic, Laboratory):
            topic.take_over(self._runs, self._remember)
        topic.param.watch(self._remember, topic.filters)
        return topic

    def _remember(self, *_: object) -> None:
        self.browser.search = f"?{urlencode(self.query())}"

    def _go_to(self, query: Mapping[str, str]) -> None:
        """Back changes the view and its filters, but neither the language nor the runs."""
        with pn.io.hold():
            self.browser.search, self.key = "", next(iter(TOPICS))
            self._open({**query, "lang": self.language})

    def _masthead(self) -> Any:
        words = Words(self.language)
        title = parts.link("./", words.say("back"), "back") + parts.tag("h1", words.say("title"))
        languages = _buttons("languages", _LANGUAGES, self.language, self._translate)
        return parts.box("masthead", parts.html("title", title), languages)

    def _tabs(self) -> Any:
        names = {Words(self.language, *t.domains).say(f"{k}.tab"): k for k, t in TOPICS.items()}
        return _buttons("tabs", names, self.key, self._switch)

    def _switch(self, key: str) -> None:
        with pn.io.hold():
            self.key = key
            self._show({})
            self._remember()

    def _translate(self, language: str) -> None:
        with pn.io.hold():
            self._open({**self.query(), "lang": language})
            self._remember()


def stats_page() -> Any:
    """The page for this visitor."""
    keep_offline()
    query = {
        name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()
    }
    dashboard = Dashboard(query, request_language())
    if pn.state.curdoc and pn.state.curdoc.session_context:
        pn.state.on_session_destroyed(lambda _: dashboard.close())
    return dashboard.panel


def _buttons(look: str, options: dict[str, str], value: str, chosen: Any) -> Any:
    buttons = parts.widget(pn.widgets.RadioButtonGroup, look, options=options, value=value)
    buttons.param.watch(lambda event: chosen(event.new), "value")
    return buttons
