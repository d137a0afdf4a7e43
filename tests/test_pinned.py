import json

import pytest

from tests import pinned

PINNED = json.loads(pinned.FILE.read_text("ascii"))


@pytest.mark.parametrize("name", pinned.RESULTS)
@pytest.mark.parametrize("mode", pinned.RULES)
def test_seeded_results_stay_as_they_were(mode, name):
    found, wanted = pinned.RESULTS[name](pinned.RULES[mode]), PINNED[f"{mode} {name}"]
    # Sums of floats differ in their last digits from one processor to another.
    assert found == [pytest.approx(line, abs=1e-4) for line in wanted]
