"""The mix that the guide advises: El Cuervo's own, less any move that is not as good as the star.

He sometimes plays a move that the estimates show to lose, and a learner must not be told to.
"""

from collections.abc import Mapping

from cinco.game.actions import Action

_LEAST_SHARE = 0.2  # a move that is played less often is not worth remembering
_TENTHS = 10


def advised_mix(star: Action, his_mix: Mapping[Action, float]) -> dict[Action, float]:
    """Return how often to play each move of a mix, the likeliest first, in tenths that sum to 1.

    `his_mix` has how often El Cuervo plays each of the moves that are as good as the star. The
    result is empty unless he often plays both the star and another of them.
    """
    often = {action: share for action, share in his_mix.items() if share >= _LEAST_SHARE}
    if star not in often or len(often) == 1:
        return {}
    total = sum(often.values())
    likeliest, *others = sorted(often, key=lambda action: -often[action])
    tenths = {action: round(_TENTHS * often[action] / total) for action in others}
    tenths = {likeliest: _TENTHS - sum(tenths.values()), **tenths}
    in_order = sorted(tenths, key=lambda action: -tenths[action])
    return {action: tenths[action] / _TENTHS for action in in_order}
