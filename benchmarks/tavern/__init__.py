"""Trials of the server, each on one that it starts itself. See docs/reliability.md."""
