"""Writes the two reference pages from the code: `python -m docs.references`."""

import dataclasses
import inspect
import re
import typing
from collections import Counter
from functools import cached_property
from pathlib import Path

import typer

import facefolio
from facefolio.cli import build_app

PUBLIC = {name: getattr(facefolio, name) for name in facefolio.__all__}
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


def is_record(value):
    """Whether it is a dataclass or a named tuple."""
    return inspect.isclass(value) and (dataclasses.is_dataclass(value) or hasattr(value, "_fields"))


def is_error(value):
    return inspect.isclass(value) and issubclass(value, Exception)


def own_docstring(value):
    """Its docstring, but not one that Python made up from a record's fields."""
    text = inspect.cleandoc(value.__doc__ or "")
    return "" if is_record(value) and text.startswith(f"{value.__name__}(") else text


def public_members(owner):
    """The methods and properties that a class defines, or the functions that a module defines."""
    members = {}
    for name, value in sorted(vars(owner).items()):
        value = getattr(owner, name) if isinstance(value, classmethod | staticmethod) else value
        is_function = inspect.isroutine(value) and not isinstance(value, cached_property)
        is_own = not inspect.ismodule(owner) or getattr(value, "__module__", None) == owner.__name__
        if name[0] != "_" and is_own and (is_function or isinstance(value, property | cached_property)):
            members[name] = value
    return members


def function_of(member):
    """The function itself, or the getter of a property."""
    return getattr(member, "fget", None) or getattr(member, "func", member)


def returned_by(member):
    return typing.get_type_hints(function_of(member), localns=PUBLIC).get("return")


def fields_of(record):
    """The types of its public fields, by name."""
    hints = typing.get_type_hints(record)
    names = getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]
    return {name: hints[name] for name in names if name[0] != "_"}


def records_in(annotation, found):
    """Add to the set the records that an annotation names, and those in their fields."""
    if is_record(annotation) and annotation not in found:
        found.add(annotation)
        for field in fields_of(annotation).values():
            records_in(field, found)
    for argument in typing.get_args(annotation):
        records_in(argument, found)


class PythonReference:
    """Describes each of the public names, and each record that a caller can get from them."""

    def __init__(self, public):
        self.public = public
        owners = [value for value in public.values() if inspect.isclass(value) or inspect.ismodule(value)]
        functions = [value for value in public.values() if inspect.isroutine(value)]
        functions += [member for owner in owners for member in public_members(owner).values()]
        self.records = set()
        for annotation in [*owners, *map(returned_by, functions)]:
            records_in(annotation, self.records)
        self.namesakes = Counter(kind.__name__ for kind in {*self.records, *owners})

    def name_of(self, kind):
        """Its name. If another class has the same one, its import path, unless `facefolio` exports it."""
        name = getattr(kind, "__name__", kind)
        is_ambiguous = self.namesakes[name] > 1 and self.public.get(name) is not kind
        return f"{kind.__module__}.{name}" if is_ambiguous else name

    def type_name(self, annotation):
        """An annotation as text, which is the same on every Python version."""
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if isinstance(annotation, list):  # The parameters of a Callable.
            return f"[{', '.join(map(self.type_name, annotation))}]"
        if origin is typing.Literal:
            return " or ".join(map(repr, arguments))
        if origin in (typing.Union, type(int | None)):
            return " or ".join(map(self.type_name, arguments))
        name = {None: "None", type(None): "None", ...: "..."}.get(annotation)
        name = name or self.name_of(origin or annotation)
        if name in ("ndarray", "NDArray"):
            return "ndarray"
        return f"{name}[{', '.join(map(self.type_name, arguments))}]" if arguments else name

    def entry(self, name, member):
        """The signature and docstring of a function, method or property."""
        function = function_of(member)
        call = f"{parameters_of(function)} ->" if function is member else ":"
        heading = f"**`{name}`**`{call} {self.type_name(returned_by(member))}`"
        return "\n\n".join(filter(None, (heading, inspect.getdoc(function))))

    def entries(self, members):
        return [self.entry(name, member) for name, member in members.items()]

    def having(self, test):
        return {name: value for name, value in self.public.items() if test(value)}

    def sections(self):
        yield "Functions", self.entries(self.having(inspect.isroutine))
        for name, kind in self.having(inspect.isclass).items():
            if not is_record(kind) and not is_error(kind):
                is_protocol = typing.Protocol in kind.__bases__
                call = [] if is_protocol else [f"**`{name}`**`{parameters_of(kind)}`"]
                yield name, [*call, own_docstring(kind), *self.entries(public_members(kind))]
        for name, module in self.having(inspect.ismodule).items():
            texts = [(f"`{key}`", one_line(text)) for key, text in vars(module).items() if is_text(key, text)]
            members = self.entries(public_members(module))
            yield name, [own_docstring(module), table(("Constant", "Text"), texts), *members]
        records = dict(sorted((self.name_of(record), record) for record in self.records))
        rows = [
            (f"`{name}`", one_line(own_docstring(r)), listed(fields_of(r))) for name, r in records.items()
        ]
        yield "Records", [table(("Record", "Meaning", "Fields"), rows)]
        exported = self.having(is_record)
        methods = {
            f"{name}.{key}": m for name in exported for key, m in public_members(exported[name]).items()
        }
        yield "Methods of records", self.entries(methods)
        errors = self.having(is_error).items()
        rows = [(f"`{n}`", listed(map(self.name_of, e.__bases__)), one_line(e.__doc__)) for n, e in errors]
        yield "Errors", [table(("Error", "Is a", "Meaning"), rows)]
        rows = [(f"`{name}`", f"`{self.type_name(t)}`") for name, t in self.having(typing.get_origin).items()]
        constants = self.having(lambda value: isinstance(value, str | int | float | tuple))
        rows += [(f"`{name}`", f"`{value!r}`") for name, value in constants.items()]
        yield "Types and constants", [table(("Name", "Value"), rows)]

    def __str__(self):
        parts = (part for title, parts in self.sections() for part in (f"## {title}", *parts))
        return "\n\n".join(filter(None, parts)) + "\n"


def is_text(name, value):
    """Whether it is a public string constant."""
    return name[0] != "_" and isinstance(value, str)


def parameters_of(function):
    """Its parameter list, without `self` and the types."""
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(plain)))


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


def table(headings, rows):
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def python():
    return str(PythonReference(PUBLIC))


PAGES = {"command-line.md": command_line, "python.md": python}


def current(page):
    introduction = Path(__file__).with_name(page).read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{introduction}{MARKER}\n{PAGES[page]()}"


if __name__ == "__main__":
    for page in PAGES:
        Path(__file__).with_name(page).write_text(current(page), encoding="utf-8")
