"""Every view without a browser: each filter, the URL and the downloads."""

import csv
import html
import io
import re

import pandas as pd
import panel as pn
import pytest

from cinco.core.tables import tables_folder
from cinco.core.texts import LANGUAGES
from cinco.stats import deals
from cinco.training.balance import NAMES, save_balance
from cinco.ui.dashboard.downloads import csv_of, parquet_of
from cinco.ui.dashboard.openings import warm_up
from cinco.ui.dashboard.page import TOPICS, Dashboard
from cinco.ui.plots.words import Words
from cinco.ui.server import background


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    background.warmed(warm_up).wait()


def opened(language="en", **query):
    return Dashboard(query, language)


def markup(dashboard):
    return " ".join(pane.object for pane in dashboard.panel.select(pn.pane.HTML))


@pytest.mark.parametrize("view", TOPICS)
def test_each_end_of_every_filter_gives_an_answer(view):
    dashboard = opened("es", view=view)
    topic = dashboard.topic
    for name in topic.filters:
        options = list(getattr(topic.param[name], "objects", []))
        for option in (*options[:1], *options[-1:], topic.param[name].default):
            setattr(topic, name, option)
            assert html.escape(topic.answer()) in markup(dashboard)
            assert not re.search(r"\bnan\b|[{}]", markup(dashboard))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("view", TOPICS)
def test_every_block_downloads_with_its_headings_translated(view, language):
    shown = opened(language, view=view).shown[view]
    marks = {"sep": ";", "decimal": ","} if language == "es" else {}
    for block in shown.blocks:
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
    assert Words("es").estimate(turns) in dashboard.topic.answer()


def test_a_bad_filter_in_the_url_is_named_and_stays_text():
    page = markup(opened(view="deals", rival="<img src=x>", target="45"))
    assert html.escape("rival = '<img src=x>'") in page and "<img" not in page
    assert html.escape("view = 'nothing'") in markup(opened(view="nothing"))


def test_a_damaged_table_gives_its_remedy_in_place_of_the_view():
    dashboard = opened(view="approximation")
    tables_folder().mkdir()
    (tables_folder() / "approximation-at_once.npz").write_bytes(b"PK")
    dashboard.topic.call = "at_once"
    for page in (dashboard, opened(view="approximation", call="at_once")):
        assert "delete it to use the shipped table" in markup(page)


@pytest.mark.parametrize(
    ("typed", "cause"), [({"deals": "101M"}, "100,000,000"), ({"seed": "x"}, "The seed must")]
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
        (0.59, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], ("All 14 win", "rises at all 5 steps")),
        (0.61, [0.1, 0.2, 0.201, 0.4, 0.3, 0.6], ("Only 13 of 14", "rises at 3 of its 5")),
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
    said = opened(view="balance").topic.answer()
    assert all(part in said for part in (*answer, f"“Swap”, with {worst:.1%}"))
