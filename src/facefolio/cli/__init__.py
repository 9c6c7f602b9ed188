"""The command line. Commands import the heavy parts only when they run."""

import gc
import io
import logging
import sys
import warnings
from importlib import import_module

import typer

from facefolio.cli.help import PlainCommand, PlainGroup
from facefolio.cli.output import warn
from facefolio.errors import FacefolioError, WrongCall

# Each is the function `command` of the module with that name.
COMMANDS = {
    "Collect": ["add", "rebuild", "check", "forget"],
    "Ask": ["search", "compare", "faces", "list", "stats"],
    "Curate": ["group", "name", "edit", "import", "export"],
    "Start and study": ["serve", "demo", "models", "evaluate"],
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="facefolio",
        cls=PlainGroup,
        help="Who is this, and where else are they in my collection?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for panel, names in COMMANDS.items():
        for name in names:
            module = import_module(f"facefolio.cli.commands.{name}")
            app.command(name, cls=PlainCommand, rich_help_panel=panel)(module.command)
    return app


def main() -> None:
    """Exit with 0 when done, 1 when some input failed, and 2 on a wrong call."""
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    logging.getLogger("facefolio").addHandler(logging.StreamHandler())
    warnings.filterwarnings("ignore", module=r"PIL\.")  # Its remarks on damaged tags name no file.
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe has a code page, which lacks most names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()()
    except FacefolioError as error:
        warn(f"facefolio: {error}")
        sys.exit(2 if isinstance(error, WrongCall) else 1)
