"""A teacher's class, on one page."""
