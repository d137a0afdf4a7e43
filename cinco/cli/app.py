"""The Typer application that every command registers on."""

import sys

import typer

app = typer.Typer(
    rich_markup_mode=None,
    help="Cinco: play it, simulate it, study it. Without a command it opens the table.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _name_homemade_files(context: typer.Context) -> None:
    """Before any command, say on standard error if home-made strategies or tables are in use."""
    from cinco.core.homemade import homemade_notice

    notice = homemade_notice("en")
    if notice and context.invoked_subcommand != "tables":  # which tells of them itself
        print(notice, file=sys.stderr)
