"""The geometric methods: ranking 100,000 faces beside plain NumPy, and their share of `add`."""

import time
import timeit
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np

from benchmarks import inputs
from facefolio import Gallery
from facefolio.gallery.db import packing
from facefolio.matchers.geometry import Geometry
from facefolio.matchers.geometry_1993 import Geometry1993, screen

FACES, PHOTOS = 100_000, 300


def best_ms(work):
    return 1000 * min(timeit.repeat(work, timer=time.process_time, number=5, repeat=9)) / 5


def ranking():
    random = np.random.default_rng(0)
    vectors = random.normal([0.45, 0.64, 0.32, 0.45, 0.29], 0.015, (FACES, 5)).astype(np.float32)
    stored = np.hstack([vectors, random.integers(-1, 2, (FACES, 3))], dtype=np.float32)
    query = np.array([*vectors[0], 1, 1, 1], np.float32)
    times = {
        "One plain pass: `abs(vectors - query).sum(axis=1)`": lambda: abs(vectors - query[:5]).sum(axis=1),
        "Screening, with ear codes, and the top 10": lambda: screen(query, stored).ranking(10),
    }
    one_pass, ours = map(best_ms, times.values())
    print(f"| {FACES:,} faces | ms | Passes |\n|---|--:|--:|")
    for name, ms in zip(times, (one_pass, ours), strict=True):
        print(f"| {name} | {ms:.2f} | {ms / one_pass:.1f} |")


def timed(owner, name, spent):
    """Add up the time in a function where `add` calls it, cold caches and all."""
    function = getattr(owner, name)

    def wrapper(*arguments):
        start = time.thread_time()
        result = function(*arguments)
        spent[name, owner] = spent.get((name, owner), 0) + time.thread_time() - start
        return result

    return mock.patch.object(owner, name, wrapper)


def share_of_add():
    """On 250-pixel photos, where `add` is quickest and the share therefore largest."""
    paths, spent = inputs.small(PHOTOS + 1), {}
    parts = {
        "geometry-1993": ("describe", Geometry1993),
        "geometry": ("describe", Geometry),
        "Named measurements, traits and their code": ("_measure", packing),
    }
    with TemporaryDirectory() as folder, Gallery(Path(folder) / "gallery.db") as gallery:
        gallery.add(paths[:1], jobs=1)
        with ExitStack() as patches:
            for name, owner in parts.values():
                patches.enter_context(timed(owner, name, spent))
            start = time.process_time()
            faces = sum(added.faces for added in gallery.add(paths[1:], jobs=1))
            whole = time.process_time() - start
    print(f"| {PHOTOS} photos, {faces} faces | ms per face | Added to the rest of `add` |\n|---|--:|--:|")
    rest = whole - sum(spent.values())
    for title, seconds in [*((title, spent[part]) for title, part in parts.items()), ("All", whole - rest)]:
        print(f"| {title} | {1000 * seconds / faces:.3f} | {seconds / rest:.1%} |")


if __name__ == "__main__":
    ranking()
    print()
    share_of_add()
