"""Every feature through every interface that offers it, on a small and a large input, as a Markdown table.

Small: a gallery of 50 photos, and a 250 px picture. Large: all of LFW, and a 12 MP JPEG unless the row names
another picture. Each time is the median of three, after one to warm up. The command line starts afresh each
time; Python, the server and the page stay open. The page is timed until it has nothing left to load.
"""

import argparse
import io
import subprocess
import sys
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks import inputs
from benchmarks.feature_list import FEATURES
from benchmarks.serving import serving
from facefolio import Gallery
from fitting.data import data_folder
from tests.web.browsing import CHROMIUM, Visitor

INTERFACES = "cli", "python", "http", "page"


@dataclass
class Bench:
    """What a feature is tried on, and a short way to ask through each interface."""

    gallery: Gallery
    server: object
    visitor: Visitor
    folder: Path
    photos: list
    pictures: dict
    serial: count = field(default_factory=count)

    def command(self, *arguments, gallery=True):
        where = ["--gallery", self.gallery.database.label] * gallery
        command = [sys.executable, "-m", "facefolio", *map(str, arguments), *where]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder)

    def ask(self, method, route, **options):
        return self.server.client.request(method, f"/api/{route}", **options).raise_for_status()

    def send(self, route, data=None, **files):
        """As streams: given 140 MB of bytes, httpx spends 0.8 s on copying them."""
        return self.ask(
            "POST",
            route,
            data=data,
            files={k: (p.name, io.BytesIO(p.read_bytes())) for k, p in files.items()},
        )

    def visit(self, address, ready=None):
        self.visitor.page.goto("about:blank")
        self.visitor.open(address)
        return self.settle(ready)

    def unfolded(self, label):
        """A field of Find, with the fold that holds it opened."""
        field = self.visit("find").page.get_by_label(label)
        field.evaluate("field => field.closest('details').open = true")
        return field

    def settle(self, ready):
        waiting = (
            f"document.querySelector({ready or 'main *'!r}) && !document.querySelector('.loading, .stale')"
        )
        while not self.visitor.page.evaluate(f"Boolean({waiting})"):
            time.sleep(0.01)
        return self.visitor

    def unseen(self, kind):
        """A file that `add` must read and search for faces: the same pixels, with other bytes after them."""
        source, number = self.pictures[kind], next(self.serial)
        path = self.folder / f"new-{number}{source.suffix}"
        path.write_bytes(source.read_bytes() + b"\0\0\0\x0cfree" + number.to_bytes(4))
        return path


def timed(bench, feature, interface):
    if (action := getattr(feature, interface)) is None:
        return ""
    times = []
    for _ in range(4):
        given = feature.given(bench)
        start = time.perf_counter()
        action(bench, given)
        times.append(time.perf_counter() - start)
    return f"{median(times[1:]) * 1000:,.0f}"


def measure(folder, photos, pictures, browser, features):
    folder.mkdir()
    with Gallery(folder / "gallery.db") as gallery:
        gallery.add(photos[::2], names="folder")
        gallery.add(photos[1::2])
        with serving(folder / "gallery.db") as server:
            bench = Bench(gallery, server, Visitor(browser, server), folder, photos, pictures)
            return [[timed(bench, feature, interface) for interface in INTERFACES] for feature in features]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="make the large pictures here, or use those that are")
    parser.add_argument("--only", default="", help="only the features with this in their name")
    options = parser.parse_args()
    features = [feature for feature in FEATURES if options.only in feature.name]
    lfw = sorted(data_folder().glob("lfw/*/*.jpg"))
    sketch = min(data_folder().glob("cufs/sketches/*"))
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        made = options.keep or Path(scratch)
        large = {
            "JPEG": inputs.portraits(made, 1)[0],
            "TIFF": inputs.scans(made, 1)[0],
            "HEIC": inputs.phone_photos(made, 1)[0],
            "PDF": inputs.resaved(inputs.portraits(made, 1)[0], made / "scan.pdf"),
            "sketch": inputs.resaved(sketch, made / "large-sketch.png", (2400, 3000)),
        }
        small = {kind: inputs.resaved(lfw[-1], made / f"small{path.suffix}") for kind, path in large.items()}
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        columns = [
            measure(Path(scratch, "small"), lfw[:50], small | {"sketch": sketch}, browser, features),
            measure(Path(scratch, "large"), lfw, large, browser, features),
        ]
    print("| ms, small / large | Command line | Python | HTTP | Page |\n|---|--:|--:|--:|--:|")
    for feature, *sizes in zip(features, *columns, strict=True):
        cells = (" / ".join(filter(None, pair)) for pair in zip(*sizes, strict=True))
        print(f"| {feature.name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
