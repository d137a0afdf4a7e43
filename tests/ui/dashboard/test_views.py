"""Every view without a browser: each filter, the URL and the downloads."""

import csv
import io
import re
import shutil
from pathlib import Path

import pandas as pd
import panel as pn
import pytest
from markupsafe import escape

from cinco.core.tables import tables_folder
from cinco.core.texts import LANGUAGES
from cinco.stats import deals, decisions, openings
from cinco.training.balance import NAMES, save_balance
from cinco.ui.dashboard import widgets
from cinco.ui.dashboard.blocks import Chart, Figures
from cinco.ui.dashboard.browser import Buttons
from cinco.ui.dashboard.downloads import csv_of, parquet_of
from cinco.ui.dashboard.markup import group, macro, table
from cinco.ui.dashboard.moves import warm_up
from cinco.ui.dashboard.page import TOPICS, Dashboard
from cinco.ui.plots.words import Words
from cinco.ui.server import background
from tests.processes import wait_until


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    background.start_warm_up(warm_up).wait()


def opened(language="en", **query):
    """With any simulation that it starts finished."""
    small = {"deals": "20000"} if query.get("view") == "rules" else {}
    dashboard = Dashboard(small | query, language)
    if small:
        dashboard.topic.job.finished.wait()
        dashboard.topic.repaint()
    return dashboard


def figures_in(shown):
    return [block for block in shown.blocks if isinstance(block, Figures)]


def markup(dashboard):
    panes = [pane.object for pane in dashboard.panel.select(pn.pane.HTML)]
    return " ".join([*panes, *(buttons.markup for buttons in dashboard.panel.select(Buttons))])


@pytest.mark.parametrize("view", TOPICS)
@pytest.mark.slow
def test_each_end_of_every_filter_gives_an_answer(view):
    dashboard = opened("es", view=view)
    topic = dashboard.topic
    for name in topic.filters:
        options = list(getattr(topic.param[name], "objects", []))
        for option in (*options[:1], *options[-1:], topic.param[name].default):
            setattr(topic, name, option)
            assert escape(topic.answer()) in markup(dashboard)
            assert not re.search(r"\bnan\b|[{}]", markup(dashboard))
    dashboard.close()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("view", TOPICS)
def test_every_block_downloads_with_its_headings_translated(view, language):
    shown = opened(language, view=view).shown[view]
    marks = {"sep": ";", "decimal": ","} if language == "es" else {}
    for block in figures_in(shown):
        frame = block.data().reset_index(drop=True)
        pd.testing.assert_frame_equal(pd.read_parquet(parquet_of(frame)), frame, check_dtype=False)
        read = pd.read_csv(csv_of(frame, shown.topic.words), encoding="utf-8-sig", **marks)
        assert read.shape == frame.shape and not set(read) & set(frame)
        assert not re.search(r"[{}]|\.\d$", "\n".join(read), re.M)  # unfilled, or there twice
        for name in frame.select_dtypes(float):
            column = read.iloc[:, frame.columns.get_loc(name)]
            assert column.tolist() == pytest.approx(frame[name].tolist(), nan_ok=True)


def test_a_spanish_csv_opens_in_a_spanish_spreadsheet():
    frame = pd.DataFrame({"measure": ["approximation", "=1+1"], "estimate": [-0.25, 1234.5]})
    content = csv_of(frame, Words("es")).read()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";"))
    assert rows == [["Medida", "Estimación"], ["Aproximación", "-0,25"], ["'=1+1", "1234,5"]]


def test_the_url_holds_the_filters_that_changed():
    dashboard = opened(view="Deals", rival=" RANDOM ", lang="es-AR")
    dashboard.topic.target = 45
    assert dashboard.browser.search == "?view=deals&lang=es&rival=random&target=45"
    turns = deals.summary("cuervo", "random").query("measure == 'turns'").iloc[0]
    assert Words("es").estimate(turns) in markup(dashboard)


def test_a_bad_filter_in_the_url_is_named_and_stays_text():
    page = markup(opened(view="deals", rival="<img src=x>", target="45"))
    assert escape("rival = '<img src=x>'") in page and "<img" not in page
    assert escape("view = 'nothing'") in markup(opened(view="nothing"))


