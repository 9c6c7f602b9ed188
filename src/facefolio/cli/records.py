"""Records as tables, and the options that the commands about them share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.output import print_table
from facefolio.errors import WrongCall

if TYPE_CHECKING:
    from facefolio.records.listing import FaceRecord, Mention, PersonRecord, PhotoRecord

TextOption = Annotated[
    str | None,
    typer.Option(
        "--text",
        metavar="WORDS",
        help='Keep what has these words, "phrases" or beginnings* in its record or path.',
    ),
]
ByOption = Annotated[
    str | None, typer.Option("--by", metavar="WHO", help="Who decided. By default, your login name.")
]


def pairs_of(texts: Sequence[str] | None, form: str) -> dict[str, str]:
    """The KEY=VALUE pairs of a repeated option."""
    for text in texts or ():
        if "=" not in text:
            raise WrongCall(f"{text!r} should look like {form}.")
    return {key.strip(): value for key, _, value in (text.partition("=") for text in texts or ())}


def tally(statuses: Iterable[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in Counter(statuses).items())


def called(record: "FaceRecord | PersonRecord | Mention") -> str:
    return f"{record.person} (#{record.person_id})" if record.person else ""


def show_faces(faces: Sequence["FaceRecord"]) -> None:
    rows = [
        (
            face.id,
            _who(face),
            face.path,
            f"{list(face.box)}{f' page {face.page}' * (face.page > 1)}",
            _fields(face.profile),
        )
        for face in faces
    ]
    print_table(("Face", "Person", "Photo", "Box", "Record"), rows)


def show_people(people: Sequence["PersonRecord"]) -> None:
    rows = [
        (
            p.person_id,
            p.person + ", provisional" * p.provisional,
            p.faces,
            "; ".join(p.aliases),
            _fields(p.fields),
        )
        for p in people
    ]
    print_table(("Id", "Person", "Faces", "Aliases", "Record"), rows)


def show_photos(photos: Sequence["PhotoRecord"]) -> None:
    rows = [
        (
            p.photo_id,
            p.path,
            " ".join(str(face.id) for face in p.faces),
            "; ".join(map(called, p.appears)),
            _fields(p.fields),
        )
        for p in photos
    ]
    print_table(("Id", "Photo", "Faces", "Also appears", "Record"), rows)


def _who(face: "FaceRecord") -> str:
    if face.person:
        return ", ".join(filter(None, (called(face), "provisional" * face.provisional, face.certainty)))
    offered = [called(mention) for mention in face.appears if mention not in face.ruled_out]
    return f"unnamed; in this photo: {', '.join(offered)}" if offered else "unnamed"


def _fields(fields: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {' '.join(value.split())}" for name, value in fields.items())
