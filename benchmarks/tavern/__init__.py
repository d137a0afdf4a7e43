"""Trials of the server, each on one that it starts itself. docs/reliability.md has the results.

Read `hosting` first, which starts a server, then `session` and `guest`, which play at it without a
browser, and `audit`, which checks what they were shown. The trials are in `crowds`, `kills`,
`phone` and `speed`, and each one's docstring has its target.
"""
