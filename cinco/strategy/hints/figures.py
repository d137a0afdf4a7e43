"""A hint's figures, rounded as a person sees them.

The board, the terminal, the notebook and the sentences all round here, so that a sentence never
quotes another number than the one beside it.
"""

from cinco.core.texts import format_number

POINT_DECIMALS = 2
GAME_DECIMALS = 1  # of a percentage: one move seldom changes the chance of the game by much
_FLOAT_DIGITS = 9  # a chance that is this near to 0 or 1 is that, but for rounding in its sums


def round_points(points: float) -> float:
    """Return a number of points as it is shown."""
    return round(points, POINT_DECIMALS) + 0.0  # adding 0 turns -0.0 into 0.0


def gap_between(best: float, other: float) -> float:
    """Return what a reader gets by subtracting one shown value from another.

    Example:
        >>> gap_between(0.824, 0.496)
        0.32
    """
    return round_points(round_points(best) - round_points(other))


def round_chance(chance: float, decimals: int = 0) -> float:
    """Return a chance as its percentage is shown, with so many decimals.

    What is only very likely does not become certain. It is returned as a tenth of the last digit
    short of 1, which is written ">99%". The same goes for what is very unlikely.

    Example:
        >>> round_chance(0.456), round_chance(0.9999), round_chance(1.0)
        (0.46, 0.999, 1.0)
    """
    if round(chance, _FLOAT_DIGITS) in (0, 1):
        return float(round(chance))
    digits = decimals + 2
    margin = 10 ** -(digits + 1)
    return round(min(max(round(chance, digits), margin), 1 - margin), digits + 1)


def write_percent(chance: float, language: str, decimals: int = 0) -> str:
    """Return a chance as a percentage, such as "46%", "<1%" or ">99.9%"."""
    percent = 100 * round_chance(chance, decimals)
    step = 10**-decimals
    if 0 < percent < step / 2:
        return f"<{format_number(step, language, decimals)}%"
    if 100 - step / 2 < percent < 100:
        return f">{format_number(100 - step, language, decimals)}%"
    return f"{format_number(percent, language, decimals)}%"
