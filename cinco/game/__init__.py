"""Cards, deals, views and matches: plain Python over the engine."""
