import json
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest

import cinco.ui

MODULES = Path(cinco.ui.__file__).parent / "assets/common/sound"
PROBE = Path(__file__).with_name("sound_probe.js")
EFFECTS = ("card", "shuffle", "steal", "call", "win", "lose", "tap", "extra", "foiled")
MUSIC_PEAK, EFFECT_PEAK = 0.65, 0.35  # together, at full volume, they still do not clip


@pytest.fixture
def page(chromium):
    imports = {
        f"cinco/common/sound/{path.stem}": "data:text/javascript;base64,"
        + b64encode(path.read_bytes()).decode()
        for path in MODULES.glob("*.js")
    }
    page = chromium.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.set_content(
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>'
        '<button onclick="sound.start()">Tap</button>'
    )
    page.add_script_tag(path=PROBE, type="module")
    page.wait_for_function("window.probe")
    yield page
    page.close()
    assert errors == []


def wait_for_state(page, state):
    page.wait_for_function("state => contexts.at(-1).state === state", arg=state)


@pytest.mark.slow
def test_each_piece_sounds_throughout_never_clips_and_gives_way_to_the_next(page):
    pieces = page.evaluate("probe.pieces.map(({title, seconds}) => [title, seconds])")
    assert len(dict(pieces)) == len(pieces) >= 4
    for track, (title, seconds) in enumerate(pieces):
        heard = page.evaluate("args => probe.record(...args)", [track, int(seconds) + 6])
        assert seconds > 60, title
        assert min(heard["peaks"][: int(seconds) - 1]) > 0.02, title
        assert max(heard["peaks"]) < MUSIC_PEAK, title
        assert heard["titles"] == [title, pieces[(track + 1) % len(pieces)][0]]


def test_every_note_played_is_within_three_cents(page):
    pitches = page.evaluate("[...new Set(probe.pieces.flatMap(p => p.notes.map(n => n.pitch)))]")
    assert len(pitches) > 24
    for pitch in pitches:
        rate, samples = json.loads(page.evaluate("pitch => probe.note(pitch)", pitch))
        spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 2**19))
        loudest = spectrum.argmax() * rate / 2**19
        assert 69 + 12 * np.log2(loudest / 440) == pytest.approx(pitch, abs=0.03)


def test_a_bar_of_the_wrong_length_is_refused(page):
    piece = {"steps": 6, "accompaniment": [], "form": "A", "parts": {"A": "Am A4:5"}}
    with pytest.raises(Exception, match="has 5 steps, not 6"):
        page.evaluate("piece => probe.perform(piece)", piece)


def test_effects_are_audible_soft_and_short(page):
    assert sorted(page.evaluate("probe.effects")) == sorted(EFFECTS)
    for name in EFFECTS:
        peaks = page.evaluate("name => probe.effect(name)", name)
        assert 0.05 < max(peaks) < EFFECT_PEAK, name
        assert peaks[-1] < 0.001, name


def test_nothing_starts_before_the_first_tap(page):
    page.evaluate(
        "sound.setMusicVolume(1), sound.setMuted(false), sound.play('card'), sound.stop()"
    )
    assert page.evaluate("[contexts.length, titles]") == [0, []]
    page.dblclick("button")
    wait_for_state(page, "running")
    page.wait_for_function("titles.length")
    assert page.evaluate("[contexts.length, titles.length]") == [1, 1]


def test_muting_or_hiding_the_page_pauses_and_stopping_lets_go(page):
    hide = """value => {
        Object.defineProperty(document, 'hidden', {value, configurable: true});
        document.dispatchEvent(new Event('visibilitychange'));
    }"""
    page.click("button")
    for silence in ("muted => sound.setMuted(muted)", hide):
        page.evaluate(silence, True)
        wait_for_state(page, "suspended")
        page.evaluate(silence, False)
        wait_for_state(page, "running")
    page.evaluate("sound.stop()")
    wait_for_state(page, "closed")
    page.click("button")
    wait_for_state(page, "running")


def test_a_browser_without_sound_plays_in_silence(page):
    page.evaluate("window.AudioContext = undefined")
    page.click("button")
    page.evaluate("sound.play('win'), sound.setEffectsVolume(0.5), sound.setMuted(true)")
    assert page.evaluate("titles") == []
