"""Search in a large gallery: its speed beside two bare FAISS indexes, and its agreement with exact search.

    python -m benchmarks.search --faces 1000000 [--json] [--keep FOLDER] [--postgres URL]

Ours is the whole of `Gallery.search`, from a described face to ten records with their verdict, on one core.
The peers hold the embeddings alone, whichever method ours uses, and know no filter. Every time is a median
over queries that were never asked before, taken in turn. A million faces take about 10 GB of disk.

ms                 ours. As the peers are in memory, the gallery's files are read through once beforehand
first_run_ms       ours before that, and on Linux with the files dropped from the system's cache
again_ms           ours, when the same queries are asked a second time
after_change_ms    one search just after the gallery was written to, which also works out its filter
faiss_ms, ratio    the exact `IndexFlatIP`, and how many times as fast ours is
fast_scan_ms       the fastest of several 4-bit fast scans with exact refinement that finds as much of its
                   exact top ten as ours does; `fast_scan` names it
of_fast_scan       how many times as long ours takes
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from sqlalchemy import select

from benchmarks.synthetic import NOTE, SHELVES, real_gallery, split_real, synthetic_gallery
from facefolio.arrays import evenly, spans
from facefolio.cli.output import print_table
from facefolio.gallery.db.faces import all_face_ids
from facefolio.gallery.db.rows import ids_in
from facefolio.gallery.db.tables import faces as faces_table
from facefolio.gallery.db.tables import photo_fields
from facefolio.gallery.search.index.space import space_of
from facefolio.gallery.search.index.storage import FOLDER
from facefolio.matchers import CosineMatcher, installed_methods, matcher_named
from facefolio.scoring import Fusion, Probe

FILTERS = {"none": None, "1%": 1, "50%": SHELVES // 2}  # How many shelves pass.
TIMED = 100  # Queries for each filter that are kept for the race.
FAST_SCANS = "PQ64x4fs", "PQ128x4fs"  # Shorter codes would need far more refining.
MOST_REFINED = 4_000
DEPTH = 40  # Faces that the exact search keeps, of which copies of the query are then dropped.


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def stored_blocks(gallery, matchers):
    """Every face's id and descriptors, read from the gallery's tables and not from any index."""
    with gallery.database.reading() as connection:
        face_ids = all_face_ids(connection)
        space = space_of(connection, matchers, {m.name: 1 for m in matchers}, face_ids[0])
        for span in spans(len(face_ids), 20_000):
            yield face_ids[span], space, space.load(connection, face_ids[span])


class Peers:
    """FAISS's indexes of the gallery's embeddings. `faces` are the queries that recall is measured on."""

    def __init__(self, gallery, faces):
        self.matcher, self.flat = matcher_named(installed_methods()[0]), None
        for _, space, rows in stored_blocks(gallery, [self.matcher]):
            self.flat = self.flat or faiss.IndexFlatIP(space.width)
            self.flat.add(rows)
        self._queries = np.array([self.matcher.describe(face) for face in faces])
        self._exact = self.flat.search(self._queries, 10)[1]
        self._scans = {name: self._fast_scan(name) for name in FAST_SCANS}

    def _fast_scan(self, name):
        """The index, and for each length of its short list, the share of the exact top ten that is in it."""
        print(f"Building FAISS's {name}", file=sys.stderr)
        count, width = self.flat.ntotal, self.flat.d
        rows = faiss.rev_swig_ptr(self.flat.get_xb(), count * width).reshape(count, width)
        scan = faiss.index_factory(width, name, faiss.METRIC_INNER_PRODUCT)
        scan.train(rows[evenly(np.arange(count), 10_000)])
        scan.add(rows)
        found = scan.search(self._queries, MOST_REFINED)[1]
        is_right = [np.isin(listed, exact) for listed, exact in zip(found, self._exact, strict=True)]
        return faiss.IndexRefine(scan, self.flat), np.mean(is_right, axis=0).cumsum() / 10

    def fast_scan(self, recall):
        """The name and search of the fastest with this recall, or with the best that any of them has."""
        recall, searches = min(recall, max(shares[-1] for _, shares in self._scans.values())), {}
        for name, (index, shares) in self._scans.items():
            if (refined := int(shares.searchsorted(recall - 1e-9)) + 1) <= MOST_REFINED:
                depth = faiss.IndexRefineSearchParameters(k_factor=max(refined, 10) / 10 + 1e-3)
                searches[f"{name}, refining {max(refined, 10)}"] = partial(index.search, k=10, params=depth)
        turns = [[seconds(each, query[None]) for each in searches.values()] for query in self._queries[:30]]
        return list(searches.items())[np.median(turns, axis=0).argmin()]


def passing(gallery, shelves):
    query = select(faces_table.c.id)
    if shelves:
        on_shelf = select(photo_fields.c.photo_id).where(photo_fields.c.number < shelves)
        query = query.where(faces_table.c.photo_id.in_(on_shelf))
    with gallery.database.reading() as connection:
        return ids_in(connection, query)


def exact_leaders(gallery, probes, pools):
    """For each pool of faces, the ids of each probe's best `DEPTH`, by brute force."""
    heaps = {name: faiss.ResultHeap(len(probes), DEPTH, keep_max=True) for name in pools}
    for face_ids, space, rows in stored_blocks(gallery, probes[0].matchers):
        scores = np.array([space.join(probe.vectors) for probe in probes]) @ rows.T
        for name, pool in pools.items():
            kept = np.isin(face_ids, pool)
            if kept.any():
                heaps[name].add_result_subset(
                    np.arange(len(probes)), scores.compress(kept, 1), face_ids[kept]
                )
    for heap in heaps.values():
        heap.finalize()
    return {name: heap.I for name, heap in heaps.items()}


