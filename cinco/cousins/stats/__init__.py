"""Simulations of The Cousins' War, and what they say about the cards and the map.

`simulation` plays the games and counts them. `study` turns those counts, and the solved battle,
into frames.
"""
