"""No move is made that nobody chose: not by a skipping tap, a double tap, or typing."""

import pytest
from playwright.sync_api import expect

from tests.browsing import DESKTOP, PHONE
from tests.tavern import action, own

pytestmark = pytest.mark.slow

POSITION = {"hands": [[3, 9, 11], [7, 7, 7]], "centre": [8, 2, 12]}
SLOW = {"animated": True, "script": """localStorage.setItem("cinco.board.speed", '"slow"')"""}
DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])


def middle(guest, selector):
    box = guest(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(guest, spot, until):
    """The second tap comes 100 ms after the first by their own clock, once `until` shows."""
    browser = guest.page.context.new_cdp_session(guest.page)
    now = guest.page.evaluate("Date.now() / 1000") + 1
    for count in (1, 2):
        when, point = {"timestamp": now + count / 10}, dict(zip("xy", spot, strict=True))
        if guest.touch:
            for kind, points in (("touchStart", [point]), ("touchEnd", [])):
                browser.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points} | when
                )
        else:
            for kind in ("mousePressed", "mouseReleased"):
                click = {"type": kind, "button": "left", "clickCount": count}
                browser.send("Input.dispatchMouseEvent", click | point | when)
        expect(guest(until).first).to_be_visible()
    guest.page.wait_for_timeout(300)  # for a move that should not come


@DEVICES
def test_a_tap_that_skips_an_animation_plays_nothing(staged, device):
    guest = staged(device, SLOW, **POSITION)
    guest.play(action("pass"))
    deck = middle(guest, ".deck .stack")
    guest.tap(action("done"))
    expect(guest(".table:is([data-phase=turn], [data-phase=acted])")).to_have_count(0)
    (guest.page.touchscreen.tap if guest.touch else guest.page.mouse.click)(*deck)
    guest.page.wait_for_timeout(300)
    assert (guest.rest(), guest.ranks()) == ("turn", [3, 9, 11])


@DEVICES
def test_a_double_tap_with_the_shears_discards_one_card(staged, device):
    hands, extras = [[3, 9, 11, 12], [7]], [["shears"], []]
    guest = staged(device, mode="standard", hands=hands, centre=[4, 8, 1], extras=extras)
    guest.play(".extra", ".note .go")
    x, y = middle(guest, own(9))
    double_tap(guest, (x + 10, y), until=".pile .card")
    assert guest.ranks() == [3, 11, 12]


def test_a_double_tap_does_not_play_the_cousins_option_that_appears_under_it(server, enter):
    guest = enter(f"{server.url}/cousins", PHONE)
    guest.tap(".banner.york")
    enabled = ":not([aria-disabled=true], .back)"
    while guest(".desk[data-turn]").wait_for() or not guest(f".use{enabled}").count():
        buttons = guest(f".option{enabled}").all() or guest(f".held{enabled}").all()
        buttons[0].dispatch_event("click")
    turn = guest(".desk").get_attribute("data-turn")
    # As one column, whatever comes next lies under the finger.
    guest(".options").evaluate("e => (e.style.cssText = 'display: grid; align-content: start')")
    double_tap(guest, middle(guest, f".use{enabled} >> nth=0"), until=".option:not(.use, .back)")
    expect(guest(".desk")).to_have_attribute("data-turn", turn)


@pytest.mark.parametrize("opener", ["n", ".notepad-button"])
def test_what_is_typed_after_opening_the_notepad_is_notes(server, enter, reader_starts, opener):
    guest = enter(server.url).start()
    hand = guest.hand()
    guest.press(opener) if opener == "n" else guest.tap(opener)
    guest.page.keyboard.type("1 o 2, no 5")
    expect(guest("textarea")).to_have_value("1 o 2, no 5")
    assert (guest.rest(), guest.hand()) == ("turn", hand)
    guest.page.keyboard.press("Escape")
    expect(guest(".notepad-button")).to_be_focused()


def test_a_shortcut_works_on_a_french_or_russian_keyboard(staged):
    guest = staged(**POSITION)
    guest.rest()
    guest(".deck").focus()
    for key, code in (("ы", "KeyS"), ("&", "Digit1")):
        event = {"key": key, "code": code, "bubbles": True, "composed": True}
        guest(".deck").dispatch_event("keydown", event)
    expect(guest(".own")).to_have_count(4)
    assert "Tu mano" in guest.heard()


def test_the_pile_shows_its_last_card_on_top_and_opens(staged):
    guest = staged(**POSITION, discards=[1, 4, 6])
    guest.play(own(9), ".pile")
    on_top = guest(".pile .stack").evaluate(
        """(stack) => {
          const { x, y, width, height } = stack.getBoundingClientRect();
          const card = stack.getRootNode().elementFromPoint(x + width / 2, y + height / 3);
          return card.closest(".card").querySelector("use").getAttribute("href");
        }"""
    )
    assert "9-" in on_top
    guest.tap(".pile")
    expect(guest("dialog .card")).to_have_count(4)


def test_the_arrows_move_within_the_centre(staged):
    guest = staged(**POSITION)
    guest.play(own(9))
    guest(".centre[data-slot='0']").focus()
    guest.press("ArrowRight")
    expect(guest(".centre[data-slot='1']")).to_be_focused()