def test_plain_text_is_escaped_once_wherever_it_is_put():
    typed = '"><img src=x>'
    pieces = [
        typed,
        group(typed, [typed]),
        table([typed], [[typed, typed]]) + typed,
        macro("button", typed, typed, typed, typed),
        macro("link", typed, typed),
        macro("python", typed, typed, typed),
    ]
    buttons = Buttons(print)
    for piece in pieces:
        buttons.set_html(piece)
        for shown in (widgets.html_pane("body", piece).object, buttons.markup):
            assert shown.count("img") == shown.count("&#34;&gt;&lt;img src=x&gt;") > 0


def test_a_damaged_table_gives_its_remedy_in_place_of_the_view():
    dashboard = opened(view="approximation")
    tables_folder().mkdir()
    (tables_folder() / "approximation-at_once.npz").write_bytes(b"PK")
    dashboard.topic.call = "at_once"
    for page in (dashboard, opened(view="approximation", call="at_once")):
        assert "delete it to use the shipped table" in markup(page)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"deals": "101M"}, "100,000,000"),
        ({"seed": "x"}, "The seed must"),
        ({"seed": "9" * 25}, "it has 25 digits. Use 19 or fewer"),
    ],
)
def test_the_laboratory_refuses_what_it_cannot_run(typed, cause):
    dashboard = opened(view="laboratory", **typed)
    dashboard.topic.start()
    assert cause in markup(dashboard) and not dashboard.topic.runs


@pytest.mark.parametrize(
    ("language", "measure", "value", "error", "written"),
    [
        ("en", "net", -0.2951, 0.004, "−0.295"),
        ("es", "net", 1.5, 0.3, "+1,50"),
        ("es", "win", 0.000012, 0.000004, "0,0012\u202f%"),
        ("en", "turns", 1234.567, 0, "1,234.57"),
        ("en", "win", float("nan"), float("nan"), "–"),
    ],
)
def test_a_figure_has_the_decimals_that_its_error_warrants(
    language, measure, value, error, written
):
    assert Words(language).figure(measure, value, error) == written


@pytest.mark.parametrize(
    ("worst", "rungs", "answer"),
    [
        (0.59, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], ("All 8 win", "rises at all 5 steps")),
        (0.61, [0.1, 0.2, 0.201, 0.4, 0.3, 0.6], ("Only 7 of 8", "rises at 3 of its 5")),
    ],
)
def test_the_balance_is_judged_from_its_table(worst, rungs, answer):
    def rows(estimates):
        return [(estimate, 0.01) for estimate in estimates]

    games = [worst if name == "swap" else 0.5 for name in NAMES["extras"]]
    arrays = {f"extra_{name}": rows(games) for name in ("games", "net", "used")}
    arrays |= {f"mode_{name}": rows([1, 1, 1]) for name in ("turns", "starter_net")}
    made = {"seed": 0, "command": "a test", "samples": 100}
    save_balance(arrays | {"ladder_games": rows(rungs)}, tables_folder(), **made)
    said = markup(opened(view="balance"))
    assert all(part in said for part in (*answer, f"“Swap”, with {worst:.1%}"))


def pasted(dashboard):
    """The names that the view's Python leaves in a notebook."""
    names = {"display": lambda shown: None}
    exec(dashboard.shown[dashboard.key].code, names)
    return names


@pytest.fixture
def _notebook(monkeypatch):
    monkeypatch.setattr("cinco.ui.notebook.start", lambda language: None)


@pytest.mark.usefixtures("_notebook")
@pytest.mark.parametrize("view", [view for view in TOPICS if view not in ("laboratory", "rules")])
def test_the_python_gives_every_frame_of_its_view(view):
    dashboard = opened(view=view, call="at_once", seat="second", rival="greedy", attackers="5")
    names = pasted(dashboard)
    for block in figures_in(dashboard.shown[view]):
        pd.testing.assert_frame_equal(names[f"{block.name}_frame"], block.data())


@pytest.mark.usefixtures("_notebook")
@pytest.mark.slow
def test_the_rules_laboratory_shows_what_its_python_gives_and_what_is_unlearned():
    dashboard = opened(view="rules", b_deck="48", b_forfeit_empties="1")
    names, blocks = pasted(dashboard), {b.name: b for b in dashboard.shown["rules"].blocks}
    pd.testing.assert_frame_equal(names["summary"], blocks["figures"].data())
    pd.testing.assert_frame_equal(names["decisions"], blocks["decisions"].data())
    assert re.search("changes most is “(Forfeit|Sum of 5)”", dashboard.topic.answer())
    assert "cinco train --call own_turn --rule forfeit_empties=1" in markup(dashboard)
    assert "cinco train" not in markup(opened(view="rules"))


