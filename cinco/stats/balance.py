"""These frames tell how even Estándar and Desafíos are, from the table of `cinco balance`."""

import pandas as pd

from cinco.core.tables import TableFile, load_table
from cinco.engine.modes.catalogue import CHARACTERS
from cinco.stats.estimates import estimates_frame, normal
from cinco.stats.provenance import warn_if_of_another_cuervo

__all__ = ["extras", "ladder", "modes"]


def table() -> TableFile:
    """Return the balance table in use: the user's rebuilt one, or else the shipped one."""
    return warn_if_of_another_cuervo(load_table("balance"))


def extras() -> pd.DataFrame:
    """Estimate how each extra card and each character fares against the others of its mode.

    Returns:
        Three measures for each `mode` and `extra`: the share of games won (`win_game`), the
        `net` points a deal, and the share of deals in which it is `used`.

    Example:
        >>> from cinco.stats import balance
        >>> balance.extras()["measure"].unique().tolist()
        ['win_game', 'net', 'used']
    """
    arrays = {"win_game": "extra_games", "net": "extra_net", "used": "extra_used"}
    frame = _read_frame("extra", "extras", arrays)
    modes = ["challenge" if name in CHARACTERS else "standard" for name in frame["extra"]]
    frame.insert(0, "mode", modes)
    return frame


def modes() -> pd.DataFrame:
    """Estimate the length of a deal and the starter's edge in each mode.

    Returns:
        The mean `turns` and the starter's net points (`starter_net`), for each `mode`.

    Example:
        >>> from cinco.stats import balance
        >>> balance.modes()["mode"].unique().tolist()
        ['traditional', 'standard', 'challenge']
    """
    arrays = {"turns": "mode_turns", "starter_net": "mode_starter_net"}
    return _read_frame("mode", "modes", arrays)


def ladder() -> pd.DataFrame:
    """Estimate how often each animal of the ladder beats a guest who plays like El Cuervo.

    Returns:
        The share of games won (`win_game`) by each `rival`, from the foot of the ladder up.

    Example:
        >>> from cinco.stats import balance
        >>> balance.ladder()["rival"][0]
        'mouse'
    """
    return _read_frame("rival", "ladder", {"win_game": "ladder_games"})


def _read_frame(column: str, labels_key: str, arrays: dict[str, str]) -> pd.DataFrame:
    """Build a frame from the table's array for each measure, whose rows are estimate and error.

    The rows' labels, which go in `column`, are in the provenance under `labels_key`.
    """
    balance = table()
    samples = balance.provenance["samples"]
    measures = {}
    for measure, name in arrays.items():
        array = balance[name]
        measures[measure] = normal(array[:, 0], array[:, 1], samples)
    return estimates_frame({column: balance.provenance[labels_key]}, measures)
