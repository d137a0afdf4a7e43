"""A regular package, so that no installed one named `tests` can take its place."""
