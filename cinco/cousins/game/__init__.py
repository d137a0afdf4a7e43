"""Decks, games, views and records, as plain Python values over the engine.

Read `cards` and `actions` for the values, `rules` for a game's options, and then `game`, which
holds the whole truth and hands each house a `view` with a history of `events`. `deckfile` reads a
deck from TOML, `records` writes and reads a game as JSON, and `summary` is its line in a list.
"""
