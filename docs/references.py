"""Writes the two reference pages from the code: `python -m docs.references`."""

import dataclasses
import inspect
import re
import typing
from pathlib import Path

import typer

import facefolio
from facefolio.cli import build_app

MARKER = "<!-- From here on, `python -m docs.references` writes this page. -->\n"


def one_line(text):
    return " ".join((text or "").split()).replace("|", "\\|")


def command_line():
    parts = []
    for name, command in typer.main.get_command(build_app()).commands.items():
        parts.append(f"## {name}\n\n{inspect.cleandoc(command.help)}\n")
        rows = []
        for parameter in command.params:
            if parameter.name in ("gallery", "json", "as_json"):
                continue
            words = [" / ".join(parameter.opts + parameter.secondary_opts)] * (
                parameter.param_type_name == "option"
            )
            if not getattr(parameter, "is_flag", False):
                words.append(parameter.metavar or parameter.name.upper())
            default = (
                "" if parameter.default is None or isinstance(parameter.default, bool) else parameter.default
            )
            rows.append(f"| `{one_line(' '.join(words))}` | {one_line(parameter.help)} | {default} |\n")
        if rows:
            parts.append("| Argument | Meaning | Default |\n|---|---|---|\n" + "".join(rows))
    return "\n".join(parts)


def type_name(annotation):
    """Spelled alike on every Python version."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return " or ".join(map(repr, arguments))
    if origin in (typing.Union, type(int | None)):
        return " or ".join(map(type_name, arguments))
    name = {None: "None", type(None): "None", ...: "..."}.get(annotation) or getattr(
        origin or annotation, "__name__", annotation
    )
    return f"{name}[{', '.join(map(type_name, arguments))}]" if arguments and name != "ndarray" else name


def records_in(annotation, found):
    if dataclasses.is_dataclass(annotation) and annotation.__name__ not in found:
        found[annotation.__name__] = annotation
        for field in typing.get_type_hints(annotation).values():
            records_in(field, found)
    for argument in typing.get_args(annotation):
        records_in(argument, found)


def python():
    functions = {name: getattr(facefolio, name) for name in ("find_faces", "compare", "evaluate")}
    methods = dict(inspect.getmembers(facefolio.Gallery, inspect.isfunction))
    parts, records = [], {}
    for title, members in (("Functions", functions), ("Gallery", methods)):
        parts.append(f"## {title}\n")
        for name, function in members.items():
            if name.startswith("_"):
                continue
            signature = inspect.signature(function)
            records_in(returned := signature.return_annotation, records)
            plain = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
            call = re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(plain)))
            parts.append(f"**`{name}`**`{call} -> {type_name(returned)}`\n\n{inspect.getdoc(function)}\n")
    parts.append("## Records\n\n| Record | Fields |\n|---|---|")
    for name, record in sorted(records.items()):
        parts.append(f"| `{name}` | {', '.join(f'`{field.name}`' for field in dataclasses.fields(record))} |")
    return "\n".join(parts) + "\n"


PAGES = {"command-line.md": command_line, "python.md": python}


def current(page):
    introduction = Path(__file__).with_name(page).read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{introduction}{MARKER}\n{PAGES[page]()}"


if __name__ == "__main__":
    for page in PAGES:
        Path(__file__).with_name(page).write_text(current(page), encoding="utf-8")
