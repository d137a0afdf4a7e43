import re

import pytest

from tests.processes import ROOT


@pytest.mark.parametrize("page", [pytest.param("simulating", marks=pytest.mark.slow), "research"])
def test_the_examples_run(page):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    assert examples
    exec("\n".join(examples), {})
