"""Hypothesis strategies for input that is wrong in every way, or in just one."""

import copy

from hypothesis import strategies as st

_WORDS = ["5 de oros", "12 de copas", "draw", "call", "done", "time", "at_once", "__class__", ""]
_SCALARS = st.one_of(
    st.none(), st.booleans(), st.integers(-2, 50), st.integers(), st.floats(), st.text(max_size=8),
    st.sampled_from(_WORDS),
)  # fmt: skip
json_values = st.recursive(
    _SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=6,
)


@st.composite
def mutated(draw, original):
    """A copy with one part, at any depth, replaced, removed or taken from a neighbour."""
    whole = holder = copy.deepcopy(original)
    while True:
        keys = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        nested = [key for key in keys if holder[key] and isinstance(holder[key], dict | list)]
        if not (nested and draw(st.integers(0, 4))):
            break
        holder = holder[draw(st.sampled_from(nested))]
    key = draw(st.sampled_from(keys))
    if draw(st.integers(0, 4)):
        holder[key] = draw(json_values | st.sampled_from(keys).map(holder.__getitem__))
    else:
        del holder[key]
    return whole


@st.composite
def spliced(draw, original):
    """A copy of some bytes with a few of them replaced by others."""
    start = draw(st.integers(0, len(original)))
    noise = st.binary(max_size=4) | st.text('"[]{}=,.-#\n019ae', max_size=4).map(str.encode)
    return original[:start] + draw(noise) + original[start + draw(st.integers(0, 4)) :]
