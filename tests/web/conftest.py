"""A small gallery behind the real server, and Chromium in front of it."""

import shutil

import pytest
from PIL import Image

from benchmarks.serving import serving
from facefolio import Gallery
from tests.web.browsing import AXE, CHROMIUM, Visitor, served

NAMED = ["s1", "s2", "s3", "s5", "s6", "s7", "s8", "s15"]
UNNAMED = ["s10", "s11"]
ALBUM = 120


@pytest.fixture(scope="session")
def collection(orl, tmp_path_factory):
    """Three photos each of eight named people and of two strangers. Their fourth photos are the queries."""
    location = tmp_path_factory.mktemp("web") / "gallery.db"
    with Gallery(location) as gallery:
        gallery.add([photo for person in NAMED for photo in orl[person][:3]], names="folder")
        gallery.add([photo for person in UNNAMED for photo in orl[person][:3]])
    return location


@pytest.fixture(scope="module")
def gallery_file(collection, tmp_path_factory):
    return shutil.copy(collection, tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def server(gallery_file):
    """The command itself. One for each module, whose tests change different people."""
    with serving(gallery_file) as running:
        yield running


@pytest.fixture
def own_gallery(collection, tmp_path):
    """For a test that must know all that is in it. Its names are confirmed."""
    with Gallery(shutil.copy(collection, tmp_path)) as gallery:
        gallery.confirm(face.id for face in gallery.list())
        yield gallery


@pytest.fixture
def site(collection, tmp_path):
    """For a test of the page: a copy of the collection, served."""
    with served(shutil.copy(collection, tmp_path / "site.db")) as running:
        yield running


@pytest.fixture
def api(site):
    return site.client


@pytest.fixture
def faces_of(api):
    return lambda person: api.get("/api/faces", params={"where": f"person={person}"}).json()


@pytest.fixture
def album(orl, tmp_path):
    """More than a list fetches at a time, and enough to keep an `add` busy for some seconds."""
    for photo in [photo for own in orl.values() for photo in own][:ALBUM]:
        (folder := tmp_path / "album" / photo.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(photo, folder)
    return tmp_path / "album"


@pytest.fixture(scope="session")
def group_photo(orl, tmp_path_factory):
    """s2 on the left and s3 on the right."""
    sheet = Image.new("L", (520, 280), 60)
    for left, person in ((40, "s2"), (296, "s3")):
        sheet.paste(Image.open(orl[person][3]).resize((184, 224)), (left, 28))
    sheet.save(path := tmp_path_factory.mktemp("group") / "group.png")
    return path


@pytest.fixture(scope="module")
def browser(orl, tmp_path_factory):
    """Its camera shows s8."""
    if not CHROMIUM or not AXE.exists():
        pytest.skip("needs chromium, and `npm install --prefix tests/web --no-package-lock`")
    from playwright.sync_api import sync_playwright

    frame = Image.new("RGB", (640, 480), "grey")
    frame.paste(Image.open(orl["s8"][3]).resize((276, 336)), (182, 72))
    frame.save(film := tmp_path_factory.mktemp("camera") / "camera.mjpeg", "JPEG", quality=95)
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*camera, f"--use-file-for-fake-video-capture={film}"]
        )


@pytest.fixture
def visitor(browser, site):
    """On Find, which asks the least of the server."""
    with Visitor(browser, site, "find") as visiting:
        visiting.waits()
        yield visiting


@pytest.fixture
def page(visitor):
    return visitor.page
