"""Runs the command line as `python -m cinco`."""

from cinco.cli import main

if __name__ == "__main__":
    main()
