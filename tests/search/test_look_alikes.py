"""Strangers among look-alikes, through a real gallery.

The shipped average faces hold these people, so this guards the way from the gallery to the verdict.
`benchmarks.look_alikes` measures it on people who were held out.
"""

from collections import Counter
from itertools import pairwise

import pytest

from facefolio import Gallery, compare
from facefolio.scoring import read_query
from tests.scoring.test_chance import LOOK_ALIKES_MAY_PASS


@pytest.fixture(scope="module")
def look_alikes(data):
    """One photo each of small children and of students."""
    youngest = [min(folder.iterdir()) for folder in sorted((data / "fgnet").iterdir())]
    children = [path for path in youngest if int(path.stem[4:6]) <= 5]
    return [children, sorted((data / "cufs" / "photos").iterdir())[::2]]


@pytest.mark.parametrize("pack", ["hub", "base"])
def test_look_alikes_seldom_pass_in_search_group_or_compare(data, look_alikes, tmp_path, monkeypatch, pack):
    monkeypatch.setenv("FACEFOLIO_PACK", pack)
    news = sorted(data.glob("lfw/*/*_0001.jpg"))[:100]
    with Gallery(tmp_path / "gallery.db") as gallery:
        gallery.add(news + [path for kind in look_alikes for path in kind], names="none", jobs=1)
        ids = {record.path: record.id for record in gallery.list()}
        asked = [ids[path] for kind in look_alikes for path in kind if path in ids]
        verdicts = Counter(gallery.search(face_id=face_id)[0].verdict for face_id in asked)
        joined = {face.id for group in gallery.group() for face in group.faces}.intersection(asked)
    assert len(asked) > 60
    assert verdicts["weak"] >= (1 - LOOK_ALIKES_MAY_PASS) * len(asked)
    assert len(joined) <= LOOK_ALIKES_MAY_PASS * len(asked)
    children = [face for path in look_alikes[0] for face in read_query(path)]
    assert [compare(a, b).verdict for a, b in pairwise(children)].count("strong") == 0
