"""The copy that is made before a migration: a file for SQLite, a schema of its own on PostgreSQL."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect

from facefolio.store.engines import run_outside_transaction

_SCHEMA = "facefolio_backup"


def back_up_file(engine: Engine, backup: Path) -> None:
    draft = backup.with_suffix(".part")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    run_outside_transaction(engine, "VACUUM INTO ?", str(draft))
    draft.replace(backup)


def back_up_tables(connection: Connection) -> None:
    drop_backed_up_tables(connection)
    connection.exec_driver_sql(f"CREATE SCHEMA {_SCHEMA}")
    for table in map(connection.dialect.identifier_preparer.quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"CREATE TABLE {_SCHEMA}.{table} AS TABLE {table}")


def drop_backed_up_tables(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE")
