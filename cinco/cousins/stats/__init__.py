"""Simulations, and what they say about the cards and the map."""
