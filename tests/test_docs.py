import re

import pytest

from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_PAGES = ("docs/simulating", "docs/cousins")


@pytest.mark.parametrize(
    "page",
    [
        "README",
        "docs/hints",
        "docs/research",
        "docs/tables",
        *(pytest.param(page, marks=pytest.mark.slow) for page in SLOW_PAGES),
    ],
)
def test_the_examples_run(page):
    text = (ROOT / f"{page}.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
