"""`import`: tells an archive, answers, a tree and a sheet apart, and passes the file on."""

from collections.abc import Mapping
from pathlib import Path

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.db.database import Database
from facefolio.gallery.exchange import archive, gedcom, sheet_import, sheets, tree_import
from facefolio.gallery.exchange.outcomes import Imported
from facefolio.gallery.sharing import answer_files
from facefolio.progress import Progress


def import_file(
    database: Database,
    path: Path,
    columns: Mapping[str, str],
    encoding: str | None,
    sheet: str | None,
    dry_run: bool,
    archives: bool,
    by: str | None,
    progress: Progress,
) -> list[Imported]:
    try:
        if archive.is_archive(path):
            if dry_run or not archives:
                raise WrongCall(
                    f"{path.name} is an archive. `facefolio import` restores it into a new gallery."
                )
            rows = archive.restore_archive(database, path, progress)
            return [Imported(None, path.name, "restored", f"{rows['photos']} photos, {rows['faces']} faces")]
        if answer_files.is_answers(path):
            return answer_files.import_answers(database, path, dry_run, by)
        if gedcom.is_tree(path):
            return tree_import.import_tree(database, path, encoding, dry_run, by, progress)
        table = sheets.read_sheet(path, columns, encoding, sheet)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    about_people = any(row.about_people for row in table)
    with sheet_import.importing(database, dry_run, by, may_start=about_people) as step:
        return sheet_import.import_rows(step, table, path.name, progress)
