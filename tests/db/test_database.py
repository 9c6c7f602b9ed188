import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, inspect, text

import facefolio
from facefolio import Gallery, WrongCall
from facefolio.errors import GalleryError
from facefolio.gallery.db import migrations
from facefolio.gallery.db.database import VERSION, Database, create
from facefolio.gallery.db.engines import engine_for, url_of

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{current}"


def upgrade():
    rebuilt = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("photos", recreate=rebuilt) as photos:
        photos.add_column(sa.Column("colour", sa.Text))
"""


def test_the_migrations_make_the_tables_that_a_new_gallery_has(location):
    engine = engine_for(url_of(location))
    layouts = []
    for make in (migrations.upgrade, create):
        with engine.connect() as connection:  # Never committed, so each starts from an empty database.
            make(connection)
            layouts.append(layout_of(inspect(connection)))
    engine.dispose()
    assert layouts[0] == layouts[1]
    assert len(layouts[0]) > 20


def layout_of(database):
    parts = (
        database.get_columns,
        database.get_foreign_keys,
        database.get_indexes,
        database.get_unique_constraints,
    )
    return {
        name: [sorted(map(repr, part(name))) for part in parts]
        + [database.get_pk_constraint(name)["constrained_columns"]]
        for name in database.get_table_names() + database.get_view_names()
    }


def test_the_next_release_migrates_after_a_backup_and_this_one_then_keeps_off(location, tmp_path, orl):
    with Gallery(location) as gallery:
        gallery.add(orl["s1"][0], person="Ann Lee")
    release = shutil.copytree(Path(facefolio.__file__).parent, tmp_path / "next" / "facefolio")
    (release / "gallery/db/migrations/versions/9999_colour.py").write_text(
        NEXT_MIGRATION.format(current=VERSION)
    )
    settings = {
        "PYTHONPATH": str(release.parent),
        "FACEFOLIO_GALLERY": location,
        "XDG_DATA_HOME": str(tmp_path),
    }

    def backed_up_names():
        if "://" not in location:
            return [name for file in tmp_path.glob("*/backups/*") for name in names_in(file, "people")]
        return names_in(location, "facefolio_backup.people") if has_backup_schema(location) else []

    def next_release(*arguments):
        command = [sys.executable, "-m", "facefolio", *arguments]
        return subprocess.check_output(command, env=os.environ | settings, text=True)

    assert "Ann Lee" in next_release("list", "--json")
    assert backed_up_names() == ["Ann Lee"]
    with Gallery(location) as gallery, pytest.raises(GalleryError, match="newer facefolio"):
        gallery.add(orl["s1"][1])
    next_release("forget", "--person", "Ann Lee", "--yes")
    assert backed_up_names() == []


def names_in(location, table):
    return ask(location, f"SELECT name FROM {table}")


def has_backup_schema(location):
    return ask(location, "SELECT 1 FROM pg_namespace WHERE nspname = 'facefolio_backup'")


def ask(location, query):
    engine = engine_for(url_of(location))
    with engine.connect() as connection:
        answer = connection.scalars(text(query)).all()
    engine.dispose()
    return answer


def test_a_failed_transaction_leaves_nothing(location):
    with closing(Database(location)) as database:
        database.create()
        with pytest.raises(ZeroDivisionError), database.writing() as connection:
            connection.execute(text("INSERT INTO folders (path) VALUES ('somewhere')"))
            raise ZeroDivisionError
        with database.reading() as connection:
            assert connection.scalar(text("SELECT value FROM settings WHERE key = 'revision'")) == "0"
            assert connection.scalar(text("SELECT count(*) FROM folders")) == 0


def test_only_adding_makes_a_gallery(run, tmp_path):
    done = run("check", "--gallery", tmp_path / "mistyped.db")
    assert (done.code, "no gallery" in done.err, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("kind", ["text", "another program's", "folder"])
def test_what_is_no_gallery_is_left_as_it_is(tmp_path, orl, kind):
    path = tmp_path / "thing"
    if kind == "text":
        path.write_text("Dear diary, " * 100)
    elif kind == "folder":
        path.mkdir()
    else:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE faces (id)")
    before = path.is_dir() or path.read_bytes()
    with Gallery(path) as gallery, pytest.raises(GalleryError, match=r"not a facefolio gallery|it is a file"):
        gallery.add(orl["s1"][0])
    assert (path.is_dir() or path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_pipe_is_not_replaced_by_a_gallery(tmp_path, orl):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(GalleryError, match="it is a file"):
        Gallery(tmp_path / "pipe").add(orl["s1"][0])
    assert (tmp_path / "pipe").is_fifo()


def test_a_mistyped_url_is_no_file_name():
    with pytest.raises(WrongCall, match="should look like") as error:
        Gallery("postgresql:/ann:hunter2@127.0.0.1/portraits")
    assert "hunter2" not in str(error.value)


def test_a_damaged_crop_is_found_and_mended(location, orl):
    with Gallery(location) as gallery:
        gallery.add(orl["s1"][0], person="Ann Lee")
        before = gallery.list(), gallery.thumbnail(1)
        with gallery.database.writing() as connection:
            connection.execute(text("UPDATE crops SET jpeg = :rot"), {"rot": bytes(100)})
        assert "add --again" in gallery.check().problems[0]
        gallery.add(orl["s1"][0], again=True)
        assert gallery.check().ok
        assert (gallery.list(), gallery.thumbnail(1)) == before


def test_check_finds_a_damaged_file(run, tmp_path, orl):
    path = tmp_path / "gallery.db"
    with Gallery(path) as gallery:
        gallery.add(orl["s1"])
    with path.open("r+b") as file:
        file.seek(-60_000, os.SEEK_END)
        file.write(bytes(30_000))
    done = run("check", "--gallery", path)
    assert (done.code, "damaged" in done.out + done.err) == (1, True)


def test_a_gallery_is_private_and_has_no_write_ahead_log(tmp_path, orl):
    with Gallery(tmp_path / "a #1? 100%.db") as gallery:
        gallery.upload("a.pgm", orl["s1"][0].read_bytes())
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
    assert ask(gallery.database.label, "PRAGMA journal_mode") == ["delete"]


def test_a_password_never_shows(run, postgres_url):
    url = url_of(postgres_url).set(drivername="postgresql", password="hunter2", database="no_such_database")
    given = url.render_as_string(hide_password=False)
    done = run("list", "--gallery", given)
    assert (done.code, "no_such_database" in done.err, "hunter2" in done.out + done.err) == (1, True, False)
    assert "hunter2" not in repr(Gallery(f"{given}?password=hunter2"))
    with pytest.raises(WrongCall, match="%40") as refusal:
        Gallery(given.replace("hunter2", "hunt@er2"))
    assert "er2" not in str(refusal.value)


def test_no_statement_needs_a_recent_sqlite(tmp_path, orl):
    """RETURNING came with SQLite 3.35, which Debian 11 and Red Hat 9 lack."""
    statements = []
    with Gallery(tmp_path / "gallery.db") as gallery:
        event.listen(
            gallery.database._engine, "before_cursor_execute", lambda *call: statements.append(call[2])
        )
        gallery.add(orl["s1"][0], person="Ann Lee")
        gallery.name(1, "Bo Day")
        gallery.remove_face(1)
        gallery.undo()
    assert any(statement.startswith("INSERT INTO steps") for statement in statements)
    assert [statement for statement in statements if "RETURNING" in statement] == []
