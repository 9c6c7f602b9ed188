import shutil
from pathlib import Path

import pytest

from benchmarks.synthetic import Spread
from facefolio import Gallery


@pytest.fixture(scope="session")
def sitters(orl):
    """Twelve people with at least five photos each. The first three of each are enrolled."""
    return dict([(name, photos) for name, photos in orl.items() if len(photos) >= 5][:12])


@pytest.fixture(scope="session")
def enrolled(sitters, tmp_path_factory):
    """A gallery of the sitters, named and with a place each, which no test changes."""
    with Gallery(tmp_path_factory.mktemp("enrolled") / "gallery.db") as gallery:
        gallery.add([photo for photos in sitters.values() for photo in photos[:3]], names="folder", jobs=1)
        for number, name in enumerate(sitters):
            gallery.edit_person(name, fields={"place": "Boston" if number % 2 else "Leeds"})
        yield gallery


@pytest.fixture
def gallery(enrolled, tmp_path):
    """A copy to change."""
    with Gallery(shutil.copyfile(Path(enrolled.database.label), tmp_path / "gallery.db")) as copy:
        yield copy


@pytest.fixture(scope="session")
def spread(orl, tmp_path_factory):
    with Gallery(tmp_path_factory.mktemp("spread") / "gallery.db") as real:
        real.add([photo for photos in orl.values() for photo in photos[:4]], names="folder", jobs=1)
        yield Spread.of(real, ["embedding"])
