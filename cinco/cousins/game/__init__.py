"""Decks, games, views and records: plain Python over the engine."""
