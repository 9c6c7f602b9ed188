"""The 1993 paper's ideas for large galleries, each against searching without it.

    python -m benchmarks.large_gallery_ideas [--faces 100000]

Needs lfw/ and orl/ in FACEFOLIO_DATA. Accuracy is measured on real faces alone. For the times,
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
from facefolio.gallery.search.request import GRAPH_METHODS, NARROWINGS
from facefolio.scoring import Probe
from fitting.data import samples

POOLING = {"nearest photo": {"graphs": False}, "random graphs": {"graphs": True}}
WAYS = {"none": {}} | {way: {"narrow": way} for way in NARROWINGS}
HEADINGS = ["Method", "Search", "First", "Gained, lost", "Top 10", "Faces scored"]
STRANGERS = 300


class Trial:
    """A gallery with up to three photos of each person. Their next photos search it."""

    def __init__(self, gallery, name, most_queries):
        by_person = defaultdict(list)
        for sample in samples(name):
            if sample.face:
                by_person[f"{name} {sample.person}"].append(sample)
        self.gallery = gallery
        self.strangers = [photos[0].face for photos in by_person.values() if len(photos) == 1][:STRANGERS]
        self.stored = {person: photos[:-1][:3] for person, photos in by_person.items() if len(photos) > 1}
        self.queries = [
            (person, {method: Probe(sample.face, method) for method in GRAPH_METHODS})
            for person, stored in self.stored.items()
            for sample in by_person[person][len(stored) :][:most_queries]
        ]
        gallery.add([sample.path for stored in self.stored.values() for sample in stored], names="none")
        found = defaultdict(list)
        for face in gallery.list():
            found[face.path].append(face)
        for person, stored in self.stored.items():
            own = [max(found[s.path], key=lambda face, s=s: face.box.overlap(s.face.box)).id for s in stored]
            gallery.name(own, person)
            gallery.edit_person(person, fields={"stored": str(len(stored))})

    def accuracy(self, title, choices, least):
        """Among the people with at least so many photos. The first choice is what the others are held to."""
        queries = [query for query in self.queries if len(self.stored[query[0]]) >= least]
        people, where = [person for person, _ in queries], [f"stored>={least}"]
        rows = []
        for method in GRAPH_METHODS:
            baseline = None
            for label, options in choices.items():
                results = [
                    self.gallery.search(p[method], method=method, where=where, **options)[0]
                    for _, p in queries
                ]
                listed = [[candidate.person for candidate in result.candidates] for result in results]
                first = np.array([names[0] for names in listed]) == people
                baseline = first if baseline is None else baseline
                changes = f"+{np.sum(first & ~baseline)} -{np.sum(~first & baseline)}"
                top_ten = np.mean([person in names for person, names in zip(people, listed, strict=True)])
                scored = np.mean(
                    [(result.narrowed_to or result.searched) / result.searched for result in results]
                )
                rows.append((method, label, rate(first, people), changes, f"{top_ten:.1%}", f"{scored:.0%}"))
        print_table(HEADINGS, rows, f"\n{title}: {len(set(people))} people, {results[0].searched:,} faces")

    def verdicts(self):
        rows = []
        for method in GRAPH_METHODS:
            probes = [Probe(face, method) for face in self.strangers]
            for label, options in POOLING.items():
                found = [self.gallery.search(probe, method=method, **options)[0].verdict for probe in probes]
                rows.append((method, label, rate(np.array(found) != "weak")))
        print_table([*HEADINGS[:2], "Strangers who pass"], rows, " ")

    def times(self, size):
        grow(
            self.gallery,
            max(size - self.gallery.stats().faces, 0),
            Spread.of(self.gallery, list(GRAPH_METHODS)),
        )
        rows = []
        for method in GRAPH_METHODS:
            for label, options in ({"nearest photo": POOLING["nearest photo"]} | WAYS).items():
                seconds = []
                for _, probes in self.queries[:21]:
                    start = time.process_time()
                    self.gallery.search(probes[method], method=method, **options)
                    seconds.append(time.process_time() - start)
                rows.append((method, label, f"{seconds[0]:.2f}", f"{1000 * np.median(seconds):.1f}"))
        print_table([*HEADINGS[:2], "First, s", "Later, ms"], rows, f"\nCPU time at {size:,} faces")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, default=100_000, help="the gallery's size for the times")
    size = parser.parse_args().faces
    with tempfile.TemporaryDirectory() as folder:
        with Gallery(Path(folder) / "orl.db") as gallery:
            Trial(gallery, "orl", 7).accuracy("ORL, three photos each", POOLING, 3)
        with Gallery(Path(folder) / "lfw.db") as gallery:
            trial = Trial(gallery, "lfw", 1)
            trial.accuracy("LFW, three photos each", POOLING, 3)
            trial.accuracy("LFW, one to three photos each", POOLING, 1)
            trial.accuracy("The same, narrowed", WAYS, 1)
            trial.verdicts()
            trial.times(size)


if __name__ == "__main__":
    main()
