"""The tables. What was computed can be made again; what a person entered is kept apart from it."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

POINT_COLUMNS = [f"{point}_{axis}" for point in "abcdefg" for axis in "xy"]
GROUNDS = "source", "decided_by", "certainty", "decided_at"

# Python shows the undecodable bytes of a file name as lone surrogates, which no database takes.
_TO_PRIVATE_USE = {code: code + 0xF0000 for code in range(0xD800, 0xE000)}
_FROM_PRIVATE_USE = {private: code for code, private in _TO_PRIVATE_USE.items()}


class PathText(TypeDecorator[str]):
    """Any path that the system can hold, sorted by code point on both databases."""

    impl = Text().with_variant(Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is None or value.isascii() else value.translate(_TO_PRIVATE_USE)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is None or value.isascii() else value.translate(_FROM_PRIVATE_USE)


def numbered(name: str, *parts: Any, many: bool = False) -> Table:
    """A table with an id that is never used twice, since scripts, indexes and the history hold ids."""
    number = BigInteger().with_variant(Integer, "sqlite") if many else Integer()
    return Table(name, metadata, Column("id", number, primary_key=True), *parts, sqlite_autoincrement=True)


def owner(name: str, table: str, **options: Any) -> Column[int]:
    """A link to the row that this one goes with, and is deleted with."""
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def box() -> list[Column[Any]]:
    return required(Integer, "page", "x", "y", "w", "h")


def grounds() -> list[Column[Any]]:
    return [Column(name, Text) for name in GROUNDS]


def seven_points() -> list[Column[Any]]:
    return required(Double, *POINT_COLUMNS)


settings = Table(
    "settings", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False)
)

folders = numbered("folders", Column("path", PathText, nullable=False, unique=True))

photos = numbered(
    "photos",
    Column("sha256", Text, nullable=False, unique=True),  # Of the first file that had its present pixels.
    *required(Integer, "width", "height", "pages", "orientation"),
    Column("pixels", Text, index=True),  # Their hash. NULL until a photo of format 1 is read again.
    Column("drawing", Boolean, nullable=False, default=False),
    Column("lost_faces", Boolean, nullable=False, default=False),  # An earlier version showed more people.
)

# Every content that a photo's files have had. New tags make a version, and so does a crop.
versions = Table(
    "versions",
    metadata,
    Column("sha256", Text, primary_key=True),
    owner("photo_id", "photos", index=True),
    Column("pixels", Text, index=True),
    *required(Integer, "width", "height", "orientation"),
    Column("to_present", JSON(none_as_null=True)),  # A `Move`; NULL if these are the photo's present pixels.
)

# As with descriptors, a row is replaced and never updated.
thumbnails = numbered(
    "thumbnails",
    owner("photo_id", "photos", index=True),
    *required(Integer, "page", "width", "height"),
    *required(LargeBinary, "jpeg"),
    Column("pixels", Text, nullable=False),  # The hash of this page alone.
)

# A few numbers that are alike in all copies of a picture. Stored once its copies were looked for.
signatures = Table(
    "signatures",
    metadata,
    owner("thumbnail_id", "thumbnails", primary_key=True),
    *required(LargeBinary, "vector"),  # Empty where the photo's faces serve instead.
)

# PDF files that show no picture, so that `add` does not open them again.
text_files = Table(
    "text_files", metadata, *(Column(name, BigInteger, primary_key=True) for name in ("size", "mtime_ns"))
)

# Two photos of one print.
photo_links = Table(
    "photo_links",
    metadata,
    owner("photo_id", "photos", primary_key=True),
    owner("other_id", "photos", primary_key=True, index=True),
    Column("kind", Text, nullable=False),  # copy, or back: the other shows this one's back.
)

# A photo that was offered as a new scan of the other, missing one, and is not.
declined_rescans = Table(
    "declined_rescans",
    metadata,
    owner("photo_id", "photos", primary_key=True),
    owner("other_id", "photos", primary_key=True, index=True),
)

files = numbered(
    "files",
    owner("folder_id", "folders"),
    Column("path", PathText, nullable=False),  # Relative to the folder, with forward slashes.
    Column("words", Text, nullable=False),  # The path, for full-text search.
    owner("photo_id", "photos"),
    Column("size", BigInteger, nullable=False, index=True),
    Column("mtime_ns", BigInteger, nullable=False),
    Column("sidecars", Text, nullable=False, default=""),  # Their sizes and times.
    Column("names_read", Text, nullable=False, default=""),  # The `--names` sources already consulted.
    Column("missing", Boolean, nullable=False, default=False),
    Column("sha256", Text, nullable=False),
    Column("replaced", Integer, nullable=False, default=0),  # Its own id, once another picture has the path.
    Column("origins", Text, nullable=False, default=""),  # Which picture each of its XMP regions is for.
    UniqueConstraint("folder_id", "path", "replaced"),
    Index(None, "photo_id", "missing"),
)

faces = numbered(
    "faces",
    owner("photo_id", "photos", index=True),
    *box(),
    Column("main", Boolean, nullable=False),  # The one large, central face of its photo, if there is one.
    Column("marked", Boolean, nullable=False, default=False),  # Not detected: a person placed its points.
    *required(Double, "yaw", "pitch", "roll", "eye_distance", "sharpness", "presence"),
    Column("marks", Text, nullable=False),  # Quality marks, separated by spaces.
    Column("gone", Boolean, nullable=False, default=False),  # Cropped or painted out of its photo.
)

crops = Table(
    "crops",
    metadata,
    owner("face_id", "faces", primary_key=True),
    *required(LargeBinary, "jpeg", "mesh", "to_picture"),
)

points = Table("points", metadata, owner("face_id", "faces", primary_key=True), *seven_points())

measurements = Table(
    "measurements",
    metadata,
    owner("face_id", "faces", primary_key=True),
    *(Column(name, Double) for name in ("ac", "ad", "fg", "hm", "he", "cross_ratio")),
    *(Column(name, Text) for name in ("nostrils", "chin", "nose", "eyes")),  # As estimated; NULL is unknown.
    Column("named", JSON, nullable=False),
    Column("code", LargeBinary, nullable=False),
)

descriptor_kinds = numbered(
    "descriptor_kinds",
    *required(Text, "method", "version"),
    Column("complete_to", Integer, nullable=False, default=0),  # No face up to this id lacks one.
    UniqueConstraint("method", "version"),
)

# A row is never updated: a new descriptor gets a new id, which is how an index knows what it lacks.
descriptors = numbered(
    "descriptors",
    owner("face_id", "faces"),
    owner("kind_id", "descriptor_kinds"),
    Column("vector", LargeBinary, nullable=False),  # Little-endian float32.
    UniqueConstraint("face_id", "kind_id"),
    many=True,
)


# Wherever a table has `words`, that is its text as `records.text.words_of` writes it, for finding it again.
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


relations = Table(
    "relations",
    metadata,
    owner("person_id", "people", primary_key=True),
    owner("relative_id", "people", primary_key=True, index=True),
    Column("kind", Text, primary_key=True),  # What the relative is to the person: parent, spouse or sibling.
    Column("source", Text),
)

# Whom else a family tree's person may be.
tree_matches = Table(
    "tree_matches",
    metadata,
    owner("person_id", "people", primary_key=True),
    owner("other_id", "people", primary_key=True, index=True),
    Column("declined", Boolean, nullable=False),
)


def _fields(name: str, *owners: Column[int]) -> Table:
    """Free fields, kept as typed. For filters, a date also has its range of days (ordinals)."""
    return Table(
        name,
        metadata,
        *owners,
        Column("field", Text, primary_key=True, index=True),
        *required(Text, "value", "words"),
        Column("first_day", Integer),
        Column("last_day", Integer),
        Column("number", Double),
        Column("source", Text),  # NULL: typed.
    )


person_fields = _fields("person_fields", owner("person_id", "people", primary_key=True))
photo_fields = _fields("photo_fields", owner("photo_id", "photos", primary_key=True))
page_fields = _fields(
    "page_fields", owner("photo_id", "photos", primary_key=True), Column("page", Integer, primary_key=True)
)

# The statement that stands for a face.
names = Table(
    "names",
    metadata,
    owner("face_id", "faces", primary_key=True),
    owner("person_id", "people", index=True),
    Column("confirmed", Boolean, nullable=False),  # False: provisional, from a folder or file name.
    Column("source", Text, nullable=False),
    Column("decided_by", Text),
    Column("certainty", Text),
    Column("decided_at", Text),
)

# A face's other statements.
statements = numbered(
    "statements",
    owner("face_id", "faces", index=True),
    owner("person_id", "people", index=True),
    Column("status", Text, nullable=False),  # replaced, withdrawn or alternative
    *grounds(),
    Column("remark", Text),
)

ruled_out = Table(
    "ruled_out",
    metadata,
    owner("face_id", "faces", primary_key=True),
    owner("person_id", "people", primary_key=True, index=True),
    *grounds(),
)

# Two faces that are not one person. Each pair is stored both ways round.
different_faces = Table(
    "different_faces",
    metadata,
    owner("face_id", "faces", primary_key=True),
    owner("other_id", "faces", primary_key=True, index=True),
    *grounds(),
)

# Someone's answer about a face. Its name is only text, so that nothing can take it for a statement.
proposals = numbered(
    "proposals",
    owner("face_id", "faces"),
    Column("digest", Text, nullable=False),  # Of the answer as it came. It outlasts `forget`'s blanking.
    Column("status", Text, nullable=False, index=True),  # open, accepted, declined, or erased by `forget`
    Column("name", Text),
    Column("remark", Text),
    Column("shown_with", JSON(none_as_null=True)),  # The ids of the question's further faces.
    *grounds(),
    UniqueConstraint("face_id", "digest"),
)

# The ids that a face had before its photo was scanned anew. Printed codes hold them.
earlier_faces = Table(
    "earlier_faces",
    metadata,
    owner("face_id", "faces", primary_key=True),
    Column("earlier_id", Integer, primary_key=True, index=True),
)

# "Appears in this photo", whichever face it is. With a box, a face that turns up there later takes the name.
appearances = Table(
    "appearances",
    metadata,
    owner("photo_id", "photos", primary_key=True),
    owner("person_id", "people", primary_key=True, index=True),
    *grounds(),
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
    Column("certainty", Text),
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

ENTERED_FOR_A_FACE = (
    names,
    statements,
    ruled_out,
    different_faces,
    proposals,
    earlier_faces,
    claims,
    entered_points,
    entered_traits,
)
ENTERED_FOR_A_PHOTO = photo_fields, page_fields, appearances

# What was forgotten, and faces that were marked as false, so that `add` does not bring them back.
left_out = numbered(
    "left_out",
    Column("sha256", Text, nullable=False, index=True),
    *box(),
    Column("forgotten", Boolean, nullable=False, default=False),  # False: it was no face.
    Column("photo_id", Integer, ForeignKey("photos.id", ondelete="SET NULL"), index=True),
    Column("outline", Text),  # Of a forgotten photo, under the hash of its path. Empty for a name.
)

# The history. A step holds no name: all that it did is in its changes, which `forget` erases by their links.
steps = numbered(
    "steps",
    *required(Text, "action", "decided_at"),
    Column("decided_by", Text),
    Column("undone", Boolean, nullable=False, default=False),
    # For redo: in which order steps were undone, and the last change there was then.
    *(Column(name, Integer) for name in ("undone_order", "undone_after")),
    Column("automatic", Boolean),  # `add` made it unasked.
)

# The picture that a file name meant when a catalogue, a tree or a sidecar first said something of it.
bindings = numbered(
    "bindings",
    *required(Text, "said", "file"),  # Hashes of what was said, and of the file's name.
    Column("sha256", Text, nullable=False, index=True),  # A version. It outlasts a photo that is forgotten.
    Column("step_id", Integer, ForeignKey("steps.id", ondelete="SET NULL"), index=True),  # Void while undone.
    Index(None, "file", "said"),
)

changes = numbered(
    "changes",
    owner("step_id", "steps", index=True),
    Column("table_name", Text, nullable=False),
    *(Column(name, JSON(none_as_null=True)) for name in ("before", "after")),  # The row, if there was one.
    Column("person_id", Integer, ForeignKey("people.id", ondelete="CASCADE"), index=True),
    # No foreign keys, since the history outlasts a face that a step removed.
    *(Column(name, Integer, index=True) for name in ("photo_id", "face_id")),
)
