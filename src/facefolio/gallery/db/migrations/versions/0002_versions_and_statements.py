"""A photo outlasts changes to its files, a face keeps all its statements, and a step can be redone."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

GROUNDS = "source", "decided_by", "certainty", "decided_at"
NEW_TEXT = {
    "names": ["decided_at"],
    "ruled_out": ["decided_at"],
    "appearances": ["decided_by", "certainty", "decided_at"],
    "claims": ["certainty"],
    "person_fields": ["source"],
    "photo_fields": ["source"],
    "left_out": ["outline"],
    "photos": ["pixels"],
}


def upgrade() -> None:
    for table, columns in NEW_TEXT.items():
        for column in columns:
            op.add_column(table, sa.Column(column, sa.Text))
    for column in ("undone_order", "undone_after"):
        op.add_column("steps", sa.Column(column, sa.Integer))
    op.create_index("ix_photos_pixels", "photos", ["pixels"])
    _add_filled("photos", drawing=(sa.Boolean, "false"), lost_faces=(sa.Boolean, "false"))
    _add_filled("faces", gone=(sa.Boolean, "false"))
    _add_filled(
        "files",
        sha256=(sa.Text, "(SELECT sha256 FROM photos WHERE photos.id = files.photo_id)"),
        replaced=(sa.Integer, "0"),
        origins=(sa.Text, "''"),
    )
    with _altering("files") as files:
        files.drop_constraint("uq_files_folder_id_path", "unique")
        files.create_unique_constraint("uq_files_folder_id_path_replaced", ["folder_id", "path", "replaced"])
    with _altering("changes") as changes:
        changes.drop_constraint("fk_changes_face_id", "foreignkey")
        changes.drop_constraint("fk_changes_photo_id", "foreignkey")
    with _altering("left_out") as left_out:
        left_out.add_column(sa.Column("photo_id", sa.Integer))
        left_out.create_foreign_key(
            "fk_left_out_photo_id", "photos", ["photo_id"], ["id"], ondelete="SET NULL"
        )
    op.create_index("ix_left_out_photo_id", "left_out", ["photo_id"])
    op.execute(
        "UPDATE left_out SET photo_id = (SELECT id FROM photos WHERE photos.sha256 = left_out.sha256) "
        "WHERE page > 0"
    )
    _create_tables()
    op.execute(
        "INSERT INTO versions (sha256, photo_id, width, height, orientation) "
        "SELECT sha256, id, width, height, orientation FROM photos"
    )
    _note_origins()


def _create_tables() -> None:
    op.create_table(
        "versions",
        sa.Column("sha256", sa.Text, primary_key=True),
        _link("photo_id", "photos", index=True),
        sa.Column("pixels", sa.Text, index=True),
        *_required(sa.Integer, "width", "height", "orientation"),
        sa.Column("to_present", sa.JSON),
    )
    op.create_table(
        "thumbnails",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("photo_id", "photos", index=True),
        *_required(sa.Integer, "page", "width", "height"),
        *_required(sa.LargeBinary, "jpeg"),
        *_required(sa.Text, "pixels"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bindings",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "said", "file"),
        sa.Column("sha256", sa.Text, nullable=False, index=True),
        sa.Column("step_id", sa.Integer, sa.ForeignKey("steps.id", ondelete="SET NULL"), index=True),
        sa.Index(None, "file", "said"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "photo_links",
        _link("photo_id", "photos", primary_key=True),
        _link("other_id", "photos", primary_key=True, index=True),
        *_required(sa.Text, "kind"),
    )
    op.create_table(
        "relations",
        _link("person_id", "people", primary_key=True),
        _link("relative_id", "people", primary_key=True, index=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("source", sa.Text),
    )
    op.create_table(
        "page_fields",
        _link("photo_id", "photos", primary_key=True),
        sa.Column("page", sa.Integer, primary_key=True),
        sa.Column("field", sa.Text, primary_key=True, index=True),
        *_required(sa.Text, "value", "words"),
        sa.Column("first_day", sa.Integer),
        sa.Column("last_day", sa.Integer),
        sa.Column("number", sa.Double),
        sa.Column("source", sa.Text),
    )
    op.create_table(
        "statements",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("face_id", "faces", index=True),
        _link("person_id", "people", index=True),
        *_required(sa.Text, "status"),
        *(sa.Column(name, sa.Text) for name in (*GROUNDS, "remark")),
        sqlite_autoincrement=True,
    )


def _note_origins() -> None:
    """The names that a file's XMP had belong to the picture that it had then."""
    connection, origins = op.get_bind(), defaultdict(list)
    named = """
        SELECT files.id, files.sha256, claims.name FROM files
        JOIN faces ON faces.photo_id = files.photo_id JOIN claims ON claims.face_id = faces.id
        WHERE claims.source = 'xmp' AND claims.name IS NOT NULL"""
    for file_id, sha256, name in connection.execute(sa.text(named)):
        origins[file_id].append(f"{sha256}|{zlib.crc32(name.encode()):08x}|")
    if origins:
        rows = [{"id": file_id, "origins": ";".join(entries)} for file_id, entries in origins.items()]
        connection.execute(sa.text("UPDATE files SET origins = :origins WHERE id = :id"), rows)


def _add_filled(table: str, **columns: tuple[Any, str]) -> None:
    """Required columns, each with its type and the SQL of its value."""
    for name, (kind, value) in columns.items():
        op.add_column(table, sa.Column(name, kind))
        op.execute(f"UPDATE {table} SET {name} = {value}")
    with _altering(table) as altered:
        for name in columns:
            altered.alter_column(name, nullable=False)


@contextmanager
def _altering(table: str) -> Iterator[Any]:
    """SQLite makes the table anew, and would then give out the ids of deleted rows again."""
    connection = op.get_bind()
    if connection.dialect.name != "sqlite":
        with op.batch_alter_table(table) as altered:
            yield altered
        return
    last = connection.scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table})
    with op.batch_alter_table(table, table_kwargs={"sqlite_autoincrement": True}) as altered:
        yield altered
    values = {"name": table, "last": last or 0}
    connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
    connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _link(name: str, table: str, **options: Any) -> sa.Column[int]:
    return sa.Column(
        name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options
    )
