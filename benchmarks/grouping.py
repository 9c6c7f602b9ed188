"""Pairwise precision and recall of `group` on public sets, added without their names.

    python -m benchmarks.grouping [lfw london orl yale]

The sets are in FACEFOLIO_DATA. Only each photo's main face is counted, but every face takes part.
"""

import argparse
import tempfile
from collections import Counter
from math import comb
from pathlib import Path

from sqlalchemy import select

from facefolio import Gallery
from facefolio.cli.output import print_table
from facefolio.gallery.db.tables import faces
from fitting.data import SETS, data_folder


def pairwise(labels, truth):
    """The share of joined pairs that are one person, and the share of one person's pairs that are joined."""

    def pairs(values):
        return sum(comb(count, 2) for count in Counter(values).values())

    right = pairs(zip(labels, truth, strict=True))
    return right / max(pairs(labels), 1), right / max(pairs(truth), 1)


def measure(name):
    pattern, person_of = SETS[name]
    with tempfile.TemporaryDirectory() as folder, Gallery(Path(folder, "gallery.db")) as gallery:
        gallery.add(sorted((data_folder() / name).glob(pattern)), names="none")
        groups = gallery.group(min_size=1)
        with gallery.database.reading() as connection:
            main = set(connection.scalars(select(faces.c.id).where(faces.c.main)))
    counted = [
        (group.group, person_of(face.path)) for group in groups for face in group.faces if face.id in main
    ]
    labels, people = zip(*counted, strict=True)
    return [name, len(counted), len(set(people)), *(f"{share:.1%}" for share in pairwise(labels, people))]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["lfw", "london", "orl", "yale"])
    print_table(["Set", "Faces", "People", "Precision", "Recall"], map(measure, parser.parse_args().sets))


if __name__ == "__main__":
    main()