def agreement(gallery, probes, where, leaders):
    """The shares of first places, and of the first ten faces, that are those of the exact search."""
    first, shared = [], []
    for probe, exact in zip(probes, leaders.tolist(), strict=True):
        (result,) = gallery.search(probe, where=where, by="face")
        copies = {copy.id for copy in result.same_picture}
        expected = [face_id for face_id in exact if face_id not in copies and face_id > 0][:10]
        found = [candidate.id for candidate in result.candidates]
        first.append(found[:1] == expected[:1])
        shared.append(len(set(found) & set(expected)) / len(expected))
    return float(np.mean(first)), float(np.mean(shared))


def race(gallery, peers, fast_scan, probes, where):
    """Median milliseconds: ours, the flat scan's and the fast scan's.

    Ours and the fast scan each follow a flat scan, so that neither finds anything in the processor's cache.
    """
    turns = []
    for probe in probes:
        query = peers.matcher.describe(probe.face)[None]
        flat = seconds(peers.flat.search, query, 10)
        fast = seconds(fast_scan, query)
        peers.flat.search(query, 10)
        turns.append((seconds(gallery.search, probe, where=where), flat, fast))
    return (1000 * np.median(turns, axis=0)).tolist()


def files_of(gallery):
    database = gallery.database
    return [*(database.folder / FOLDER).glob("*"), *([] if database.is_postgres else [Path(database.label)])]


def read_through(gallery):
    for path in files_of(gallery):
        with path.open("rb", buffering=0) as file:
            while file.read(2**20):
                pass


def drop_from_cache(gallery):
    for path in files_of(gallery) if sys.platform == "linux" else ():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def described(faces, method):
    probes = [Probe(face, method) for face in faces]
    for probe in probes:
        probe.vectors = probe.describe(probe.face)  # Before any clock starts.
    return probes


