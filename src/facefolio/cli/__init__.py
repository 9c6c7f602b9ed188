"""The command line. Commands import the heavy parts only when they run."""

import atexit
import gc
import io
import logging
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from facefolio import FacefolioError, WrongCall
from facefolio.cli import ask, browse, collect, curate, edit, start, study, suggest, transfer
from facefolio.cli.output import say, warn

COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Collect": {
        "add": collect.add_command,
        "rebuild": collect.rebuild_command,
        "check": collect.check_command,
        "forget": collect.forget_command,
    },
    "Ask": {
        "search": ask.search_command,
        "compare": ask.compare_command,
        "faces": study.faces_command,
        "list": browse.list_command,
        "stats": browse.stats_command,
    },
    "Curate": {
        "suggest": suggest.suggest_command,
        "group": browse.group_command,
        "name": curate.name_command,
        "edit": edit.edit_command,
        "import": transfer.import_command,
        "export": transfer.export_command,
        "answers": transfer.answers_command,
    },
    "Start and study": {
        "serve": start.serve_command,
        "demo": start.demo_command,
        "models": start.models_command,
        "evaluate": study.evaluate_command,
    },
}


class PlainCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return list(map(_in_plain_words, super().get_params(ctx)))


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return list(map(_in_plain_words, super().get_params(ctx)))


def _in_plain_words(parameter: Any) -> Any:
    if not isinstance(parameter, TyperOption):
        parameter.display_type_rich = lambda ctx: None  # Typer has no setting for an argument's type column.
    elif parameter.metavar is None:
        parameter.metavar = "" if parameter.is_flag else str(parameter.name).upper()
    return parameter


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"facefolio {version('facefolio')}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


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
    app.callback()(_common_options)  # It also keeps the command's name on the line if that is the only one.
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        app.command(name, cls=PlainCommand, rich_help_panel=panels[name])(COMMANDS[panels[name]][name])
    return app


def main() -> None:
    """Exit with 0 when done, 1 when some input failed, and 2 on a wrong call."""
    # Imports make many objects and no garbage. Looking for some took a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.getLogger("facefolio").addHandler(logging.StreamHandler())
    warnings.filterwarnings("ignore", module=r"PIL\.")  # Its remarks on damaged tags name no file.
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe has a code page, which lacks most names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(only=next(iter(sys.argv[1:]), None))()
    except FacefolioError as error:
        warn(f"facefolio: {error}")
        sys.exit(2 if isinstance(error, WrongCall) else 1)
