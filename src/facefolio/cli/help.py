"""Help that says what to type, where Typer would print a Python type such as <list[str]>."""

from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption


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
