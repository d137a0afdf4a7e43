"""The command line. Commands import what they need when run, so `--help` is instant."""

import io
import sys

from cinco.cli import (  # noqa: F401 - each registers its command
    arena,
    balance,
    calibrate,
    cousins,
    hint,
    matches,
    notebooks,
    odds,
    play,
    puzzles,
    review,
    simulate,
    tables,
    train,
)
from cinco.cli.app import app

USER_MISTAKE = 2


def main() -> None:
    """Run a command; a user's mistake ends in one message and exit code 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console that lacks "±" must not stop a report
        sys.stdout.reconfigure(errors="replace")
    try:
        app(args=play.by_default(sys.argv[1:]), prog_name="cinco")
    except (ValueError, OSError) as error:
        print(f"cinco: {error}", file=sys.stderr)
        sys.exit(USER_MISTAKE)
