"""The page fits every screen, and axe-core finds nothing serious on it."""

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, PORTRAIT
from tests.tavern import action, assert_fits, hoard


@pytest.mark.parametrize(("cards", "places"), [(1, 1), (9, 9), (12, 12), (40, 12)])
def test_a_hand_of_any_size_fits_and_is_hinted(staged, cards, places):
    guest = staged(PHONE, **hoard(cards))
    guest.rest()
    assert len(guest.hand()) == cards
    expect(guest(".own[data-hint]")).to_have_count(places)
    assert_fits(guest)
    guest.page.set_viewport_size(PHONE["viewport"])
    guest.play(".own >> nth=-1", ".pile")
    assert len(guest.hand()) == cards - 1


def test_a_hoarding_rival_and_the_ending_fit(staged):
    position = hoard(40)
    position["hands"].reverse()
    guest = staged(PHONE, **position, empties=[2, 0])
    guest.rest()
    assert_fits(guest)
    assert guest.play(".own", ".pile") == "over"
    expect(guest(".ending")).to_contain_text("Te quedaste sin cartas por tercera vez")
    assert_fits(guest)
    assert guest.visit.serious_violations() == []


def test_the_menu_the_table_and_every_sheet_fit_and_are_accessible(server, enter, reader_starts):
    uncoached = 'localStorage.setItem("cinco.board.coach", "false")'
    guest = enter(server.url, PHONE, script=uncoached).start("tutorial")

    def check():
        assert_fits(guest)
        assert guest.visit.serious_violations() == []

    guest.play(action("pass"), action("done"))
    check()
    guest.tap(".menu-button")
    expect(guest(".resume button")).to_be_visible()
    check()
    for opener in (".mode[data-mode=tutorial]", ".options-button", guest.button("Mis juegos")):
        guest.tap(opener)
        expect(guest("dialog")).to_be_visible()
        check()
        guest.page.keyboard.press("Escape")

    expect(guest(".turn-phone")).to_be_hidden()
    guest.page.set_viewport_size(PORTRAIT["viewport"])
    expect(guest(".turn-phone")).to_contain_text("Girá el teléfono")
