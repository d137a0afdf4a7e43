"""Exact odds, simulations and their results as pandas frames."""
