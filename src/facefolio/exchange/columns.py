"""What a spreadsheet's headers mean, and how text is kept from being run as a formula."""

import re
from collections.abc import Mapping

from facefolio.records.text import field_name

# In the order in which `export` writes them.
RESERVED = (
    "file",
    "page",
    "box",
    "person",
    "person_id",
    "aliases",
    "name_source",
    "named_by",
    "certainty",
    "sha256",
)
IGNORED = "-"

_SYNONYMS = {
    "file": "filename, file name, file path, filepath, path",
    "person": "people, persons, sitter, person name",
    "person_id": "personid",
    "aliases": "alias, aka, also known as",
}
_PERSONAL = re.compile(
    r"born|died|(birth|death)( ?(date|year|place))?|(date|year|place) of (birth|death)|maiden name|occupation"
)
_MEANINGS = {name.replace("_", " "): name for name in RESERVED} | {
    synonym: meaning for meaning, synonyms in _SYNONYMS.items() for synonym in synonyms.split(", ")
}
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


def meaning_of(header: str) -> str:
    """A reserved column, `person.FIELD`, `photo.FIELD`, or a bare field whose owner the rows will show."""
    name = field_name(header)
    spaced = " ".join(re.split(r"[\s_-]+", name.rstrip(":* ")))
    return f"person.{name}" if _PERSONAL.fullmatch(spaced) else _MEANINGS.get(spaced, name)


def meanings_of(labels: list[str], mapping: Mapping[str, str]) -> list[str]:
    """Of a whole header. Beside a real `file` column, one called `path` is just a field."""
    meanings = [mapping.get(label) or meaning_of(label) for label in labels]
    outright = [label for label, meaning in mapping.items() if meaning == "file"] or {"file"} & {*labels}
    return [
        f"photo.{label}" if meaning == "file" and outright and label not in outright else meaning
        for label, meaning in zip(labels, meanings, strict=True)
    ]


def header_for(owner: str, field: str) -> str:
    """The shortest header that `import` reads as this field of a `person` or a `photo`."""
    full = f"{owner}.{field}"
    plain = (
        owner == "photo"
        and meaning_of(field) == field not in RESERVED
        and not field.startswith(("person.", "photo."))
    )
    return field if plain or meaning_of(field) == full else full


def disarmed(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if _FORMULA.match(text) else text


def rearmed(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
