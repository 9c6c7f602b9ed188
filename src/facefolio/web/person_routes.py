"""Routes for people, names and conflicts."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from facefolio import Companion, Conflict, Forgotten, Mention, PersonRecord, PersonStatement
from facefolio.web.forms import Faces, Id, Limited, OffsetPaging, OpenGallery, Paging, Writing, routes

router = routes("People and names")


class PeopleListing(Paging):
    text: str | None = None
    with_photos: bool = False
    """Leave out those who are in no photo."""


class PersonEdit(Writing):
    name: str | None = None
    aliases: list[str] | None = None
    fields: dict[str, str | None] = Field(default_factory=dict)
    """An empty value removes its field, and fields that are left out stay."""


class Merging(Writing):
    into: Id | str
    """An id, a name or an alias."""


class Grounded(Faces):
    source: str | None = None
    certainty: str | None = None


class RulingOut(Grounded):
    person: Id | str
    """An id, a name or an alias."""


class Naming(RulingOut):
    new: bool = False
    """Make a new person even if the name is known."""
    replace: bool = True
    """If false, nothing is named where one of the faces has a confirmed name."""


class Splitting(Grounded):
    name: str | None = None


class Resolving(Faces):
    keep: Literal["gallery", "file"]


@router.get("/people")
def list_people(gallery: OpenGallery, listing: Annotated[PeopleListing, Query()]) -> list[PersonRecord]:
    return gallery.people(**listing.model_dump())


@router.get("/people/{person_id}")
def get_person(gallery: OpenGallery, person_id: Id) -> PersonRecord:
    return gallery.person(person_id)


@router.get("/people/{person_id}/statements")
def statements(
    gallery: OpenGallery, person_id: Id, paging: Annotated[OffsetPaging, Query()]
) -> list[PersonStatement]:
    """All that was said of where they are and are not, newest first."""
    return gallery.statements(person_id, **paging.model_dump())


@router.get("/people/{person_id}/seen-with")
def seen_with(gallery: OpenGallery, person_id: Id, most: Annotated[Limited, Query()]) -> list[Companion]:
    """The people who share photos with this one, most often first."""
    return gallery.seen_with(person_id)[: most.limit]


@router.patch("/people/{person_id}")
def edit_person(gallery: OpenGallery, person_id: Id, edit: PersonEdit) -> PersonRecord:
    return gallery.edit_person(person_id, **edit.model_dump())


@router.post("/people/{person_id}/merge")
def merge(gallery: OpenGallery, person_id: Id, merging: Merging) -> PersonRecord:
    """Make two people one. This one's name becomes an alias of the other."""
    return gallery.merge(person_id, merging.into)


@router.post("/people/{person_id}/remove")
def remove_person(gallery: OpenGallery, person_id: Id, writing: Writing | None = None) -> None:
    """Take someone who was entered by mistake off every face and photo. This can be undone."""
    gallery.remove_person(person_id)


@router.delete("/people/{person_id}")
def forget_person(
    gallery: OpenGallery, person_id: Id, dry_run: bool = False, writing: Writing | None = None
) -> Forgotten:
    """Erase a person for good. A dry run only says what would go."""
    return gallery.forget(person=person_id, dry_run=dry_run)


@router.get("/names/alike")
def nearly_called(gallery: OpenGallery, name: str) -> list[Mention]:
    """Whom a new name may mean: those whose name differs only in accents, punctuation or spaces."""
    return gallery.nearly_called(name)


@router.post("/names")
def name(gallery: OpenGallery, naming: Naming) -> PersonRecord:
    """Name faces. An unknown name makes a new person."""
    return gallery.name(**naming.model_dump())


@router.post("/names/confirm")
def confirm(gallery: OpenGallery, grounded: Grounded) -> int:
    """Confirm the provisional names among these faces, and say how many there were."""
    return gallery.confirm(**grounded.model_dump())


@router.post("/names/remove")
def unname(gallery: OpenGallery, faces: Faces) -> None:
    gallery.unname(**faces.model_dump())


@router.post("/names/rule-out")
def rule_out(gallery: OpenGallery, ruling: RulingOut) -> PersonRecord:
    """Record that these faces are not this person."""
    return gallery.rule_out(**ruling.model_dump())


@router.post("/names/split")
def split(gallery: OpenGallery, splitting: Splitting) -> PersonRecord:
    """Move some of one person's faces to a new person, by default a namesake."""
    return gallery.split(**splitting.model_dump())


@router.get("/conflicts")
def conflicts(gallery: OpenGallery) -> list[Conflict]:
    """The faces that a file names otherwise than the gallery does."""
    return gallery.conflicts()


@router.post("/conflicts/resolve")
def resolve_conflict(gallery: OpenGallery, resolving: Resolving) -> None:
    gallery.resolve_conflict(**resolving.model_dump())
