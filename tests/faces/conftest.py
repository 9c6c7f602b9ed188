import pytest

from facefolio.pictures import read_picture


@pytest.fixture(params=["hub", "base"])
def pack(request, monkeypatch):
    monkeypatch.setenv("FACEFOLIO_PACK", request.param)


@pytest.fixture(scope="session")
def portrait(astronaut):
    """Head and shoulders, with the face about 115 px high."""
    return astronaut[:256, 96:352].copy()


@pytest.fixture(scope="session")
def london(data):
    return [read_picture(path).pixels() for path in sorted(data.glob("london/smiling_front/*.jpg"))[:6]]
