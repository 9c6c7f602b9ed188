import pytest

from facefolio import Gallery
from tests.records.collection import save


@pytest.fixture(scope="session")
def album(tmp_path_factory, orl):
    """Seven faces in seven photos: portraits, a pair, an empty card, and two files with one name."""
    folder = tmp_path_factory.mktemp("records") / "Album"
    save(folder / "ann1.jpg", orl["s1"][0])
    save(folder / "ann2.jpg", orl["s1"][2])
    save(folder / "Zürich 1890" / "bob.jpg", orl["s2"][0])
    save(folder / "Zürich 1890" / "same.jpg", orl["s3"][0])
    save(folder / "Boston" / "same.jpg", orl["s4"][0])
    save(folder / "pair.jpg", orl["s5"][0], orl["s6"][0])
    save(folder / "card.jpg")
    return folder


@pytest.fixture(scope="session")
def album_archive(album):
    with Gallery(album.parent / "album.db") as gallery:
        gallery.add(album, jobs=1)
        assert len(gallery.list()) == 7
        return gallery.export("archive", album.parent / "album.zip")[0].path


@pytest.fixture
def gallery(location, album_archive):
    """The album, unnamed, on each database."""
    with Gallery(location) as gallery:
        gallery.import_file(album_archive)
        yield gallery


@pytest.fixture
def local(tmp_path, album_archive):
    """The same on SQLite alone, for what does not depend on the database."""
    with Gallery(tmp_path / "local.db") as gallery:
        gallery.import_file(album_archive)
        yield gallery


@pytest.fixture
def sheet(tmp_path):
    def write(text, name="names.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write
