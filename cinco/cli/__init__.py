"""The command line, with one module for each command.

Read `app` first, which every command registers on, then `options` and `progress`, which they share.
The commands can be read in any order. A command's docstring is its `--help` text, and it imports
what it needs only when it runs, so that `--help` is instant.
"""

import io
import sys

from cinco.cli import (  # noqa: F401 - each registers its command
    arena,
    balance,
    calibrate,
    cousins,
    exploit,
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

USER_MISTAKE = 2  # the exit code


def main() -> None:
    """Run the command in `sys.argv`. A user's mistake ends in one message and exit code 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console that lacks "±" must not stop a report
        sys.stdout.reconfigure(errors="replace")
    try:
        app(args=play.default_to_play(sys.argv[1:]), prog_name="cinco")
    except (ValueError, OSError) as error:
        print(f"cinco: {error}", file=sys.stderr)
        sys.exit(USER_MISTAKE)
