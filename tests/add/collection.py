"""Small collections to add, and ways to look at what was stored."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from sqlalchemy import select

from facefolio.gallery.db.tables import metadata

_SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:a="http://ns.adobe.com/xmp/sType/Area#"><r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag>
<rdf:li><rdf:Description r:Name="{name}" r:Type="Face"><r:Area a:x="{x}" a:y="0.52" a:w="{w}" a:h="0.45"/>
</rdf:Description></rdf:li></rdf:Bag></r:RegionList></r:Regions></rdf:Description></rdf:RDF></x:xmpmeta>"""


def row_of(*portraits):
    """ORL portraits side by side, each on a card of 160 by 200 pixels."""
    sheet = Image.new("L", (160 * len(portraits), 200), 70)
    for place, portrait in enumerate(portraits):
        sheet.paste(Image.open(portrait), (160 * place + 34, 44))
    return sheet


def put(path, *portraits, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    row_of(*portraits).save(path, **options)
    return path


def fill(folder, orl, count):
    """A folder per person, with two photos in each."""
    photos = [(person, photo) for person, photos in orl.items() for photo in photos[:2]]
    return [put(folder / person / f"{photo.stem}.png", photo) for person, photo in photos[:count]]


def xmp_naming(name, of=1):
    """A packet that names the first of so many portraits in a row."""
    return _SIDECAR.format(name=name, x=0.5 / of, w=0.45 / of).encode()


def statuses(results):
    return {Path(result.path).name: result.status for result in results}


def names_by_file(gallery):
    """For each file, its faces' names from left to right. Missing faces are left out."""
    names = {}
    for face in sorted(gallery.list(), key=lambda face: face.box.x):
        if not face.missing:
            names.setdefault(face.path.name, []).append(face.person)
    return names


class Vector(bytes):
    """Equal but for the last digits, which depend on how the arrays happened to lie in memory."""

    def __eq__(self, other):
        return np.allclose(np.frombuffer(self, "<f4"), np.frombuffer(other, "<f4"), atol=1e-4)


def contents(gallery):
    """Every row, but for counters, times and the history, which tell how many runs it took."""
    with gallery.database.reading() as connection:
        rows = {
            name: connection.execute(
                select(*(column for column in table.c if column.name != "decided_at")).order_by(
                    *table.primary_key
                )
            ).all()
            for name, table in metadata.tables.items()
            if name not in ("settings", "steps", "changes")
        }
    return rows | {
        "descriptors": [(row.face_id, row.kind_id, Vector(row.vector)) for row in rows["descriptors"]]
    }


@contextmanager
def running(*arguments, prefix=(), **options):
    """The command line in a process that the test can watch and disturb."""
    command = [*prefix, sys.executable, "-u", "-m", "facefolio", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def without_privilege():
    """A command prefix under which file permissions hold, also where the tests run as root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
