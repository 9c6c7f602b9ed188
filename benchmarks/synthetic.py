"""Large galleries for benchmarks and tests: a few real faces, and any number of synthetic ones.

A synthetic face has descriptors and records, but no picture. Its descriptors are drawn for all methods
together, with the covariance that real ones have between people and within one person.
"""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sqlalchemy import delete, func, insert, select, text

from facefolio import Gallery
from facefolio.arrays import spans, unit
from facefolio.demo import demo_photos
from facefolio.gallery.db import tables
from facefolio.gallery.db.descriptors import mark_complete
from facefolio.gallery.db.faces import count_all_faces
from facefolio.gallery.maintenance import complete_descriptors
from facefolio.gallery.records.fields import searchable
from facefolio.gallery.records.text import words_of
from facefolio.gallery.search.index.space import space_of
from facefolio.matchers import CosineMatcher, installed_methods, matcher_named

FACES_PER_PERSON = 4  # On average: most people have one or two, and a few have dozens.
SHELVES = 100  # Every synthetic photo has a field `shelf`, from 0 to 99, for filters of any strictness.
REAL_PHOTOS = 2_000
NOTE = "Gallery: synthetic descriptors with the real ones' spread, and some real faces. Queries: real faces."


@dataclass(frozen=True)
class Spread:
    """A face is mean + z @ between + z' @ within, with z drawn once per person and z' once per face."""

    matchers: list
    mean: np.ndarray
    between: np.ndarray
    within: np.ndarray
    widths: tuple
    codes: list  # Real mixed-mode codes, which synthetic faces take in turn.

    @classmethod
    def of(cls, gallery, methods):
        """Measured on a gallery of real, named faces."""
        matchers = [matcher_named(name) for name in methods]
        complete_descriptors(gallery.database, matchers, jobs=1)
        with gallery.database.reading() as connection:
            ids, people = np.array(connection.execute(select(tables.names.c["face_id", "person_id"])).all()).T
            space = space_of(connection, matchers, dict.fromkeys(methods, 1), ids[0])
            rows = space.load(connection, ids)
            codes = list(connection.scalars(select(tables.measurements.c.code)))
        _, person, counts = np.unique(people, return_inverse=True, return_counts=True)
        means = np.array([rows[person == one].mean(axis=0) for one in range(len(counts))])
        apart = rows - means[person]
        within = apart.T @ apart / (len(rows) - len(counts))
        between = np.cov(means.T) - within * np.mean(1 / counts)
        scale = rows.std(axis=0) + 1e-9
        return cls(
            matchers, means.mean(axis=0), _root(between, scale), _root(within, scale), space.widths, codes
        )

    def draw(self, person, random):
        """One array for each method, with a row for each entry of `person`, which counts from 0."""
        own = random.standard_normal((person.max() + 1, len(self.between)), np.float32) @ self.between
        rows = (
            self.mean
            + own[person]
            + random.standard_normal((len(person), len(self.within)), np.float32) @ self.within
        )
        parts = np.hsplit(rows, np.cumsum(self.widths[:-1], dtype=int))
        for matcher, part in zip(self.matchers, parts, strict=True):
            if matcher.name == "geometry-1993":
                part[:, 5:] = part[:, 5:].round()  # The qualitative codes.
            yield unit(part) if isinstance(matcher, CosineMatcher) else part


def _root(covariance, scale):
    """R with RᵀR as near the covariance as a covariance can be, whatever the units of its columns."""
    variances, directions = np.linalg.eigh(covariance / np.outer(scale, scale))
    kept = variances > 1e-6
    return ((directions[:, kept] * np.sqrt(variances[kept])).T * scale).astype(np.float32)


def grow(gallery, count, spread, seed=0):
    """Add synthetic faces, one to a photo. Every other person is named."""
    random = np.random.default_rng(seed)
    for span in spans(count, 50_000):
        size = span.stop - span.start
        person = np.cumsum(random.random(size) < 1 / FACES_PER_PERSON)
        with gallery.database.writing() as connection:
            _store(connection, random.permutation(person), spread, random)


