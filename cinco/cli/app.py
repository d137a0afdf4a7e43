"""The Typer application that every command registers on."""

import typer

app = typer.Typer(
    rich_markup_mode=None,
    help="Cinco: play it, simulate it, study it. Without a command it opens the table.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
