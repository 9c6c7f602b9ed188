"""What a person entered or decided. No recomputation touches it."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from facefolio.store.tables.columns import box, metadata, numbered, owner, required, seven_points

# Wherever a table has `words`, that is its text as `store.words.words_of` writes it, for finding it again.
people = numbered("people", Column("name", Text, nullable=False), Column("words", Text, nullable=False))
Index("ix_people_words", people.c.words)

aliases = Table(
    "aliases",
    metadata,
    owner("person_id", "people", primary_key=True),
    Column("alias", Text, primary_key=True),
    Column("words", Text, nullable=False, index=True),
)

# A merged person keeps their row, so that their id still leads somewhere and the merge can be undone.
merges = Table(
    "merges",
    metadata,
    owner("person_id", "people", primary_key=True),
    owner("into_id", "people", index=True),
)

# What a spreadsheet's own `person_id` column calls a person.
sheet_ids = Table(
    "sheet_ids",
    metadata,
    owner("person_id", "people", primary_key=True),
    Column("sheet_id", Text, primary_key=True, index=True),
)


def _fields(name: str, link: Column[int]) -> Table:
    """Free fields, kept as typed. For filters, a date also has its range of days (ordinals)."""
    return Table(
        name,
        metadata,
        link,
        Column("field", Text, primary_key=True, index=True),
        *required(Text, "value", "words"),
        Column("first_day", Integer),
        Column("last_day", Integer),
        Column("number", Double),
    )


person_fields = _fields("person_fields", owner("person_id", "people", primary_key=True))
photo_fields = _fields("photo_fields", owner("photo_id", "photos", primary_key=True))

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
    *(Column(name, Text) for name in ("source", "decided_by", "certainty")),
)

# "Appears in this photo", without a face. With a box, a face that turns up there later takes the name.
appearances = Table(
    "appearances",
    metadata,
    owner("photo_id", "photos", primary_key=True),
    owner("person_id", "people", primary_key=True, index=True),
    Column("source", Text),
    *(Column(name, Integer) for name in ("page", "x", "y", "w", "h")),
)

# What a photo's XMP or a spreadsheet last called a face. Where the gallery says otherwise, it is a conflict.
claims = Table(
    "claims",
    metadata,
    owner("face_id", "faces", primary_key=True),
    Column("source", Text, primary_key=True),
    Column("name", Text),  # NULL: the file no longer names this face.
    Column("state", Text, nullable=False, index=True),  # agreed, open or overruled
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
left_out = numbered(
    "left_out",
    Column("sha256", Text, nullable=False, index=True),
    *box(),
    Column("forgotten", Boolean, nullable=False, default=False),  # False: it was no face.
)

# The history. A step holds no name: all that it did is in its changes, which go with whatever they concern.
steps = numbered(
    "steps",
    *required(Text, "action", "decided_at"),
    Column("decided_by", Text),
    Column("undone", Boolean, nullable=False, default=False),
)

changes = numbered(
    "changes",
    owner("step_id", "steps", index=True),
    Column("table_name", Text, nullable=False),
    *(Column(name, JSON(none_as_null=True)) for name in ("before", "after")),  # The row, if there was one.
    *(
        Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)
        for name, table in (("person_id", "people"), ("photo_id", "photos"), ("face_id", "faces"))
    ),
)
