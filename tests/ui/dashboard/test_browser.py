"""The dashboard in Chromium: what each view draws is what the tables hold."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from bokeh.client import pull_session
from bokeh.models import ImportedStyleSheet
from playwright.sync_api import expect

import cinco
from cinco.stats import approximations, deals, decisions, house, openings, strength
from cinco.stats.estimates import where
from cinco.ui import doorbell  # noqa: F401 - a pulled session needs its models
from cinco.ui.dashboard import browser  # noqa: F401 - and these
from cinco.ui.plots.words import Words
from tests.browsing import PHONE, Served, wait_until

TABLET = {"viewport": {"width": 810, "height": 1080}, "has_touch": True, "is_mobile": True}
WORDS = Words("en")
DRAWN = """([name, column]) => {
  const data = window.Bokeh?.documents?.[0]?.get_model_by_name(name)?.renderers
    .map((renderer) => renderer.data_source.data).findLast((data) => column in data);
  return data && Array.from(data[column]);
}"""
PLACE = """([name, x, y]) => {
  const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name));
  view.el.scrollIntoView({block: "center"});
  const box = view.el.getBoundingClientRect();
  return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)];
}"""


@pytest.fixture
def stats(server, visit):
    visits = []

    def open_view(query, *device):
        visits.append(visit(f"{server.url}/stats?lang=en&{query}", *device))
        expect(visits[-1].page.locator(".answer")).to_be_visible()
        visits[-1].page.wait_for_function("Bokeh.documents[0].is_idle")
        return visits[-1].page

    yield open_view
    assert [(v.errors, v.outside) for v in visits] == [([], [])] * len(visits)


def draws(page, plot, column, frame):
    def same():
        drawn = np.array(page.evaluate(DRAWN, [plot, column]) or [], float)
        return len(drawn) == len(frame) and np.allclose(drawn, frame["estimate"], equal_nan=True)

    wait_until(same, f"the plot {plot}", lambda s: page.wait_for_timeout(1000 * s))


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.slow
def test_openings_on_a_tablet_follow_the_filters_the_finger_and_the_url(stats):
    page = stats("call=at_once", TABLET)
    choose(page, "Seat", "Second")
    nets = openings.ranking("at_once", "second")
    draws(page, "ranking", "y", nets)
    row = nets.iloc[3]
    page.touchscreen.tap(*page.evaluate(PLACE, ["ranking", row.hand, row.estimate / 2]))
    picked = WORDS.interval(row)
    expect(page.get_by_role("row", name="Net points a deal").first).to_contain_text(picked)
    page.wait_for_url("**card*")
    page.reload()
    expect(page.get_by_role("row", name="Net points a deal").first).to_contain_text(picked)
    expect(page.get_by_role("link", name="Play this position out")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 810


def test_cards_set_out_or_picked_in_the_matrix_show_their_values_and_link_to_their_position(stats):
    page = stats("view=matrix&seat=second")
    page.mouse.click(*page.evaluate(PLACE, ["matrix", "6+", "5·6+"]))
    for name in ("Your hand: 6+", "Put down the 2", "Rival's last action: Replace"):
        press(page, name)
    asked = "hand 2 5 / up 9 / rival 2 / last discard replace / second"
    draws(page, "values", "y", decisions.hinted_moves(asked, graded=True))
    expect(page.locator(".answer")).to_contain_text("With 2·5,")
    expect(page.get_by_role("button", name="Rival's last action: Replace")).to_be_focused()
    address = page.get_by_role("link", name="Play this position out").evaluate("a => a.href")
    assert urlsplit(address).path == "/analysis"
    position = cinco.Position.parse(parse_qs(urlsplit(address).query)["position"][0])
    assert position == cinco.Position.parse(asked)


@pytest.mark.slow
def test_the_explorer_follows_taps_back_a_reload_and_a_typed_line_on_a_small_phone(stats):
    page = stats("view=ranges", {**PHONE, "viewport": {"width": 667, "height": 375}})
    answer = page.locator(".answer")
    page.locator(".steps button", has_text="up 6+").tap()
    page.locator(".steps button", has_text="I discard 2").tap()
    expect(answer).to_contain_text("A low discard that leaves 2 cards is a 5 about")
    assert parse_qs(urlsplit(page.url).query)["line"] == ["up 6+: I discard 2"]
    page.reload()
    expect(page.get_by_role("heading", name="He is to move")).to_be_visible()
    assert page.locator("canvas").first.bounding_box()["y"] < 300
    page.touchscreen.tap(*page.evaluate(PLACE, ["strategy", 0.5, 1.1]))
    expect(page.get_by_role("heading", name="With 1·1·4")).to_be_visible()
    address = page.get_by_role("link", name="Analyse this hand").evaluate("a => a.href")
    assert parse_qs(urlsplit(address).query)["line"] == ["deal 1 1 4 / up 6: he discards 2"]

    press(page, "Back")
    expect(page.get_by_role("heading", name="You are to move")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="With 1·1·4")).to_be_visible()
    page.get_by_label("Line", exact=True).fill("Centro 7: él toma, yo paso / centro 7: él canta")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("a call is made with 1·1·1·2")
    assert page.evaluate("document.documentElement.scrollWidth") <= 667


@pytest.mark.slow
def test_the_rules_laboratory_follows_a_change_of_rule_and_a_reload(stats):
    page = stats("view=rules&deals=20000", PHONE)
    press(page, "Points for a lone 5, B: −")
    both = house.compare(cinco.Rules(), cinco.Rules(deck=40, lone_five=4), 20_000).summary
    endings = where(both, rules=["A", "B"], measure=list(map(str, cinco.Ending)))
    draws(page, "endings", "y", endings)
    page.reload()
    draws(page, "endings", "y", endings)
    assert page.evaluate("document.documentElement.scrollWidth") <= 844


@pytest.mark.slow
def test_each_other_view_draws_its_table(stats):
    page = stats("view=steals")
    choose(page, "Cards in your hand", "2")
    draws(page, "gain", "estimate", decisions.steal_gain(cards=2))
    draws(page, "plans", "y", decisions.two_or_five())
    press(page, "Approximation")
    choose(page, "Player", "Random")
    draws(page, "by_sum", "y", where(approximations.by_final("sum"), player="random", start="late"))
    press(page, "Deals and games")
    choose(page, "Rival", "Greedy")
    draws(page, "results", "y", deals.results("cuervo", "greedy"))
    draws(page, "games", "y", deals.game_lengths("cuervo", "greedy"))
    press(page, "Arena")
    draws(page, "cross", "estimate", strength.arena())
    press(page, "The score")
    choose(page, "Game to", "45 points")
    draws(page, "map", "estimate", strength.equity(target=45))
    press(page, "The hints")
    draws(page, "plot", "y", strength.calibration())


def test_in_spanish_the_filters_stay_and_the_download_follows_them(stats):
    page = stats("view=deals&rival=random")
    press(page, "Español")
    expect(page.get_by_role("heading", name="¿Cómo son las partidas y los juegos?")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_text("↓ CSV").nth(1).click()
    saved = pd.read_csv(download.value.path(), sep=";", decimal=",", encoding="utf-8-sig")
    wanted = deals.results("cuervo", "random")["estimate"].tolist()
    assert saved["Estimación"].tolist() == pytest.approx(wanted)


@pytest.mark.slow
def test_the_laboratory_runs_cancels_compares_and_holds_nobody_up(stats):
    page = stats("view=laboratory&deals=20k&seed=3&player=greedy&rival=random")
    press(page, "Run")
    expect(page.locator(".status")).to_contain_text("20,000 deals in")
    command, python = page.locator("pre").all_inner_texts()
    call = python.partition("run_1 = ")[2].splitlines()[0]
    net = eval(call, {"cinco": cinco}).summary.reset_index().iloc[0]
    expect(page.locator(".answer")).to_contain_text(WORDS.plain(net))
    assert (
        command == "cinco simulate --deals 20000 --players greedy random --call own_turn --seed 3"
    )
    choose(page, "Player", "El Cuervo")
    page.get_by_label("Deals", exact=True).fill("100M")
    press(page, "Run")
    expect(page.locator(".status")).to_contain_text("of 100,000,000 deals; about")
    other = stats("view=arena")
    choose(other, "Call rule", "At once")
    draws(other, "cross", "estimate", strength.arena("at_once"))
    press(page, "Cancel")
    expect(page.locator(".status")).to_contain_text("Cancelled after")
    nets = page.get_by_role("row", name="Net points a deal").first
    expect(nets).to_contain_text(WORDS.estimate(net))
    expect(page.get_by_role("columnheader", name="Difference")).to_be_visible()


def test_a_session_that_the_websocket_starts_takes_no_style_from_outside(server):
    def styles():
        with pull_session(url=f"{server.url}/stats", arguments={"view": "arena"}) as session:
            return [sheet.url for sheet in session.document.select({"type": ImportedStyleSheet})]

    with ThreadPoolExecutor(1) as apart:  # from Playwright's event loop
        urls = apart.submit(styles).result()
    assert urls and all(url.startswith("static/") for url in urls)


@pytest.mark.slow
def test_panel_serves_the_script_and_axe_finds_nothing_serious(visit, home):
    command = ("panel", "serve", "dashboards/stats.py", "--address", "127.0.0.1")
    with Served(home, command) as served:
        seen = visit(f"{served.url}/stats?view=deals")
        expect(seen.page.locator(".answer")).to_contain_text("final más común")
        assert seen.outside == [] and seen.serious_violations() == []
