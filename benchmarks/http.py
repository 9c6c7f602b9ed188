"""A warm search over HTTP against the same Python call, and the server's memory over 1,000 searches.

The two calls take turns on the same bytes, so that a busy machine slows both alike. With FACEFOLIO_DATA the
queries are also London portraits as they are, at 12 MP, and as a TIFF of 48 MP.
"""

import io
import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.inputs import portraits, scans
from benchmarks.serving import serving
from facefolio import Gallery
from facefolio.demo import demo_photos
from fitting.data import data_folder

TARGET = 1.2
ROUNDS = 100
SEARCHES = 1000


def queries(folder):
    yield "ORL, 92 x 112", sorted(demo_photos().glob("*/*"))[::10]
    if "FACEFOLIO_DATA" in os.environ:
        yield "LFW, 250 x 250", sorted(data_folder().glob("lfw/*/*.jpg"))[:500:20]
        yield "London, 1350 x 1350", sorted(data_folder().glob("london/neutral_front/*.jpg"))[:25]
        yield "Portraits, 12 MP", portraits(folder, 4)
        yield "TIFF, 48 MP", scans(folder, 1)


def milliseconds(call, content):
    start = time.perf_counter()
    call(content)
    return 1000 * (time.perf_counter() - start)


def main():
    with TemporaryDirectory() as scratch, Gallery(location := Path(scratch, "gallery.db")) as gallery:
        gallery.add(demo_photos(), names="folder")
        with serving(location) as server:

            def over_http(content):  # As a file: httpx copies a large `bytes` over and over while it sends.
                return (
                    server.client.post("/api/search", files={"image": io.BytesIO(content)})
                    .raise_for_status()
                    .json()
                )

            print(f"{'Query':22}{'Python ms':>10}{'HTTP ms':>10}{'Ratio':>8}   (medians; target {TARGET})")
            for name, paths in queries(Path(scratch)):
                contents = [path.read_bytes() for path in paths]
                turns = (contents * ROUNDS)[: len(contents) + ROUNDS]
                times = [
                    (milliseconds(gallery.search, each), milliseconds(over_http, each)) for each in turns
                ]
                direct, served = map(median, zip(*times[len(contents) :], strict=True))
                print(f"{name:22}{direct:10.1f}{served:10.1f}{served / direct:8.2f}")

            contents = [path.read_bytes() for _, paths in queries(Path(scratch)) for path in paths]
            for count in range(1, SEARCHES + 1):
                over_http(contents[count % len(contents)])
                if count % 200 == 0:
                    resident = psutil.Process(server.process.pid).memory_info().rss
                    print(f"Server memory after {count:5,} mixed searches: {resident / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
