"""Pictures of the workbench, with faces of the London Set (DeBruine and Jones, 2017, CC BY).

    python -m docs.screenshots           makes docs/images/search.webp
    python -m docs.screenshots FOLDER    every page, at desktop and tablet width, light and dark

It needs Chromium, and the set under $FACEFOLIO_DATA/london.
"""

import io
import shutil
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.serving import serving
from facefolio import Gallery
from fitting.data import data_folder

SIZES = {"desktop": {"width": 1440, "height": 900}, "tablet": {"width": 820, "height": 1180}}
QUERY = "smiling_front/013_08.jpg"
RECORD = {"collection": "Face Research Lab London Set", "credit": "DeBruine and Jones, CC BY"}
STRANGERS = 6  # So many people are left unnamed.


def build_gallery(london: Path, location: Path) -> None:
    photos = [path for path in sorted(london.glob("*_front/*.jpg")) if path != london / QUERY]
    with Gallery(location) as gallery:
        gallery.add(photos)
        faces = gallery.list()
        for number in sorted({face.path.name[:3] for face in faces})[:-STRANGERS]:
            own = [face.id for face in faces if face.path.name.startswith(number)]
            gallery.name(own, f"Sitter {number}", source="file name", by="screenshots")
        for face in faces:
            gallery.edit_photo(face.photo_id, fields=RECORD, by="screenshots")


def visit(page: Page, london: Path) -> Iterator[str]:
    """Go through the pages, and stop at each view that is worth a picture."""

    def follow(link: str) -> None:
        page.get_by_role("link", name=link, exact=True).click()

    yield "empty"
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a photo").click()
    chooser.value.set_files(london / QUERY)
    page.get_by_text("Among these candidates").wait_for()
    yield "search"
    page.keyboard.press("v")
    page.get_by_role("button", name="Curves").click()
    yield "compare"
    for link in ("Points", "How it works", "Collection", "Unnamed groups", "Photos"):
        follow(link)
        yield link.lower().replace(" ", "-")
    page.locator(".tile").first.click()
    yield "photo"
    follow("Sitter 001")
    page.locator("button.tile").first.click()
    yield "person"


def picture_of(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(400)
    expect(page.locator(".loading, .stale")).to_have_count(0, timeout=120_000)
    page.wait_for_timeout(600)  # For the pictures.
    return Image.open(io.BytesIO(page.screenshot()))


def main(folder: Path | None = None) -> None:
    london = data_folder() / "london"
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_gallery(london, location := Path(scratch, "london.db"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving(location) as server:
            for size, scheme in product(SIZES, ("light", "dark")):
                page = browser.new_page(viewport=SIZES[size], color_scheme=scheme, device_scale_factor=1.25)
                page.goto(server.link)
                for name in visit(page, london):
                    if folder:
                        picture_of(page).save(folder / f"{name}-{size}-{scheme}.png")
                    elif name == "search":
                        picture_of(page).save(Path(__file__).parent / "images/search.webp", quality=88)
                        return


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
