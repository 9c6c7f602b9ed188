"""The four tables of the 1993 paper, as views for researchers. They share `face_id`."""

from sqlalchemy import Connection

from facefolio.gallery.db.tables import POINT_COLUMNS

_POINTS = ", ".join(f"coalesce(entered.{name}, found.{name}) AS {name}" for name in POINT_COLUMNS)


def _entered(trait: str) -> str:
    return f"(SELECT value FROM entered_traits WHERE face_id = measurements.face_id AND trait = '{trait}')"


_ESTIMATED = ", ".join(
    f"nullif(coalesce({_entered(trait)}, {trait}), 'unknown') AS {trait}"
    for trait in ("nostrils", "chin", "nose", "eyes")
)
_EARS = ", ".join(
    f"CAST(coalesce(nullif({_entered(cut)}, 'unknown'), '-1') AS INTEGER) AS {cut}"
    for cut in ("cut_1", "cut_2")
)

VIEWS = {
    "face_images": """
        SELECT faces.id AS face_id, faces.photo_id, folders.path AS folder, files.path AS file, files.sha256,
               width, height, page, x, y, w, h, people.id AS person_id, people.name AS person
        FROM faces
        JOIN photos ON photos.id = faces.photo_id
        JOIN files
          ON files.id = (SELECT id FROM files WHERE photo_id = photos.id ORDER BY missing, id LIMIT 1)
        JOIN folders ON folders.id = files.folder_id
        LEFT JOIN names ON names.face_id = faces.id
        LEFT JOIN people ON people.id = names.person_id""",
    "face_points": f"""
        SELECT found.face_id, entered.face_id IS NOT NULL AS entered, {_POINTS}
        FROM points AS found LEFT JOIN entered_points AS entered ON entered.face_id = found.face_id""",
    "face_measurements": """
        SELECT face_id, ac, ad, fg, hm, he, cross_ratio, yaw, pitch, roll, named
        FROM measurements JOIN faces ON faces.id = face_id""",
    "face_traits": f"SELECT face_id, {_ESTIMATED}, {_EARS} FROM measurements",
}


def create_views(connection: Connection) -> None:
    for name, query in VIEWS.items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")


def drop_views(connection: Connection) -> None:
    for name in VIEWS:
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