def method_lines(gallery, peers, checked, unseen, method):
    """The `checked` faces are compared with exact search, and the `unseen` ones are timed."""
    print(f"Measuring {method}", file=sys.stderr)
    indexed = all(isinstance(matcher, CosineMatcher) for matcher in Fusion(method).matchers)
    probes = described(checked if indexed else checked[:1], method)
    indexing = seconds(gallery.search, probes[0])
    filters = FILTERS if indexed else {"none": None}
    pools = {name: passing(gallery, shelves) for name, shelves in filters.items()}
    leaders = exact_leaders(gallery, probes, pools) if indexed else {}
    for place, (name, shelves) in enumerate(filters.items()):
        where = [f"shelf=0..{shelves - 1}"] if shelves else []
        first, *timed = described(unseen[place :: len(FILTERS)][: None if indexed else 6], method)
        from_disk, timed = timed[::5], [probe for at, probe in enumerate(timed) if at % 5]
        read_through(gallery)
        gallery.edit_photo(gallery.list(limit=1)[0].photo_id, fields={"note": f"{method} {name}"})
        after_change = seconds(gallery.search, first, where=where)
        first_place, top_ten = agreement(gallery, probes, where, leaders[name]) if indexed else (None, None)
        peer, fast_scan = peers.fast_scan(top_ten or 1)
        drop_from_cache(gallery)
        first_run = 1000 * np.median([seconds(gallery.search, probe, where=where) for probe in from_disk])
        read_through(gallery)
        ours, flat, fast = race(gallery, peers, fast_scan, timed, where)
        again, _, _ = race(gallery, peers, fast_scan, timed[:30], where)
        yield {
            "method": method,
            "filter": name,
            "queries": len(probes),
            "indexing_s": round(indexing, 1),
            "after_change_ms": round(1000 * after_change, 1),
            "first_run_ms": round(first_run, 2),
            "again_ms": round(again, 2),
            "ms": round(ours, 2),
            "faiss_ms": round(flat, 2),
            "ratio": round(flat / ours, 2),
            "fast_scan": peer,
            "fast_scan_ms": round(fast, 2),
            "of_fast_scan": round(ours / fast, 2),
            "first_place": first_place and round(first_place, 4),
            "top_ten": top_ten and round(top_ten, 4),
        }


# Run by a small interpreter, because a child's peak memory starts at its parent's.
_MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
print(time.perf_counter() - start, peak)
"""


def command_line(location, photo):
    """The least seconds, and the peak megabytes, of `facefolio search` in a new process."""
    search = [sys.executable, "-m", "facefolio", "search", photo, "--gallery", location]
    runs = [subprocess.check_output([sys.executable, "-c", _MEASURED, *search]).split() for _ in range(4)]
    return np.array(runs, float)[1:].min(axis=0).tolist()


def measure(folder, count, methods, queries, server=None):
    real = real_gallery(folder)
    gallery = synthetic_gallery(folder, real, count, server)
    gallery.prepare_search()  # As `add` does at its end.
    asked = np.array(split_real(real)[1])
    timed = evenly(asked, min((TIMED + 1) * len(FILTERS), len(asked) // 2))
    checked, unseen = (
        [real.face(face_id) for face_id in some.tolist()]
        for some in (evenly(np.setdiff1d(asked, timed), queries), timed)
    )
    peers = Peers(gallery, checked)
    lines = [line for method in methods for line in method_lines(gallery, peers, checked, unseen, method)]
    photo = real.list(limit=1)[0].path
    small, _ = command_line(synthetic_gallery(folder, real, 1_000).database.label, photo)
    large, megabytes = command_line(server or gallery.database.label, photo)
    summary = {
        "faces": count,
        "note": NOTE,
        "command_s": round(large, 2),
        "command_on_1000_s": round(small, 2),
        "command_peak_mb": round(megabytes),
    }
    summed_up = "method", "of_fast_scan", "ratio", "first_place", "top_ten"
    return lines, summary | {key: lines[0][key] for key in summed_up}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, default=100_000)
    parser.add_argument(
        "--methods", nargs="+", default=["best", *installed_methods()], help="the first is summed up"
    )
    parser.add_argument("--queries", type=int, default=1_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the galleries stay for the next run")
    parser.add_argument(
        "--postgres", metavar="URL", help="an empty database, or one that an earlier run filled"
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    faiss.omp_set_num_threads(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = options.keep or Path(temporary)
        lines, summary = measure(folder, options.faces, options.methods, options.queries, options.postgres)
    if options.json:
        print("\n".join(map(json.dumps, [*lines, summary])))
    else:
        print_table(list(lines[0]), [line.values() for line in lines])
        print("\n".join(f"{key}: {value}" for key, value in summary.items()))


if __name__ == "__main__":
    main()
