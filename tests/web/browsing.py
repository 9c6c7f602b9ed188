"""A server for the page, and a person in front of it."""

import secrets
import shutil
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect
from sqlalchemy import event

from benchmarks.serving import reaching
from facefolio import Gallery
from facefolio.web.guards import guarded
from facefolio.web.server import create_app, listen, server_of

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # The first is far lighter.
AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
PATIENCE = 60_000  # Milliseconds.

expect.set_options(timeout=PATIENCE)


@contextmanager
def served(location, *paths):
    """What `facefolio serve` runs, in a thread: the libraries and the models are then loaded only once."""
    token = secrets.token_urlsafe()
    with Gallery(location) as gallery, listen(0) as listener:
        gallery.create()
        nested = nested_transactions(gallery)
        server = server_of(guarded(create_app(gallery, paths), token, None))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            with reaching(listener.getsockname()[1], token) as reached:
                yield reached
        finally:
            server.should_exit = True
            thread.join()
    assert not nested, nested[0]


def nested_transactions(gallery):
    """Fills with where a thread began one within another. On SQLite that deadlocks once a writer waits."""
    nested, holders = [], {}

    def taken(connection, *_):
        if threading.get_ident() in list(holders.values()):
            nested.append("".join(traceback.format_stack()))
        holders[connection] = threading.get_ident()

    event.listen(gallery.database._engine, "checkout", taken)
    for given_up in ("checkin", "detach"):
        event.listen(gallery.database._engine, given_up, lambda connection, _: holders.pop(connection, None))
    return nested


class Visitor:
    """Opens the link. A visit fails if the console showed an error, or the page asked another server."""

    def __init__(self, browser, server, address="", decider="Tess", **settings):
        self.origin, self.errors, self.requests = server.origin, [], []
        usual = {"viewport": {"width": 1360, "height": 900}, "reduced_motion": "reduce"}
        self.page = browser.new_page(**usual | settings)
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.requests.append(request.url))
        if decider:
            self.page.add_init_script(f"localStorage.setItem('decider', {decider!r})")
        self.page.goto(server.link + (address and f"#/{address}"))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.page.close()
        assert self.errors == [], self.errors
        assert all(url.removeprefix("blob:").startswith((self.origin, "data:")) for url in self.requests)

    def open(self, address):
        self.page.goto(f"{self.origin}/#/{address}")
        self.waits()

    def waits(self):
        """Until all that was asked for is on show."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        expect(self.page.locator(".loading, .stale")).to_have_count(0)

    def follow(self, link):
        self.page.get_by_role("link", name=link, exact=True).first.click()
        self.waits()

    def press(self, *keys):
        for key in keys:
            self.waits()
            self.page.keyboard.press(key)

    def drop(self, *paths):
        """As from a file manager, on the lower part of the window."""
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        bottom = self.page.viewport_size["height"] - 50
        devtools = self.page.context.new_cdp_session(self.page)
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": bottom, "data": data})

    @contextmanager
    def holding_up(self, pattern):
        """Requests to these addresses get no answer until the end of the block, as from a busy server."""
        held = []
        self.page.route(pattern, lambda route: route.continue_() if held is None else held.append(route))
        yield
        waiting, held = held, None
        for route in waiting:
            route.continue_()

    def type_name(self, name):
        self.page.get_by_role("dialog").get_by_label("Name", exact=True).fill(name)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        """Of several buttons with this name, the one in a dialog comes last."""
        self.waits()
        self.button(name).last.click()

    def choose(self, button, files):
        with self.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files(files)

    def download(self, button):
        with self.page.expect_download() as started:
            self.click(button)
        return started.value.path().read_bytes()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def expects_refusals(self):
        """Chromium logs every 4xx answer, also one that the page explains."""
        self.errors[:] = [error for error in self.errors if "responded with a status of 4" not in error]

    def finds_it_accessible(self):
        self.waits()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert not serious, [(found["id"], found["nodes"][0]) for found in serious]
