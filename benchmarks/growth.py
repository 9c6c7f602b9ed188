"""How each job grows with the gallery, and the disk that a face takes.

    python -m benchmarks.growth [--faces 10000 100000 1000000] [--keep FOLDER]

The galleries are those of `benchmarks.search`. Every job starts from a newly opened gallery.
"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.search import described, seconds
from benchmarks.synthetic import NOTE, real_gallery, synthetic_gallery
from facefolio import Gallery
from facefolio.cli.output import print_table
from facefolio.gallery.search.index.storage import FOLDER
from facefolio.gallery.search.suggestions.graph import FILE

ADDED = 20


def collection_page(gallery):
    """What the page asks for when it opens."""
    gallery.totals()
    gallery.people(limit=60)
    gallery.photos(limit=60)


def megabytes(*paths):
    return sum(path.stat().st_size for path in paths) / 1e6


def adding(location, photos, scratch):
    """Adding, and suggesting after that. It is done to a copy, so that the gallery stays as it was made."""
    shutil.copytree(f"{location}-files", scratch / "copy.db-files")
    with Gallery(shutil.copyfile(location, scratch / "copy.db")) as copy:
        return seconds(copy.add, photos, jobs=1, again=True), seconds(copy.suggest, limit=60)


def after_a_naming(gallery, job):
    """In a gallery that stays open, as the workbench's does."""
    job()
    first = gallery.suggest(limit=1)[0]
    gallery.accept(first.suggestions[0].person_id, [first.id])
    time = seconds(job)
    gallery.undo()
    return time


def measure(gallery, probes, photos):
    location, indexes = gallery.database.label, gallery.database.folder / FOLDER

    def newly_opened(job):
        with Gallery(location) as opened:
            return seconds(job, opened)

    shutil.rmtree(indexes, ignore_errors=True)
    times = {
        "building the index": newly_opened(Gallery.prepare_search),
        "first search": newly_opened(lambda g: g.search(probes[0])),
        "later searches": np.median([seconds(gallery.search, probe) for probe in probes]),
        "first search by description": newly_opened(lambda g: g.search(describe="long face, thin lips")),
        "list, a page of 100": newly_opened(lambda g: g.list(limit=100)),
        "list, the 1% that pass a filter": newly_opened(lambda g: g.list(["shelf=7"])),
        "stats": newly_opened(Gallery.stats),
        "collection page": newly_opened(collection_page),
        "suggest, the first time": newly_opened(lambda g: g.suggest(limit=60)),
        "suggest, again": newly_opened(lambda g: g.suggest(limit=60)),
        "suggest, after a naming": after_a_naming(gallery, partial(gallery.suggest, limit=60)),
        "search of the unnamed, after a naming": after_a_naming(
            gallery, partial(gallery.search, probes[0], where=["person="])
        ),
        "group": newly_opened(lambda g: g.group(limit=60)),
    }
    with tempfile.TemporaryDirectory(dir=Path(location).parent) as scratch:
        times[f"add {ADDED} photos"], times["suggest, after that"] = adding(location, photos, Path(scratch))
    index = megabytes(*(path for path in indexes.iterdir() if path.name != FILE))
    return {job: f"{time:.3g} s" for job, time in times.items()} | {
        "index per face": f"{1000 * index / gallery.totals().faces:.2f} kB"
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="a folder in which the galleries stay for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = options.keep or Path(temporary)
        real = real_gallery(folder)
        records = real.list()
        probes = described([real.face(record.id) for record in records[:: len(records) // 30]], "best")
        photos = sorted({record.path for record in records})[-ADDED:]
        columns = [measure(synthetic_gallery(folder, real, count), probes, photos) for count in options.faces]
        per_face = 1000 * megabytes(Path(real.database.label)) / len(records)
    rows = [[job, *(column[job] for column in columns)] for job in columns[0]]
    print_table(["Faces", *(f"{count:,}" for count in options.faces)], rows)
    print(NOTE)
    print(f"A real face, with its crop and descriptors, takes {per_face:.1f} kB of the gallery file.")


if __name__ == "__main__":
    main()
