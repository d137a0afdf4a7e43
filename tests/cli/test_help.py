import re

import pytest
from typer.testing import CliRunner

from cinco.cli import app
from tests.surface import commands


@pytest.mark.parametrize("name", [name for name, _ in commands()])
def test_help_names_no_python_type_and_cuts_no_sentence_short(name):
    shown = CliRunner().invoke(app, [*name.split()[1:], "--help"], terminal_width=80).output
    assert "Options:" in shown and not re.search(r"<[a-z]", shown)
    assert not re.search(r"\.\.\.$", shown.partition("Commands:")[2], re.M)
