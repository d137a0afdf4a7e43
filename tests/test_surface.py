import inspect
import re
from enum import Enum
from importlib import import_module

import pytest

from cinco.ui.server.routes import ROUTES
from tests import api_reference, surface
from tests.processes import ROOT, python

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")


def test_nothing_public_comes_or_goes_by_accident():
    snapshot = surface.SNAPSHOT.read_text("utf-8").splitlines()
    advice = "If it is meant, run `python -m tests.surface`, and put any break in CHANGELOG.md."
    assert surface.surface() == snapshot, advice


def public_callables():
    """Yield the name, the docstring and the arguments of each function, class and method."""
    for name, value in surface.public_objects().items():
        if inspect.isroutine(value):
            yield name, value.__doc__, inspect.signature(value).parameters
        elif inspect.isclass(value) and issubclass(value, Enum | Exception):
            yield name, value.__doc__, ()
        elif inspect.isclass(value):
            docstring = f"{value.__doc__}\n{value.__init__.__doc__}"
            is_made = surface.is_made_by_users(name, value)
            yield name, docstring, inspect.signature(value).parameters if is_made else ()
            for member in surface.public_members(value):
                method = getattr(value, member, None)
                if inspect.isfunction(method) or inspect.ismethod(method):
                    yield f"{name}.{member}", method.__doc__, inspect.signature(method).parameters


def test_everything_public_has_an_example():
    assert [name for name, doc, _ in public_callables() if ">>> " not in (doc or "")] == []


def test_everything_public_explains_its_arguments():
    unexplained = [
        f"{name}: {argument}"
        for name, doc, arguments in public_callables()
        for argument in arguments
        if argument != "self" and not re.search(rf"^ +\*{{0,2}}{argument}:", doc or "", re.M)
    ]
    assert unexplained == []


@pytest.mark.slow
def test_the_api_reference_shows_what_is_public_and_fetches_nothing(tmp_path):
    python("-m", "tests.api_reference", tmp_path)
    pages = {
        path.relative_to(tmp_path): path.read_text("utf-8") for path in tmp_path.rglob("*.html")
    }
    for name, _, _ in public_callables():
        module = max((m for m in api_reference.public_names() if name.startswith(f"{m}.")), key=len)
        anchor = name.removeprefix(f"{module}.")
        assert f'id="{anchor}"' in pages[api_reference.page_of(module)], name
    first_page = pages[api_reference.page_of("cinco")]
    assert 'href="cinco/stats/exact.html"' in first_page
    assert 'id="Match.journal"' not in first_page
    fetching = r"""(?:src=|<link[^>]*href=|url\(|@import )["']?(?:https?:)?//"""
    assert [path for path, page in pages.items() if re.search(fetching, page)] == []


def test_the_reference_lists_every_name_command_and_page():
    wanted = {name for package in surface.PACKAGES for name in import_module(package).__all__}
    wanted |= {*surface.STUDIES, *ROUTES, *(name for name, _ in surface.commands())}
    assert wanted - set(re.findall(r"`([^`\n]+)`", REFERENCE)) == set()


def test_the_reference_lists_every_sample_and_some_test_reads_it():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    for sample in (ROOT / "tests/samples").iterdir():
        assert sample.name in REFERENCE and sample.name in tests
