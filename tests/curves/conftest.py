import pytest

from facefolio.faces.finder import find
from facefolio.pictures import read_picture


@pytest.fixture(scope="session")
def face(astronaut):
    return find(read_picture(astronaut))[0]


@pytest.fixture(scope="session")
def orl_faces(orl):
    """Two photos each of twelve people."""
    return [[find(read_picture(path))[0] for path in paths[:2]] for paths in orl.values() if len(paths) > 1][
        :12
    ]
