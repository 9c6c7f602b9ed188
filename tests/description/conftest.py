import pytest

from facefolio import Gallery


@pytest.fixture(scope="package")
def people(orl):
    """Those with three photos to store and one to search with."""
    return {person: photos for person, photos in orl.items() if len(photos) >= 4}


@pytest.fixture(scope="package")
def gallery(people, tmp_path_factory):
    """Three photos of each person. Tests only read it."""
    with Gallery(tmp_path_factory.mktemp("profiles") / "gallery.db") as gallery:
        gallery.add([photo for photos in people.values() for photo in photos[:3]], names="folder", jobs=1)
        yield gallery
