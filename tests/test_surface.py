import re
from importlib import import_module

from cinco.ui.server.routes import ROUTES
from tests import surface
from tests.processes import ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")


def test_nothing_public_comes_or_goes_by_accident():
    pinned, now = set(surface.PINNED.read_text("utf-8").splitlines()), set(surface.surface())
    gone, new = (
        [line for line in pinned if not surface.still_holds(line, now)],
        sorted(now - pinned),
    )
    assert (gone, new) == ([], []), "`python -m tests.surface` pins what is new. Nothing may go."


def test_a_signature_may_only_gain_optional_parameters():
    holds = [
        surface.still_holds("f(a)", {now}) for now in ("f(a, *, b=1)", "f(a, b)", "f(ab)", "g(a)")
    ]
    assert holds == [True, False, False, False]


def test_the_reference_lists_every_name_command_and_page():
    wanted = {name for package in surface.PACKAGES for name in import_module(package).__all__}
    wanted |= {*surface.STUDIES, *ROUTES, *(name for name, _ in surface.commands())}
    assert wanted - set(re.findall(r"`([^`\n]+)`", REFERENCE)) == set()


def test_the_reference_lists_every_sample_and_some_test_reads_it():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    for sample in (ROOT / "tests/samples").iterdir():
        assert sample.name in REFERENCE and sample.name in tests
