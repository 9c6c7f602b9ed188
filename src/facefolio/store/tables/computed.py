"""What was read from files or computed from pixels."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from facefolio.store.tables.columns import PathText, box, metadata, numbered, owner, required, seven_points

settings = Table(
    "settings", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False)
)

folders = numbered("folders", Column("path", PathText, nullable=False, unique=True))

photos = numbered(
    "photos",
    Column("sha256", Text, nullable=False, unique=True),
    *required(Integer, "width", "height", "pages", "orientation"),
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
    UniqueConstraint("folder_id", "path"),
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
