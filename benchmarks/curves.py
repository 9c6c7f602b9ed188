"""Thinning beside scikit-image, the segment distance beside NumPy, and what `curves` adds to `add`.

All on one core, on faces from FACEFOLIO_DATA. Each figure is the best of the rounds, in processor time.
"""

import argparse
import time
from unittest import mock

import numpy as np
from skimage.morphology import thin as skimage_thin

from benchmarks import inputs
from benchmarks.add import one_core, ours
from facefolio.matchers.curves import Curves
from facefolio.matchers.curves_2004 import Trace, distance, fast_distance
from facefolio.matchers.curves_2004.thinning import thin
from fitting.data import samples

BATCHES = 8, 16, 64, 256  # NumPy gets whichever number of faces per call suits it best.


def best(rounds, *jobs):
    """The least seconds of each job. They take turns, so that a busy machine slows them alike."""
    seconds = np.empty((rounds + 1, len(jobs)))
    for turn, job in np.ndindex(seconds.shape):
        start = time.process_time()
        jobs[job]()
        seconds[turn, job] = time.process_time() - start
    return seconds[1:].min(axis=0)


def row(task, our_seconds, peer, their_seconds, count):
    ours, theirs = (f"{1e6 * seconds / count:.1f}" for seconds in (our_seconds, their_seconds))
    print(f"| {task} | {ours} | {peer} | {theirs} | {their_seconds / our_seconds:.1f}x |", flush=True)


def thinning(faces, rounds):
    maps = [Trace(face).binary for face in faces[:100]]
    fast, peer = best(rounds, lambda: list(map(thin, maps)), lambda: list(map(skimage_thin, maps)))
    row("Thinning", fast, "skimage.morphology.thin", peer, len(maps))


def distances(faces, rounds):
    test, *others = (Trace(face).segments.astype(np.float32) for face in faces)
    models = np.array(others)

    def plain(batch):
        return np.concatenate(
            [distance.hausdorff(models[i : i + batch], test) for i in range(0, len(models), batch)]
        )

    np.testing.assert_allclose(fast_distance.distances(models, test), plain(64), rtol=1e-6)
    full, early, *peers = best(
        rounds,
        lambda: fast_distance.distances(models, test),
        lambda: fast_distance.nearest(models, test, 10),
        *(lambda batch=batch: plain(batch) for batch in BATCHES),
    )
    row("Distance", full, "NumPy", min(peers), len(models))
    row(f"Distance, nearest 10 of {len(models)}", early, "NumPy", min(peers), len(models))


def share_of_add(rounds):
    """On small photos, where the rest costs least. Timed within `add`, so with caches as cold as there."""
    paths, describe, spent = inputs.small(200), Curves.describe, []

    def timed(self, face):
        start = time.thread_time()
        descriptor = describe(self, face)
        spent[-1] += time.thread_time() - start
        return descriptor

    def add():
        spent.append(0)
        ours(paths)

    with mock.patch.object(Curves, "describe", timed):
        (whole,) = best(rounds, add)
    curves, rest = 1e3 * np.array([min(spent), whole - min(spent)]) / len(paths)
    print(f"\nadd, 250 px photos: curves adds {curves:.2f} ms to {rest:.2f} ms ({curves / rest:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    faces = [sample.face for sample in samples("lfw")[:2001] if sample.face]
    with one_core():
        print("| Task | µs per face | Peer | µs per face | facefolio is |\n|---|--:|---|--:|--:|")
        thinning(faces, rounds)
        distances(faces, rounds)
        share_of_add(rounds)


if __name__ == "__main__":
    main()
