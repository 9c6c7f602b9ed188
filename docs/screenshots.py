"""Pictures of the workbench, with faces of the London Set (DeBruine and Jones, 2017, CC BY).

    python -m docs.screenshots           makes docs/images/search.webp and review.webp
    python -m docs.screenshots FOLDER    every page, at desktop and phone width, light and dark

It needs Chromium, and the set under $FACEFOLIO_DATA/london.
"""

import io
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.serving import serving
from facefolio import Gallery, deciding
from fitting.data import data_folder
from tests.web.browsing import CHROMIUM

SIZES = {"desktop": {"width": 1440, "height": 900}, "phone": {"width": 390, "height": 844}}
QUERY = "smiling_front/013_08.jpg"
RECORD = {"collection": "Face Research Lab London Set", "credit": "DeBruine and Jones, CC BY"}
STRANGERS = 6  # So many are left unnamed for the Strangers tab. In the manual's pictures, nobody is.
ADDRESSES = (
    *(f"review/{queue}" for queue in ("suggestions", "strangers", "answers", "unnamed")),
    *("find", "find?face=1", "people", "people/1", "people/1/statements", "photos", "photos/1"),
    *("study/compare?face=1&other=2", "study/points?face=1", "study/how?face=1", "history"),
)


def build_gallery(london: Path, location: Path, strangers: int) -> None:
    """Each sitter is named in one photo, so that the others are suggested."""
    with Gallery(location) as gallery, deciding("screenshots"):
        gallery.add([path for path in sorted(london.glob("*/*.jpg")) if path != london / QUERY])
        for face in gallery.list(["folder=neutral_front"], sort="path")[strangers:]:
            gallery.name(face.id, f"Sitter {face.path.name[:3]}", source="file name")
        gallery.edit_photos([photo.photo_id for photo in gallery.photos()], RECORD)


def picture_of(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(400)
    expect(page.locator(".loading, .stale")).to_have_count(0, timeout=120_000)
    page.wait_for_timeout(1500)  # For the pictures and the counts.
    return Image.open(io.BytesIO(page.screenshot()))


def for_the_manual(page: Page, london: Path) -> None:
    images = Path(__file__).parent / "images"
    picture_of(page).save(images / "review.webp", quality=88)
    page.get_by_role("link", name="Find").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a photo").click()
    chooser.value.set_files(london / QUERY)
    picture_of(page).save(images / "search.webp", quality=88)


def main(folder: Path | None = None) -> None:
    london = data_folder() / "london"
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_gallery(london, location := Path(scratch, "london.db"), STRANGERS if folder else 0)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        with serving(location) as server:
            for size, scheme in product(SIZES, ("light", "dark")):
                page = browser.new_page(viewport=SIZES[size], color_scheme=scheme, device_scale_factor=1.25)
                page.goto(server.link)
                if not folder:
                    for_the_manual(page, london)
                    return
                for number, address in enumerate(ADDRESSES):
                    page.goto(f"{server.origin}/#/{address}")
                    picture_of(page).save(folder / f"{number:02}-{size}-{scheme}.png")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
