"""Search in a large gallery: its speed beside a bare FAISS flat scan, and its agreement with exact search.

    python -m benchmarks.search --faces 1000000 [--json] [--keep FOLDER]

Ours is the whole of `Gallery.search`, from a described face to ten records, on one core. The peer is
`IndexFlatIP` over the embeddings alone, whichever method ours uses. A million faces take about 10 GB of disk.

The peer is in memory, so `ms` and `ratio` are for files in the system's cache: they come from a second run
of the same queries. `first_run_ms` includes whatever had to come from the disk. `after_change_ms` is one
search just after the gallery was written to, which also works out its filter.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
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
from facefolio.matchers import CosineMatcher, installed_methods, matcher_named
from facefolio.scoring import Probe

FILTERS = {"none": None, "1%": 1, "50%": SHELVES // 2}  # How many shelves pass.
TIMED = 30  # Queries that are timed in turn with the peer's.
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


def flat_peer(gallery):
    matcher = matcher_named(installed_methods()[0])
    peer = None
    for _, space, rows in stored_blocks(gallery, [matcher]):
        peer = peer or faiss.IndexFlatIP(space.width)
        peer.add(rows)
    return peer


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


def race(gallery, peer, probes, where):
    """Median milliseconds, ours and the peer's, taking turns so that neither finds its data in the cache."""
    queries = peer.reconstruct_n(0, len(probes))
    turns = [
        (seconds(gallery.search, probe, where=where), seconds(peer.search, query[None], 10))
        for probe, query in zip(probes, queries, strict=True)
    ]
    return (1000 * np.median(turns, axis=0)).tolist()


def method_lines(gallery, peer, faces, method):
    print(f"Measuring {method}", file=sys.stderr)
    probes = [Probe(face, method) for face in faces]
    indexed = all(isinstance(matcher, CosineMatcher) for matcher in probes[0].matchers)
    if not indexed:
        probes = probes[:3]
    for probe in probes:
        probe.vectors = probe.describe(probe.face)  # Before any clock starts.
    indexing = seconds(gallery.search, probes[0])
    filters = FILTERS if indexed else {"none": None}
    pools = {name: passing(gallery, shelves) for name, shelves in filters.items()}
    leaders = exact_leaders(gallery, probes, pools) if indexed else {}
    for name, shelves in filters.items():
        where = [f"shelf=0..{shelves - 1}"] if shelves else []
        gallery.edit_photo(
            1, fields={"note": f"{method} {name}"}
        )  # A change, after which no filter is remembered.
        after_change = seconds(gallery.search, probes[0], where=where)
        timed = evenly(np.array(probes), TIMED)
        first_run, _ = race(gallery, peer, timed, where)
        ours, flat = race(gallery, peer, timed, where)
        first_place, top_ten = agreement(gallery, probes, where, leaders[name]) if indexed else (None, None)
        yield {
            "method": method,
            "filter": name,
            "queries": len(probes),
            "indexing_s": round(indexing, 1),
            "after_change_ms": round(1000 * after_change, 1),
            "first_run_ms": round(first_run, 2),
            "ms": round(ours, 2),
            "faiss_ms": round(flat, 2),
            "ratio": round(flat / ours, 2),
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


def command_line(gallery, photo):
    """The least seconds, and the peak megabytes, of `facefolio search` in a new process."""
    search = [sys.executable, "-m", "facefolio", "search", photo, "--gallery", gallery.database.label]
    runs = [subprocess.check_output([sys.executable, "-c", _MEASURED, *search]).split() for _ in range(4)]
    return np.array(runs, float)[1:].min(axis=0).tolist()


def measure(folder, count, methods, queries):
    real = real_gallery(folder)
    gallery = synthetic_gallery(folder, real, count)
    faces = [real.face(face_id) for face_id in evenly(np.array(split_real(real)[1]), queries).tolist()]
    peer = flat_peer(gallery)
    lines = [line for method in methods for line in method_lines(gallery, peer, faces, method)]
    photo = real.list(limit=1)[0].path
    small, _ = command_line(synthetic_gallery(folder, real, 1_000), photo)
    large, megabytes = command_line(gallery, photo)
    summary = {
        "faces": count,
        "note": NOTE,
        "command_s": round(large, 2),
        "command_on_1000_s": round(small, 2),
        "command_peak_mb": round(megabytes),
    }
    return lines, summary | {key: lines[0][key] for key in ("method", "ratio", "first_place", "top_ten")}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--faces", type=int, default=100_000)
    parser.add_argument(
        "--methods", nargs="+", default=["best", *installed_methods()], help="the first is summed up"
    )
    parser.add_argument("--queries", type=int, default=1_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the galleries stay for the next run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    faiss.omp_set_num_threads(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = options.keep or Path(temporary)
        lines, summary = measure(folder, options.faces, options.methods, options.queries)
    if options.json:
        print("\n".join(map(json.dumps, [*lines, summary])))
    else:
        print_table(list(lines[0]), [line.values() for line in lines])
        print("\n".join(f"{key}: {value}" for key, value in summary.items()))


if __name__ == "__main__":
    main()
