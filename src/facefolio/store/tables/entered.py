"""What a person entered or decided. No recomputation touches it."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from facefolio.store.tables.columns import box, metadata, numbered, owner, required, seven_points

people = numbered("people", Column("name", Text, nullable=False))


def _fields(name: str, link: Column[int]) -> Table:
    """Free fields, kept as typed. A date also has its range of days (ordinals), for filters."""
    return numbered(
        name,
        link,
        *required(Text, "field", "value"),
        Column("first_day", Integer),
        Column("last_day", Integer),
    )


person_fields = _fields("person_fields", owner("person_id", "people", index=True))
photo_fields = _fields("photo_fields", owner("photo_id", "photos", index=True))

names = Table(
    "names",
    metadata,
    owner("face_id", "faces", primary_key=True),
    owner("person_id", "people", index=True),
    Column("confirmed", Boolean, nullable=False),  # False: provisional, from a folder or file name.
    Column("source", Text, nullable=False),
    Column("decided_by", Text),
    Column("certainty", Text),
)

ruled_out = Table(
    "ruled_out",
    metadata,
    owner("face_id", "faces", primary_key=True),
    owner("person_id", "people", primary_key=True, index=True),
)

appearances = Table(
    "appearances",
    metadata,
    owner("photo_id", "photos", primary_key=True),
    owner("person_id", "people", primary_key=True, index=True),
)

entered_points = Table(
    "entered_points", metadata, owner("face_id", "faces", primary_key=True), *seven_points()
)

entered_traits = Table(
    "entered_traits",
    metadata,
    owner("face_id", "faces", primary_key=True),
    Column("trait", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Faces that were forgotten or marked as false, so that `add` does not bring them back.
left_out = numbered("left_out", Column("sha256", Text, nullable=False, index=True), *box())