def _store(connection, person, spread, random):
    def new_ids(table, count):
        first = (connection.scalar(select(func.max(table.c.id))) or 0) + 1
        return list(range(first, first + count))

    size = len(person)
    photos, faces = new_ids(tables.photos, size), new_ids(tables.faces, size)
    people = new_ids(tables.people, int(person.max()) // 2 + 1)
    _insert(connection, tables.photos, id=photos, sha256=[f"{photo:064}" for photo in photos])
    paths = [f"synthetic/{photo}.jpg" for photo in photos]
    _insert(connection, tables.files, photo_id=photos, path=paths, words=map(words_of, paths))
    _insert(connection, tables.faces, id=faces, photo_id=photos)
    codes = [spread.codes[face % len(spread.codes)] for face in faces]
    _insert(connection, tables.measurements, face_id=faces, code=codes, named=["{}"] * size)
    called = [f"Person {number}" for number in people]
    _insert(connection, tables.people, id=people, name=called, words=map(words_of, called))
    named = [
        (face, people[one // 2]) for face, one in zip(faces, person.tolist(), strict=True) if one % 2 == 0
    ]
    _insert(connection, tables.names, face_id=[n[0] for n in named], person_id=[n[1] for n in named])
    shelves = [{"field": "shelf", **searchable(str(shelf))} for shelf in range(SHELVES)]
    connection.execute(insert(tables.photo_fields), [{"photo_id": p, **shelves[p % SHELVES]} for p in photos])
    space = space_of(connection, spread.matchers, {m.name: 1 for m in spread.matchers}, faces[0] - 1)
    for kind, rows in zip(space.kinds, spread.draw(person, random), strict=True):
        vectors = (row.tobytes() for row in rows)
        _insert(connection, tables.descriptors, face_id=faces, kind_id=[kind] * size, vector=vectors)
        mark_complete(connection, kind)


def _insert(connection, table, **columns):
    """Rows with the given columns, and otherwise like the table's first. Bare SQL is five times as fast."""
    like = connection.exec_driver_sql(f"SELECT * FROM {table.name} LIMIT 1").one()._asdict()
    fixed = {name: value for name, value in like.items() if name not in ("id", *columns)}
    on_server = connection.dialect.name == "postgresql"
    names = [f'"{name}"' for name in (*columns, *fixed)]
    marks = ["%s" if on_server else "?"] * len(names)
    rows = [(*row, *fixed.values()) for row in zip(*columns.values(), strict=True)]
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({','.join(names)}) VALUES ({','.join(marks)})", rows
    )
    if on_server and "id" in columns:
        connection.execute(text(f"SELECT setval('{table.name}_id_seq', max(id)) FROM {table.name}"))


def real_gallery(folder):
    """Real, named faces: from LFW if FACEFOLIO_DATA holds it, else from the smaller ORL set."""
    lfw = Path(os.environ.get("FACEFOLIO_DATA", ""), "lfw")
    source = lfw if lfw.is_dir() else demo_photos()
    versions = {name: matcher_named(name).version for name in installed_methods()}
    folder.mkdir(parents=True, exist_ok=True)
    made_with = folder / "made-with.json"
    if not made_with.exists() or json.loads(made_with.read_text()) != versions:
        for outdated in folder.glob("synthetic-*.db"):
            outdated.unlink()
    photos = [photo for person in sorted(source.iterdir()) for photo in sorted(person.glob("*"))[:6]]
    gallery = Gallery(folder / "real.db")
    gallery.add(photos[:REAL_PHOTOS], names="folder")
    made_with.write_text(json.dumps(versions))
    return gallery


def split_real(real):
    """Ids of real faces to keep, one each of every other person, and of the rest, to search for."""
    named = [record for record in real.list() if record.person_id]
    kept = {record.person_id: record.id for record in named if record.person_id % 2}
    return sorted(kept.values()), sorted({record.id for record in named} - set(kept.values()))


def synthetic_gallery(folder, real, count, server=None):
    """A gallery of `count` faces, in the folder or on a server. One left by an earlier run is used again."""
    if server:
        if not (gallery := Gallery(server)).database.exists:
            gallery.import_file(real.export("archive", folder / "real.zip")[0].path)
            _fill(gallery, real, count)
        return gallery
    path = folder / f"synthetic-{count}.db"
    if not path.exists():
        complete_descriptors(real.database, [*map(matcher_named, installed_methods())])
        draft = shutil.copyfile(real.database.label, folder / "draft.db")
        shutil.rmtree(f"{path}-files", ignore_errors=True)
        with Gallery(draft) as gallery:
            _fill(gallery, real, count)
        Path(draft).replace(path)
    return Gallery(path)


def _fill(copy, real, count):
    """Drop the faces that will be searched for from a copy of the real gallery, and add synthetic ones."""
    spread = Spread.of(copy, installed_methods())
    with copy.database.writing() as connection:
        kept = split_real(real)[0][: count // 2]
        connection.execute(delete(tables.faces).where(tables.faces.c.id.not_in(kept)))
        lacking = count - count_all_faces(connection)
    grow(copy, lacking, spread)
