"""The workbench in Chromium: key presses to accept suggestions, and page and decision times.

    python -m benchmarks.page FOLDER    the galleries are made there, or used again

Synthetic faces have no pictures, so the times leave out the loading of thumbnails, which holds nothing up.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Page, expect, sync_playwright
from sqlalchemy import func, select

from benchmarks.serving import serving
from benchmarks.synthetic import Spread, _store, real_gallery, synthetic_gallery
from facefolio import Gallery, installed_methods
from facefolio.gallery.db.tables import names
from tests.web.browsing import CHROMIUM

PEOPLE, UNNAMED_EACH = 20, 25
FACES = 100_000
ROUNDS = 7
PAGES = {  # And what shows that each is there.
    "review/suggestions": ".sheet",
    "review/strangers": ".sheet",
    "review/unnamed": ".tile",
    "find?face=1": ".candidates",
    "people": ".tile",
    "people/{person}": ".tile",
    "photos": ".tile",
    "photos?sort=date": ".tile",
    "photos/5000": ".face",
    "history": ".ledger",
}
# After a decision: its notice, the next sheet, and that sheet once it takes decisions.
DECIDED = [".notice", ".sheet:not(.old)", "main:not(:has(.stale))"]
# Acts, and gives the milliseconds until each selector fits in turn, and the slowest request meanwhile.
TIMED = """async ({address, key, selectors}) => {
  performance.clearResourceTimings();
  for (const old of document.querySelectorAll(".notice")) old.remove();
  for (const old of document.querySelectorAll("main > *")) old.classList.toggle("old", Boolean(address));
  document.querySelectorAll(".sheet").forEach((old) => old.classList.add("old"));
  const start = performance.now(), times = [];
  if (address) location.hash = `#/${address}`;
  else document.querySelector(key).click();
  for (const selector of selectors) {
    while (!document.querySelector(selector)) {
      if (performance.now() - start > 30_000) throw new Error(`${selector} never came`);
      await new Promise(requestAnimationFrame);
    }
    times.push(performance.now() - start);
  }
  const calls = performance.getEntriesByType("resource").filter((each) => each.initiatorType === "fetch");
  const slowest = calls.sort((a, b) => b.duration - a.duration)[0];
  return [times, slowest && `${slowest.name.split("/api")[1]} ${Math.round(slowest.duration)} ms`];
}"""


@contextmanager
def opened(location: object) -> Iterator[Page]:
    with sync_playwright() as playwright, serving(location) as server:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script("localStorage.setItem('decider', 'benchmark')")
        page.goto(server.link)
        settled(page)
        yield page


def settled(page: Page) -> None:
    expect(page.locator("main h1")).to_be_visible(timeout=600_000)
    expect(page.locator(".loading, .stale")).to_have_count(0, timeout=600_000)


def key_presses(real: Gallery, scratch: Path) -> None:
    """Beside the real people, twenty synthetic ones have one named face each. The rest are accepted."""
    with Gallery(shutil.copy(real.location, scratch)) as gallery:
        last = gallery.list()[-1].id
        person = np.repeat(2 * np.arange(PEOPLE), UNNAMED_EACH + 1)  # Even numbers are stored with a name.
        spread = Spread.of(gallery, installed_methods())
        with gallery.database.writing() as connection:
            _store(connection, person, spread, np.random.default_rng(0))
        made = gallery.list(after=last)
        truth = {face.id: face.person for at, face in enumerate(made) if at % (UNNAMED_EACH + 1)}
        with gallery.database.writing() as connection:
            connection.execute(names.delete().where(names.c.face_id.in_(truth)))
        presses = 0
        with opened(gallery.location) as page:
            while page.locator(".sheet").count() and presses < 200:
                is_ours = page.locator(".deciding h2").inner_text().startswith("Is this Person ")
                if not is_ours and not page.locator(".rail", has_text="Person ").count():
                    break
                keys = ["a"] * bool(page.locator("[aria-checked=mixed]").count()) + ["Enter"]
                page.locator(".sheet").first.evaluate("sheet => sheet.classList.add('seen')")
                for key in keys if is_ours else ["s"]:
                    page.keyboard.press(key)
                    presses += 1
                expect(page.locator(".seen, .stale")).to_have_count(0, timeout=60_000)
        named = [face for face in gallery.records(truth) if face.person]
        right = sum(face.person == truth[face.id] for face in named)
        print(
            f"{presses} key presses named {len(named)} of {len(truth)} faces, {right} rightly (target: 60)\n"
        )


def cpu_milliseconds() -> float:
    """Of the server and the browser together. A busy machine changes it less than it does the clock."""
    return 1000 * sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def report(title: str, rounds: list) -> None:
    medians = "".join(f"{median(each):6.0f}" for each in zip(*(times for times, _ in rounds), strict=True))
    print(f"{title:22}{medians} ms   slowest call: {rounds[-1][1]}", flush=True)


def times(location: Path, person: int) -> None:
    def timed(**step: object) -> list:
        before = cpu_milliseconds()
        clock, slowest = page.evaluate(TIMED, step)
        cpu = cpu_milliseconds() - before
        settled(page)
        return [[*clock, cpu], slowest]

    def show(address: str) -> list:
        timed(address="find", selectors=["main > :not(.old)"])
        page.wait_for_timeout(1200)  # The counts of the last page.
        selectors = ["main > :not(.old)", f"main > :not(.old) {PAGES[address]}"]
        return timed(address=address.format(person=person), selectors=selectors)

    with opened(location) as page:
        print(f"Medians of {ROUNDS}. A decision's notice (target: 100 ms), the next sheet, ready, CPU:")
        for address, title in (
            ("review/suggestions", "Accept suggestions"),
            ("review/strangers", "Name a group"),
        ):
            show(address)
            rounds = []
            for number in range(ROUNDS):
                if "strangers" in address:
                    page.get_by_label("Their name").fill(f"Stranger {number}")
                elif page.locator("[aria-checked=mixed]").count():
                    page.keyboard.press("a")
                page.wait_for_timeout(2000)  # The user looks at the faces.
                rounds.append(timed(key=".deciding .primary", selectors=DECIDED))
            report(title, rounds)
        print("A page (target: 300 ms), its list, CPU for both:")
        for address in PAGES:
            report(address, [show(address) for _ in range(ROUNDS)])


def main(folder: Path) -> None:
    with real_gallery(folder) as real, TemporaryDirectory() as scratch:
        key_presses(real, Path(scratch))
        with synthetic_gallery(folder, real, FACES) as large:
            copy = Path(shutil.copy(large.location, scratch))
        with Gallery(copy) as gallery, gallery.database.writing() as connection:
            connection.execute(names.delete().where(names.c.face_id % 3 == 0))  # So there are suggestions.
            most_named = select(names.c.person_id).group_by(names.c.person_id).order_by(func.count().desc())
            person = connection.scalar(most_named)
        times(copy, person)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
