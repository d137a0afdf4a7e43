"""The Cinco table: the page at `/`, and the same board in a notebook cell."""
