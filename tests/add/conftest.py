import pytest

from facefolio import Gallery


@pytest.fixture
def gallery(location):
    """On each database in turn."""
    with Gallery(location) as opened:
        yield opened


@pytest.fixture
def local(tmp_path):
    """For what does not depend on the database."""
    with Gallery(tmp_path / "gallery.db") as opened:
        yield opened


@pytest.fixture
def album(tmp_path):
    (folder := tmp_path / "album").mkdir()
    return folder