@pytest.mark.usefixtures("_notebook")
def test_the_laboratory_has_no_chart_before_a_run_and_a_cancelled_one_can_be_repeated():
    dashboard = opened(view="laboratory", deals="100M", player="greedy")
    charts = [b for b in dashboard.shown["laboratory"].blocks if isinstance(b, Chart)]
    assert not any(chart.panel.visible for chart in charts)
    dashboard.topic.start()
    (run,) = dashboard.topic.runs
    wait_until(lambda: run.latest)
    dashboard.topic.cancel()
    run.finished.wait()
    dashboard.topic.repaint()
    assert all(chart.panel.visible for chart in charts)
    assert f"cinco simulate --deals {run.latest.deals} " in markup(dashboard)
    assert pasted(dashboard)["run_1"].points == run.latest.points


@pytest.mark.parametrize("call", ["own_turn", "at_once"])
def test_the_steals_headline_is_a_clear_gain_of_enough_cases_and_cells_of_few_are_faint(call):
    shown = opened(view="steals", call=call, cards="1").shown["steals"]
    gains = decisions.steal_gain(call, cards=1)
    plot = shown.blocks[0].panel.select(pn.pane.Bokeh)[0].object
    cells = plot.select_one({"name": "cells"}).data_source
    is_few = gains["samples"].between(1, 99)
    assert is_few.any() and (cells.data["alpha"] < 1).tolist() == is_few.tolist()

    clear = gains[(gains["samples"] >= 100) & (gains["estimate"] > 3.1 * gains["error"])]
    assert bool(cells.selected.indices) == ("most surely" in shown.topic.answer())
    assert cells.selected.indices or clear.empty
    for row in gains.iloc[cells.selected.indices].itertuples():
        assert row.samples >= 100 and row.lower > 0
        assert Words().plain(row) in shown.topic.answer()


@pytest.mark.slow
def test_identical_rules_change_no_ending_and_no_decision():
    dashboard = opened(view="rules", b_deck="48")
    assert "Deals end alike" in dashboard.topic.answer()
    assert "None changed by more than luck" in markup(dashboard)
    assert "None changed" not in markup(opened(view="rules", b_no_repeat="False"))


def test_a_heading_leads_to_its_first_view_and_every_view_has_a_tab():
    page = markup(opened(view="equity"))
    assert all(f'value="{view}"' in page for view in TOPICS)
    headings = re.findall(r'class="topic" name="view" aria-label="[^"]+" value="(\w+)"', page)
    assert headings == ["openings", "equity", "arena", "balance"]


def test_figures_of_another_strategy_are_not_passed_off_as_his():
    assert "another strategy" not in markup(opened(view="deals"))
    tables_folder().mkdir()
    sample = Path(__file__).parents[2] / "samples" / "strategy-1.npz"
    shutil.copy(sample, tables_folder() / "cuervo-own_turn.npz")
    assert "another strategy" in markup(opened(view="deals"))


def test_the_openings_headline_names_every_tie_or_counts_it():
    for measure in ("net", "lone_five", "sum_five"):
        best = openings.ranking(measure=measure).query("standing == 'best'")["hand"].tolist()
        said = opened(view="openings", measure=measure).topic.answer()
        assert all(hand in said for hand in best[:4]) and ("tie" in said) == (len(best) > 1)


def test_an_opening_can_follow_a_steal_and_its_moves_include_one():
    dashboard = opened(view="openings", seat="second", rival_last="steal")
    position = dashboard.topic.position()
    assert (position.hand, position.known, position.rival_cards) == ((2, 5), (11,), 4)
    assert "<th>Steal</th>" in markup(dashboard)


def test_cards_are_set_out_by_taps_and_a_stray_one_changes_nothing():
    topic = opened(view="matrix").topic
    taps = "lift 1", "rank 1", "size more", "rank 4", "lift up", "rank 5", "rival_cards 1"
    for tap in (*taps, "lift 7", "rank 13", "size more", "seat nobody", "words x"):
        topic.tap(*tap.split())
    assert str(topic.position()).startswith("hand 1 2 4 / up 5 / rival 1")
    topic.tap("lift", "1")
    topic.tap("size", "fewer")
    assert topic.query() == {"face_up": "5", "rival_cards": "1", "hand": "1·4"}


def test_the_matrix_of_three_cards_is_nearly_full():
    blocks = {
        block.name: block for block in opened(view="matrix", cards="3").shown["matrix"].blocks
    }
    assert (blocks["matrix"].data()["samples"] > 0).mean() > 0.9
