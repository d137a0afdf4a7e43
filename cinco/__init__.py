"""Cinco: make your hand sum to 5 and call it."""

__version__ = "0.1.0"
