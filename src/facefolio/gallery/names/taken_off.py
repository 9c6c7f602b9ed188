"""Names that a person has taken out of a photo, and that its tags may still list."""

from sqlalchemy import Connection, bindparam, select, union_all

from facefolio.gallery.db.tables import appearances, changes, faces, names
from facefolio.gallery.records.journal import CHANGED_BY_HAND, removed_by_hand
from facefolio.gallery.records.people import former_names, names_of
from facefolio.gallery.records.text import SURE, same_name, sureness

_FACES = select(faces.c.id).where(faces.c.photo_id == bindparam("id"))
_OFF_A_FACE = CHANGED_BY_HAND.where(changes.c.table_name == names.name, changes.c.face_id.in_(_FACES))
_STANDING = union_all(
    select(*names.c["person_id", "certainty"]).where(names.c.face_id.in_(_FACES), names.c.confirmed),
    select(*appearances.c["person_id", "certainty"]).where(appearances.c.photo_id == bindparam("id")),
)


def names_taken_off(connection: Connection, photo_id: int) -> dict[str, int | None]:
    """Each with the face that had it, if any. A name that is surely in the photo all the same is left out."""

    def called(person_id: int) -> list[str]:
        return [*names_of(connection, person_id), *former_names(connection, person_id)]

    key = {"id": photo_id}
    rows = [*removed_by_hand(connection, photo_id, appearances), *connection.scalars(_OFF_A_FACE, key)]
    once = {row["person_id"]: row.get("face_id") for row in rows if row.get("confirmed", True)}
    if not once:
        return {}
    sure = [row.person_id for row in connection.execute(_STANDING, key) if sureness(row.certainty) == SURE]
    standing = [name for person_id in sure for name in called(person_id)]
    return {
        name: face_id
        for person_id, face_id in once.items()
        for name in called(person_id)
        if not any(same_name(name, other) for other in standing)
    }
