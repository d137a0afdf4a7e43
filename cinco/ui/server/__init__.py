"""What serves the pages: who is let in, the routes, the messages, and background work."""
