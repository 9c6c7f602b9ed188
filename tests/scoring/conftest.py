import pytest

from facefolio.scoring import read_query


@pytest.fixture(scope="session")
def sitters(orl):
    """The faces of up to five photos of each ORL person."""
    people = [[face for path in paths[:5] for face in read_query(path)] for paths in orl.values()]
    return [faces for faces in people if len(faces) > 1]
