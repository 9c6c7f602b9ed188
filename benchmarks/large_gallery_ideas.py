"""The 1993 paper's ideas for large galleries, each against searching without it.

    python -m benchmarks.large_gallery_ideas [--faces 100000]

Needs lfw/, london/ and orl/ in FACEFOLIO_DATA. Accuracy is measured on real faces alone. For the times,
the LFW gallery is then filled up with synthetic descriptors.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.synthetic import Spread, grow
from facefolio import Gallery
from facefolio.cli.output import print_table
from facefolio.evaluation.metrics import rate
from facefolio.scoring import Probe
from facefolio.search.question import GRAPH_METHODS, NARROWINGS
from fitting.data import samples

ENROLLED = 3  # Photos of each member.
OTHERS = 450  # LFW people with fewer photos: so many pad the gallery, and as many again search as strangers.
POOLING = {"nearest photo": {"graphs": False}, "random graphs": {"graphs": True}}
WAYS = {"none": {}} | {way: {"narrow": way} for way in NARROWINGS}


def enrol(folder, name, most_queries):
    """A gallery with three photos of each member, the members' other photos, and strangers' photos."""
    by_person = defaultdict(list)
    for sample in samples(name):
        if sample.face:
            by_person[sample.person].append(sample)
    members = [photos for photos in by_person.values() if len(photos) > ENROLLED]
    others = [photos[0] for photos in by_person.values() if len(photos) <= ENROLLED]
    stored = [sample for photos in members for sample in photos[:ENROLLED]] + others[:OTHERS]
    gallery = Gallery(folder / f"{name}.db")
    gallery.add([sample.path for sample in stored], names="none")
    found = defaultdict(list)
    for face in gallery.list():
        found[face.path].append(face)
    for sample in stored:
        main = max(found[sample.path], key=lambda face: face.box.overlap(sample.face.box))
        gallery.name(main.id, f"{name} {sample.person}")
    queries = [sample for photos in members for sample in photos[ENROLLED:][:most_queries]]
    return (
        gallery,
        [(f"{name} {s.person}", s.face) for s in queries],
        [s.face for s in others[OTHERS:][:OTHERS]],
    )


def outcomes(gallery, queries, method, options):
    """For each query: whether its person came first, or in the top ten, and the share of faces scored."""
    for person, face in queries:
        (result,) = gallery.search(face, method=method, **options)
        listed = [candidate.person for candidate in result.candidates]
        yield (
            listed[:1] == [person],
            person in listed,
            (result.narrowed_to or result.searched) / result.searched,
        )


def accuracy_rows(gallery, queries, choices):
    """The first of the choices is what the others are compared with, query by query."""
    people = [person for person, _ in queries]
    for method in GRAPH_METHODS:
        baseline = None
        for label, options in choices.items():
            first, listed, scored = map(
                np.array, zip(*outcomes(gallery, queries, method, options), strict=True)
            )
            baseline = first if baseline is None else baseline
            changes = f"+{np.sum(first & ~baseline)} -{np.sum(~first & baseline)}"
            yield method, label, rate(first, people), changes, f"{listed.mean():.1%}", f"{scored.mean():.0%}"


def stranger_rows(gallery, strangers):
    for method in GRAPH_METHODS:
        for label, options in POOLING.items():
            verdicts = [gallery.search(face, method=method, **options)[0].verdict for face in strangers]
            yield method, label, rate([verdict != "weak" for verdict in verdicts])


def time_rows(gallery, faces):
    for method in GRAPH_METHODS:
        probes = [Probe(face, method) for face in faces]
        for label, options in ({"nearest photo": POOLING["nearest photo"]} | WAYS).items():
            times = []
            for probe in probes:
                start = time.process_time()
                gallery.search(probe, method=method, **options)
                times.append(time.process_time() - start)
            yield method, label, f"{times[0]:.2f}", f"{1000 * np.median(times):.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, default=100_000, help="the gallery's size for the times")
    size = parser.parse_args().faces
    headings = ["Method", "Search", "First", "Gained, lost", "Top 10", "Faces scored"]
    with tempfile.TemporaryDirectory() as folder:
        for name, most_queries in (("london", 1), ("orl", 7), ("lfw", 2)):
            gallery, queries, strangers = enrol(Path(folder), name, most_queries)
            with gallery:
                stored = gallery.stats().faces
                title = f"\n{name}: {stored:,} faces, {len(queries)} queries"
                print_table(headings, accuracy_rows(gallery, queries, POOLING), title)
                if strangers:
                    print_table(headings, accuracy_rows(gallery, queries, WAYS), f"{title}, narrowed")
                    print_table([*headings[:2], "Strangers who pass"], stranger_rows(gallery, strangers), " ")
                    grow(gallery, max(size - stored, 0), Spread.of(gallery, list(GRAPH_METHODS)))
                    rows = time_rows(gallery, [face for _, face in queries[:21]])
                    print_table(
                        [*headings[:2], "First, s", "Later, ms"], rows, f"\nCPU time at {size:,} faces"
                    )


if __name__ == "__main__":
    main()
