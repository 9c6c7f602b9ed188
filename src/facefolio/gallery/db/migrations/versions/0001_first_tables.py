"""The first tables. A migration is a record: it never changes, and uses nothing that may."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

PATH = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
LONG_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
POINTS = [f"{point}_{axis}" for point in "abcdefg" for axis in "xy"]


def upgrade() -> None:
    op.create_table(
        "descriptor_kinds",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "method", "version"),
        *_required(sa.Integer, "complete_to"),
        sa.UniqueConstraint("method", "version"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "folders",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("path", PATH, nullable=False, unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "left_out",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("sha256", sa.Text, nullable=False, index=True),
        *_required(sa.Integer, "page", "x", "y", "w", "h"),
        *_required(sa.Boolean, "forgotten"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "people",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "name", "words"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_people_words", "people", ["words"])
    op.create_table(
        "photos",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("sha256", sa.Text, nullable=False, unique=True),
        *_required(sa.Integer, "width", "height", "pages", "orientation"),
        sqlite_autoincrement=True,
    )
    op.create_table("settings", sa.Column("key", sa.Text, primary_key=True), *_required(sa.Text, "value"))
    op.create_table(
        "steps",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "action", "decided_at"),
        *_optional(sa.Text, "decided_by"),
        *_required(sa.Boolean, "undone"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "aliases",
        _link("person_id", "people", primary_key=True),
        sa.Column("alias", sa.Text, primary_key=True),
        sa.Column("words", sa.Text, nullable=False, index=True),
    )
    op.create_table(
        "appearances",
        _link("photo_id", "photos", primary_key=True),
        _link("person_id", "people", primary_key=True, index=True),
        *_optional(sa.Text, "source"),
        *_optional(sa.Integer, "page", "x", "y", "w", "h"),
    )
    op.create_table(
        "faces",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("photo_id", "photos", index=True),
        *_required(sa.Integer, "page", "x", "y", "w", "h"),
        *_required(sa.Boolean, "main", "marked"),
        *_required(sa.Double, "yaw", "pitch", "roll", "eye_distance", "sharpness", "presence"),
        *_required(sa.Text, "marks"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "files",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("folder_id", "folders"),
        *_required(PATH, "path"),
        *_required(sa.Text, "words"),
        _link("photo_id", "photos"),
        sa.Column("size", sa.BigInteger, nullable=False, index=True),
        *_required(sa.BigInteger, "mtime_ns"),
        *_required(sa.Text, "sidecars", "names_read"),
        *_required(sa.Boolean, "missing"),
        sa.UniqueConstraint("folder_id", "path"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_files_photo_id_missing", "files", ["photo_id", "missing"])
    op.create_table(
        "merges", _link("person_id", "people", primary_key=True), _link("into_id", "people", index=True)
    )
    op.create_table(
        "person_fields",
        _link("person_id", "people", primary_key=True),
        sa.Column("field", sa.Text, primary_key=True, index=True),
        *_required(sa.Text, "value", "words"),
        *_optional(sa.Integer, "first_day", "last_day"),
        *_optional(sa.Double, "number"),
    )
    op.create_table(
        "photo_fields",
        _link("photo_id", "photos", primary_key=True),
        sa.Column("field", sa.Text, primary_key=True, index=True),
        *_required(sa.Text, "value", "words"),
        *_optional(sa.Integer, "first_day", "last_day"),
        *_optional(sa.Double, "number"),
    )
    op.create_table(
        "sheet_ids",
        _link("person_id", "people", primary_key=True),
        sa.Column("sheet_id", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("step_id", "steps", index=True),
        *_required(sa.Text, "table_name"),
        *_optional(sa.JSON, "before", "after"),
        _link("person_id", "people", index=True, nullable=True),
        _link("photo_id", "photos", index=True, nullable=True),
        _link("face_id", "faces", index=True, nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "claims",
        _link("face_id", "faces", primary_key=True),
        sa.Column("source", sa.Text, primary_key=True),
        *_optional(sa.Text, "name"),
        sa.Column("state", sa.Text, nullable=False, index=True),
    )
    op.create_table(
        "crops",
        _link("face_id", "faces", primary_key=True),
        *_required(sa.LargeBinary, "jpeg", "mesh", "to_picture"),
    )
    op.create_table(
        "descriptors",
        sa.Column("id", LONG_ID, primary_key=True),
        _link("face_id", "faces"),
        _link("kind_id", "descriptor_kinds"),
        *_required(sa.LargeBinary, "vector"),
        sa.UniqueConstraint("face_id", "kind_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entered_points", _link("face_id", "faces", primary_key=True), *_required(sa.Double, *POINTS)
    )
    op.create_table(
        "entered_traits",
        _link("face_id", "faces", primary_key=True),
        sa.Column("trait", sa.Text, primary_key=True),
        *_required(sa.Text, "value"),
    )
    op.create_table(
        "measurements",
        _link("face_id", "faces", primary_key=True),
        *_optional(sa.Double, "ac", "ad", "fg", "hm", "he", "cross_ratio"),
        *_optional(sa.Text, "nostrils", "chin", "nose", "eyes"),
        *_required(sa.JSON, "named"),
        *_required(sa.LargeBinary, "code"),
    )
    op.create_table(
        "names",
        _link("face_id", "faces", primary_key=True),
        _link("person_id", "people", index=True),
        *_required(sa.Boolean, "confirmed"),
        *_required(sa.Text, "source"),
        *_optional(sa.Text, "decided_by", "certainty"),
    )
    op.create_table("points", _link("face_id", "faces", primary_key=True), *_required(sa.Double, *POINTS))
    op.create_table(
        "ruled_out",
        _link("face_id", "faces", primary_key=True),
        _link("person_id", "people", primary_key=True, index=True),
        *_optional(sa.Text, "source", "decided_by", "certainty"),
    )


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _link(name: str, table: str, nullable: bool = False, **options: Any) -> sa.Column[int]:
    return sa.Column(
        name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options
    )
