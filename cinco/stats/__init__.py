"""Exact odds, simulations and their results, as pandas frames.

Start with `estimates`, which turns counts into estimates and fixes the columns that the frames
share. `exact` counts what needs no simulation. `simulation` plays many deals between the kinds of
player in `players`, returns what `results` defines, and can write the rows that `parquet` stores
and `rows` reads back; `house` uses it to compare two sets of rules, and `round_robin` compares many
players. Plain Python plays in `python_duel`, and `fingerprints` tells when a user's player has
changed. `tallies` and `building` make the shipped tables, and `table_cache` loads them. `openings`,
`approximations`, `deals`, `decisions`, `strength`, `advice` and `balance` each answer questions
from a table. `ranges` tells what each player may hold after a line, and `picking` names the top of
many estimates.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=[
        "advice",
        "approximations",
        "balance",
        "deals",
        "decisions",
        "exact",
        "house",
        "openings",
        "ranges",
        "rows",
        "strength",
    ],
)
