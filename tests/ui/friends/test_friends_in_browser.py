"""Two real browsers, one of them a phone; and a server that others can reach."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, Served, free_port, wait_until
from tests.processes import ROOT
from tests.tavern import LANDSCAPES, NO_ANIMATIONS, RAW_KEY, Guest, action, assert_fits, cards_in

PLAY = ("cinco", "play", "--no-browser")
LONG_NAME = "<i>María de los Ángeles"


def invitation(host):
    host.tap(host.button("Con un amigo"))
    link = host.page.get_by_role("textbox", name="Enlace", exact=True)
    expect(link).to_have_value(re.compile("invite="))
    return link.input_value()


def sit_down(guest):
    guest.tap(guest.button("Sentarme"))
    return guest


def by_turn(*guests):
    wait_until(lambda: all(guest(".table[data-step]").count() for guest in guests), "the table")
    return sorted(guests, key=lambda guest: guest(".table[data-phase=waiting]").count())


def exchange_turns(*guests):
    mover, other = by_turn(*guests)
    mover.play(action("draw"))
    mover.tap(action("done"))
    other.play(action("pass"))
    other.tap(action("done"))
    mover.rest()
    assert len(mover.hand()) == 4
    return mover, other


@pytest.mark.slow
def test_two_browsers_play_through_a_reload_and_a_kill_to_a_rematch(home, visit):
    with Served(home) as served:
        host = Guest(visit(served.url, script=NO_ANIMATIONS))
        link = invitation(host)
        expect(host(".warning")).to_contain_text("cinco play --host 0.0.0.0")
        host.page.get_by_role("textbox", name="Tu nombre").fill(LONG_NAME)
        host.tap(host.button("Copiar"))
        assert_fits(host)
        assert host.visit.serious_violations() == []
        host.page.reload()
        guest = sit_down(Guest(visit(link, PHONE, script=NO_ANIMATIONS)))
        mover, other = exchange_turns(host, guest)
        assert not set(mover.hand()) & cards_in(" ".join(map(str, other.visit.frames[-12:])))
        expect(guest(".rival-plate")).to_contain_text(LONG_NAME)
        assert_fits(guest)
        third = Guest(visit(link))
        expect(third("dialog")).to_contain_text("La mesa está llena")

        hand = mover.hand()
        served.kill()
        mover.tap(action("pass"))
        served.start()
        expect(mover(".table")).to_have_attribute("data-phase", "acted")
        other.page.reload()
        mover.tap(action("done"))
        assert other.rest() == "turn" and mover.hand() == hand

        for each in (host, guest):
            each.tap(".company")
            each.tap("label:has([name=friends-hints][value=true])")
            if each is guest:
                assert_fits(each)
            each.tap("dialog .close-button")
        expect(other(".guide")).to_be_visible()
        expect(host(".company")).to_contain_text("Con pistas")
        expect(host(".shell-toast")).to_be_empty()  # the news of the hints lay over the table
        assert_fits(other)
        guest.tap(".menu-button")
        expect(host(".company")).to_contain_text("no está")
        guest.tap(".resume button")
        guest.tap(".company")
        guest.tap(guest.button("Abandonar"))
        guest.tap(guest.button("Sí, abandonar"))
        expect(host(".ending")).to_contain_text("Jugador 2 abandonó")
        assert_fits(guest)
        finished = host.page.url
        host.tap(host.button("Revancha"))
        guest.tap(guest.button("Aceptar la revancha"))
        expect(host.page).not_to_have_url(finished)
        assert not RAW_KEY.search(by_turn(host, guest)[0](".room").inner_text())


@pytest.mark.slow
def test_two_people_share_a_phone(server, enter):
    guest = enter(server.url, PHONE)
    invitation(guest)
    guest.tap(guest.button("En este dispositivo"))
    guest.page.get_by_role("textbox", name="Jugador 1").fill("Ana")
    assert_fits(guest)
    guest.tap(guest.button("Empezar"))
    hands = []
    for _ in range(2):
        expect(guest(".cover")).to_be_visible()
        assert guest.hand() == []
        guest.tap(".cover .go")
        guest.play(action("pass"))
        hands.append(set(guest.hand()))
        guest.tap(action("done"))
    expect(guest(".cover")).to_be_visible()
    assert_fits(guest)
    assert len(hands[0] | hands[1]) == 6
    for step in (".cover .go", ".company", "text=Abandonar >> nth=-1", ".sure"):
        guest.tap(step)
    assert_fits(guest)
    guest.tap(guest.button("Repaso: Jugador 2"))
    expect(guest(".rival-plate")).to_contain_text("Ana")


@pytest.mark.slow
def test_the_cousins_war_has_the_same_table(server, enter):
    host = enter(f"{server.url}/cousins")
    link = invitation(host)
    assert_fits(host)
    guest = sit_down(enter(link, PHONE))
    turn = (ROOT / "tests/ui/cousins_turn.js").read_text("utf-8")
    movers = set()
    for _ in range(8):
        (mover,) = wait_until(
            lambda: [g for g in (host, guest) if g(".desk[data-turn]").count()], "a turn"
        )
        mover(".desk").evaluate(turn)
        movers.add(mover)
    assert len(movers) == 2
    assert_fits(guest, LANDSCAPES)
    for step in (".company", "text=Abandonar >> nth=-1", ".sure"):
        host.tap(step)
    expect(guest(".verdict")).to_contain_text("York abandonó")
    guest.tap(guest.button("Revancha"))
    host.tap(host.button("Aceptar la revancha"))
    expect(guest(".camp[data-mine]")).to_contain_text("York")


@pytest.mark.slow
def test_a_class_on_a_shared_server_needs_no_key(home, enter):
    with Served(home, (*PLAY, "--host", "0.0.0.0")) as served:
        key = wait_until(lambda: re.search(r"key=\w+", served.log.read_text("utf-8")), "it")[0]
        teacher = enter(f"{served.url}/class?{key}")
        teacher.page.get_by_role("textbox", name="Nombre de la clase").fill("5.º B")
        assert_fits(teacher)
        teacher.tap(teacher.button("Crear"))
        link = teacher.page.get_by_role("textbox", name="Enlace")
        expect(link).to_have_value(re.compile("code="))
        assert key not in link.input_value()
        pupils = [enter(f"{served.url}/class?{urlsplit(link.input_value()).query}", PHONE)]
        pupils.append(enter(served.url, PHONE))
        pupils[1].visit.errors.clear()  # the door's 403
        pupils[1].page.get_by_label("código de tu clase").fill(
            teacher(".class-code").inner_text().lower()
        )
        pupils[1].tap(pupils[1].button("Entrar"))
        for pupil, name in zip(pupils, ("Ana", LONG_NAME), strict=True):
            pupil.page.get_by_role("textbox", name="Tu nombre").fill(name)
            pupil.tap(pupil.button("Entrar"))
            expect(pupil("h2")).to_have_text(f"Hola, {name}")
        assert_fits(pupils[0])
        expect(teacher(".presence[data-present=true]")).to_have_count(2)
        teacher.tap(teacher.button("Armar parejas"))
        exchange_turns(*pupils)
        expect(teacher("tbody")).to_contain_text(f"0–0 con {LONG_NAME}")
        assert_fits(teacher)
        assert teacher.visit.serious_violations() == []
        with teacher.page.expect_download() as download:
            teacher.tap(teacher.button("Descargar CSV"))
        assert download.value.path().read_bytes().startswith("\ufeffNombre;".encode())
        for guest in (teacher, *pupils):
            guest.page.close()


@contextmanager
def nginx(folder, port, upstream, cut):
    """The documented configuration, on loopback, with a certificate of its own."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("no nginx and openssl on PATH")
    documented = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/serving.md").read_text("utf-8"), re.S
    )[1]
    location = documented.replace("127.0.0.1:5055/", f"127.0.0.1:{upstream}" + "/" * cut)
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=tavern.test"
    subprocess.run(
        [*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    temporary = " ".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port} ssl; "
        f"ssl_certificate {certificate}; ssl_certificate_key {key}; {location} }} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as proxy:
        try:
            wait_until((folder / "pid").exists, "nginx")
            yield
        finally:
            proxy.kill()


@pytest.mark.parametrize("cut", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_behind_a_proxy_with_https_and_a_prefix(cut, home, tmp_path, enter):
    port = free_port()
    public, astray = f"https://tavern.test:{port}/cinco/", []
    with (
        Served(home, (*PLAY, "--public-url", public)) as served,
        nginx(tmp_path, port, served.port, cut),
    ):

        def arrive(url, *device):
            def watch(page):
                page.on("response", lambda r: r.status >= 400 and astray.append(r.url))

            return enter(url, *device, ignore_https_errors=True, prepare=watch)

        printed = re.escape(public) + r"\?key=\w+"
        host = arrive(
            wait_until(lambda: re.search(printed, served.log.read_text("utf-8")), "it")[0]
        )
        link = invitation(host)
        assert link.startswith(f"{public}?invite=") and host(".warning").is_hidden()
        guest = sit_down(arrive(link, PHONE))
        exchange_turns(host, guest)
        assert guest.page.url == host.page.url and guest.page.evaluate("isSecureContext")
        cookies = {(c["path"], c["secure"]) for c in guest.page.context.cookies() if c["httpOnly"]}
        assert cookies == {("/cinco", True)}
        guest.page.goto(f"{public}stats?view=arena")
        expect(guest(".answer")).to_be_visible()
        assert astray == []
        for each in (host, guest):
            each.page.close()
