"""The command line. Commands import the heavy parts only when they run."""

import gc
import io
import logging
import sys
import threading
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


def build_app(only: str | None = None) -> typer.Typer:
    """With all commands, or with the `only` one that is about to run, which is much quicker."""
    app = typer.Typer(
        name="facefolio",
        cls=PlainGroup,
        help="Who is this, and where else are they in my collection?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # Keeps the command's name on the line even if it is the only one.
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        module = import_module(f"facefolio.cli.commands.{name}")
        app.command(name, cls=PlainCommand, rich_help_panel=panels[name])(module.command)
    return app


def main() -> None:
    """Exit with 0 when done, 1 when some input failed, and 2 on a wrong call."""
    _collect_garbage_later()
    logging.getLogger("facefolio").addHandler(logging.StreamHandler())
    warnings.filterwarnings("ignore", module=r"PIL\.")  # Its remarks on damaged tags name no file.
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe has a code page, which lacks most names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(only=next(iter(sys.argv[1:]), None))()
    except FacefolioError as error:
        warn(f"facefolio: {error}")
        sys.exit(2 if isinstance(error, WrongCall) else 1)
    finally:
        gc.freeze()  # Nothing needs collecting on the way out.


def _collect_garbage_later() -> None:
    """Starting up makes many objects and no garbage, and most commands are over by then."""

    def begin() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(2, begin)
    timer.daemon = True
    timer.start()
