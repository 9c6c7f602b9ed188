"""Small collections of real faces, and ways to look into a gallery."""

from PIL import Image
from sqlalchemy import select

from facefolio.gallery.db.tables import metadata


def picture(*sources):
    """The faces side by side on a grey card. A lone face is off centre, so that a wrong turn shows."""
    card = Image.new("RGB", (60 + 240 * max(len(sources), 1), 400), (120, 120, 120))
    for at, source in enumerate(sources):
        card.paste(Image.open(source).resize((184, 224)), (30 + 240 * at, 20))
    return card


def save(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture(*sources).save(path, quality=92)
    return path


def face_in(gallery, file, at=0):
    """The face of that file, counted from the left."""
    return sorted(gallery.list([f"file={file}"]), key=lambda face: face.box.x)[at]


def files_of(records):
    return sorted(record.path.name for record in records)


def rows_of(gallery, *left_out):
    with gallery.database.reading() as connection:
        return {
            table.name: [
                row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))
            ]
            for table in metadata.sorted_tables
            if table.name not in ("settings", *left_out)
        }


def state_of(gallery):
    """All but the history and its bindings, and the people whom only it remembers."""
    return rows_of(gallery, "steps", "changes", "bindings", "people") | {"people": gallery.people()}
