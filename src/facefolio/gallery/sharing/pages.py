"""The two printable pages: questions about unknown people, and the key to group photos."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import func, select

from facefolio.errors import BadInput
from facefolio.gallery.db.database import identity
from facefolio.gallery.db.faces import thumbnail
from facefolio.gallery.db.files import open_photo, photo_content
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import faces, proposals
from facefolio.gallery.exchange.outcomes import Exported, replacing
from facefolio.gallery.records.listing import FaceRecord, Mention
from facefolio.gallery.search.groups import Group
from facefolio.gallery.search.suggestions.reasons import SuggestedFace
from facefolio.gallery.sharing.answer_files import FORMAT
from facefolio.gallery.sharing.face_codes import code_of
from facefolio.gallery.sharing.public import PublicFace, PublicName, PublicPhoto, Publisher
from facefolio.pictures import Picture, decode_jpeg, encode_jpeg, read_pages
from facefolio.reports.page import data_url, rendered_parts

QUESTIONS = 50
FACES_SHOWN = 4
# With these, a question has at most 184 kB of pictures in base64, and fifty stay under 10 MB.
_PHOTO_BYTES, _FACE_BYTES = 90_000, 12_000
_KEY_BYTES = 600_000

Suggest: TypeAlias = Callable[..., list[SuggestedFace]]  # `Gallery.suggest`


@dataclass(frozen=True)
class Shown:
    """One page of a photo."""

    photo: PublicPhoto
    page: int
    src: str
    size: tuple[int, int]

    @property
    def rows(self) -> list[tuple[PublicFace, ...]]:
        return [row for row in self.photo.rows if row[0].page == self.page]


@dataclass(frozen=True)
class Question:
    face: FaceRecord  # The one that an answer is about.
    crops: dict[str, str]  # By their faces' codes, that of `face` first.
    photos: int
    photo: PublicPhoto
    shown: Shown | None  # None if no photo of theirs is within reach.
    suggestions: list[PublicName]


def write_questions(
    publisher: Publisher,
    groups: Sequence[Group],
    out: Path,
    suggest: Suggest | None,
) -> Exported:
    """Without `suggest`, it shows no guess."""

    def questions() -> Iterator[Question]:
        for done, group in enumerate(groups, 1):
            yield _question(publisher, group, suggest)
            publisher.progress("Exporting", done, len(groups))

    with publisher.database.reading() as connection:
        gallery = identity(connection)
    _write(out, "questions.html", questions=questions(), count=len(groups), gallery=gallery, format=FORMAT)
    return publisher.written(out, len(groups), None if groups else "No unnamed face fits.")


def photos_in(group: Group) -> int:
    """An album page counts once."""
    return len({face.photo_id for face in group.faces})


def _question(publisher: Publisher, group: Group, suggest: Suggest | None) -> Question:
    database = publisher.database
    with database.reading() as connection:
        asked = rows_among(
            connection, select(proposals.c.face_id), proposals.c.face_id, (f.id for f in group.faces)
        )
        answered = {row.face_id for row in asked}
    # A face that has answers comes first, so that further answers stand beside them. Then the clearest.
    best = sorted(group.faces, key=lambda f: (f.missing, f.id not in answered, len(f.marks), -f.box.w, f.id))
    main, picture = best[0], None
    for face in best[:FACES_SHOWN]:
        with suppress(BadInput):
            main, picture = face, open_photo(database, face.photo_id, face.page)
            break
    photo = publisher.photo(main.photo_id)
    others = [face for face in best if face is not main][: FACES_SHOWN - 1]
    with database.reading() as connection:
        crops = {code_of(connection, face.id): thumbnail(connection, face.id) for face in (main, *others)}
    suggestions = []
    if suggest:
        proposed = (one for face in suggest(faces=[main.id]) for one in face.suggestions)
        likely = (Mention(one.person, one.person_id) for one in proposed if one.likely)
        ruled_out = {one.person for one in main.ruled_out}
        suggestions = [
            *publisher.guesses(likely),
            *(one for one in photo.appears if one.name not in ruled_out),
        ]
    return Question(
        face=main,
        crops={
            code: _embedded(Picture.of(decode_jpeg(jpeg)), 256, _FACE_BYTES) for code, jpeg in crops.items()
        },
        photos=photos_in(group),
        photo=photo,
        shown=_shown(photo, picture, 1200, _PHOTO_BYTES) if picture else None,
        suggestions=suggestions,
    )


def write_key(publisher: Publisher, ids: Sequence[int], out: Path, limit: int | None) -> list[Exported]:
    """The page, and then each photo that could not be read. Portraits are left out if a group photo fits."""
    database, skipped, written = publisher.database, [], set()
    counting = select(faces.c.photo_id, func.count()).where(~faces.c.gone)
    with database.reading() as connection:
        counts = list(
            rows_among(connection, counting.group_by(*faces.c["photo_id", "page"]), faces.c.photo_id, ids)
        )
    chosen = sorted({i for i, count in counts if count > 1} or {i for i, _ in counts})[:limit]

    def pages() -> Iterator[tuple[Shown, dict[int, str]]]:
        for photo in publisher.photos(chosen):
            with database.reading() as connection:
                codes = {f.id: code_of(connection, f.id) for f in photo.faces if not (f.named or f.withheld)}
            try:
                for picture in read_pages(photo_content(database, photo.id)):
                    if any(face.page == picture.page for face in photo.faces):
                        yield _shown(photo, picture, 2000, _KEY_BYTES), codes
                        written.add(photo.id)
            except BadInput as error:
                skipped.append(Exported(out, "skipped", reason=str(error)))

    _write(out, "key.html", pages=pages())
    return [publisher.written(out, len(written), None if chosen else "No photo with a face fits."), *skipped]


def _shown(photo: PublicPhoto, picture: Picture, long_side: int, most_bytes: int) -> Shown:
    return Shown(photo, picture.page, _embedded(picture, long_side, most_bytes), picture.size)


def _embedded(picture: Picture, long_side: int, most_bytes: int) -> str:
    """As the `src` of an image, reduced until it is small enough."""
    long_side = min(long_side, max(picture.size))
    while len(jpeg := encode_jpeg(picture.resized(long_side), 75)) > most_bytes:
        long_side = round(0.87 * long_side)
    return data_url(jpeg, "image/jpeg")


def _write(out: Path, template: str, **values: object) -> None:
    with replacing(out) as stream:
        stream.writelines(part.encode(errors="replace") for part in rendered_parts(template, **values))
