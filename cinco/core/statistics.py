"""Intervals for means and for shares, which both games use."""

Z95 = 1.959963984540054  # standard errors on each side of a 95% interval
