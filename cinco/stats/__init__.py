"""Exact odds, simulations and their results as pandas frames."""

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
        "rows",
        "strength",
    ],
)
