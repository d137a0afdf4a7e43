"""Cinco's speed, measured against its targets and against other simulators.

`make bench` runs every module here that has a list of SPEEDS, TARGETS or CHECKS. Read `measuring`
first, which defines those, then `__main__`, which runs them, and `deals` as an example. `ismcts`
and `tavern` are programs of their own.
"""
