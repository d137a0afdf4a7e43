import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE
from tests.tavern import assert_fits


@pytest.mark.slow
def test_house_rules_chosen_on_the_menu_are_dealt_kept_and_stated(server, enter):
    guest = enter(server.url, PHONE)
    guest.tap(".options-button")
    guest.tap("dialog .field:has-text('Reglas de la casa') button")
    guest.page.get_by_label("Puntos del 5 solo").select_option("3")
    guest.tap("label:has([name=deck][value='40'])")
    guest.tap("label:has([name=hand_size][value='5'])")
    assert_fits(guest)
    guest.tap(".close-button")
    expect(guest(".house-sign")).to_contain_text("40 cartas")
    assert_fits(guest)
    guest.start("tutorial")
    guest.page.reload()
    guest.rest()
    assert not {8, 9} & set(guest.ranks()) and len(guest.ranks()) >= 4  # he may have stolen one
    expect(guest(".guide")).to_contain_text("otras reglas")
    assert_fits(guest)
    guest.tap(".manual-button")
    expect(guest("dialog")).to_contain_text("vale 3 puntos")
    expect(guest("dialog")).to_contain_text("Las 27 que sobran son el mazo")
    assert_fits(guest)
