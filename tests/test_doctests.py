"""Every example in the package's docstrings runs, and prints what it shows."""

import ast
import doctest
from importlib import import_module

import pytest

from cinco.game.scenes import READER
from tests.processes import ROOT

SOURCES = [path for path in sorted(ROOT.glob("cinco/**/*.py")) if b">>> " in path.read_bytes()]


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def docstrings_in(path):
    """Read them from the source, since doctest's finder misses those of kernels and fields."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Expr(value=ast.Constant(value=str(docstring))):
                yield node.lineno, docstring


@pytest.fixture(autouse=True)
def _in_english_and_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    READER.speak("en")
    yield
    READER.speak("en")


@pytest.mark.parametrize("path", SOURCES, ids=module_name)
def test_the_examples_print_what_they_show(path):
    name = module_name(path)
    names = vars(import_module(name))
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    report = []
    for line, docstring in docstrings_in(path):
        examples = doctest.DocTestParser().get_doctest(docstring, names, name, str(path), line - 1)
        runner.run(examples, out=report.append)
    assert runner.tries > 0
    assert runner.failures == 0, "".join(report)
