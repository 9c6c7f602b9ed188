import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facefolio.errors import WrongCall
from facefolio.matchers.geometry import MEASUREMENTS, readings
from tests.records.collection import face_in, files_of

FOUND = {
    "place=boston": ["ann1.jpg"],
    " Place = ZURICH ": ["bob.jpg"],
    "date=1863": ["ann1.jpg", "pair.jpg", "pair.jpg"],
    "date=1883": ["ann2.jpg"],
    "date=1860..1880": ["ann1.jpg", "ann2.jpg", "pair.jpg", "pair.jpg"],
    "date=1886-1895": ["bob.jpg"],
    "date=1886..": ["bob.jpg"],
    "date>1885": ["bob.jpg"],
    "date<1875": ["ann1.jpg", "pair.jpg", "pair.jpg"],
    "date<=1875": ["ann1.jpg", "ann2.jpg", "pair.jpg", "pair.jpg"],
    "date=April 1863": ["pair.jpg", "pair.jpg"],
    "date=": ["same.jpg", "same.jpg"],
    "born=1840s": ["ann1.jpg", "ann2.jpg"],
    "plate=9..10": ["ann1.jpg"],
    "plate>=100": ["bob.jpg"],
    "person=zoe o'hara": ["ann1.jpg", "ann2.jpg"],
    "person=Mrs Lee": ["ann1.jpg", "ann2.jpg"],
    "person=Zoë": [],
    "person=": ["bob.jpg", "pair.jpg", "pair.jpg", "same.jpg", "same.jpg"],
    "person!=": ["ann1.jpg", "ann2.jpg"],
    "certainty=probable": ["ann1.jpg", "ann2.jpg"],
    "folder=zurich 1890": ["bob.jpg", "same.jpg"],
    "folder=1890": [],
    "file=Boston/same": ["same.jpg"],
    "place=100%": [],
    "place=x' OR '1'='1": [],
}
SEARCHED = {
    "zoe": ["ann1.jpg", "ann2.jpg"],
    "nurse boston": ["ann1.jpg"],
    "zurich": ["bob.jpg", "same.jpg"],
    "wed": [],
    "wed*": ["pair.jpg", "pair.jpg"],
    '"the wedding"': ["pair.jpg", "pair.jpg"],
    '"wedding the"': [],
    "서울": ["ann2.jpg"],
    "album bob": ["bob.jpg"],
    "records0": [],  # A folder above the one that was added.
}


@pytest.fixture
def filled(gallery, album):
    ann = gallery.name(
        [face_in(gallery, file).id for file in ("ann1", "ann2")], "Zoë O'Hara", certainty="probable"
    )
    gallery.edit_person(ann.person_id, aliases=["Mrs Lee"], fields={"Born": "1840", "trade": "Nurse"})
    gallery.edit_photo(album / "ann1.jpg", fields={"date": "12 Mar 1863", "place": "Boston", "plate": "9.5"})
    gallery.edit_photo(album / "ann2.jpg", fields={"date": "c. 1880", "place": "서울특별시"})
    gallery.edit_photo(
        album / "Zürich 1890/bob.jpg", fields={"date": "1890s", "place": "Zürich", "plate": "100"}
    )
    gallery.edit_photo(album / "pair.jpg", fields={"date": "03/04/1863", "caption": "After the wedding."})
    gallery.edit_photo(album / "card.jpg", fields={"place": "Boston"})
    return gallery


def test_filters_and_words_find_exactly_their_faces(filled):
    assert {where: files_of(filled.list([where])) for where in FOUND} == FOUND
    assert {text: files_of(filled.list(text=text)) for text in SEARCHED} == SEARCHED
    assert files_of(filled.list(["born=1840", "place!=Boston"], "lee")) == ["ann2.jpg"]
    assert files_of(filled.photos(["place=Boston"])) == ["ann1.jpg", "card.jpg"]
    assert files_of(filled.photos(["person=", "date=1863"])) == ["pair.jpg"]
    assert face_in(filled, "ann2").profile == {
        "date": "c. 1880",
        "place": "서울특별시",
        "aliases": "Mrs Lee",
        "born": "1840",
        "trade": "Nurse",
    }


def test_a_filter_that_cannot_be_meant_says_why(local):
    faults = {
        "plaec=Boston": "Did you mean place",
        "Boston": "FIELD=VALUE",
        "date>03/04/1863": "Spell out the month",
        "date=1870..1860": "backwards",
        "date>soon": "numbers or dates",
        "chin=long": "pointed",
    }
    for where, message in faults.items():
        with pytest.raises(WrongCall, match=message):
            local.list([where])


def test_pages_follow_each_other(gallery):
    faces = gallery.list()
    assert gallery.list(limit=3) + gallery.list(limit=9, after=faces[2].id) == faces
    for face, name in zip(faces, ["Cy", "ann", "Bo", "Bo"], strict=False):
        gallery.name(face.id, name, new=True)
    first = gallery.people(limit=2)
    assert [p.person for p in first + gallery.people(after=first[-1].person_id)] == ["ann", "Bo", "Bo", "Cy"]
    assert [p.person for p in gallery.people("an")] == ["ann"]
    assert vars(gallery.totals()) == {"people": 4, "photos": 7, "faces": 7, "unnamed": 3, "conflicts": 0}


def test_filters_on_shape(gallery):
    def ids(where):
        return {face.id for face in gallery.list([where])}

    everyone, name = {face.id for face in gallery.list()}, next(iter(MEASUREMENTS))
    measured = {face: readings(gallery.face(face))[name] for face in everyone}
    ranked = sorted(everyone, key=lambda face: measured[face].value)
    assert ids(f"{name}>{(measured[ranked[0]].value + measured[ranked[1]].value) / 2:.5f}") == set(ranked[1:])
    assert ids(f"{name}<=99%") >= set(ranked[:2])
    assert ids(f"{name}<50%") == everyone - ids(f"{name}=50%..100%")

    gallery.set_traits(ranked[0], {"cut_1": "1", "nostrils": "unknown"})
    assert ids("cut_1=1") == {ranked[0]} == everyone - ids("cut_1=unknown")
    assert ranked[0] in ids("nostrils=unknown") - ids("nostrils=small") - ids("nostrils=medium") - ids(
        "nostrils=large"
    )


FIELDS = [
    "date",
    "place",
    "person",
    "person_id",
    "id",
    "folder",
    "file",
    "chin",
    "jaw width",
    "looks",
    "marks",
    "provisional",
    "appears",
    "certainty",
]
PIECES = [*"=<>!.%_\\'\"*#/ \0\udc80", "..", "1863", "9" * 30, "-1", "c.", "nan", "1e999", "é"]
typed = st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(max_size=8)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(FIELDS), st.sampled_from(["=", "!=", "<", ">=", ""]), typed, st.none() | typed)
def test_any_filter_answers_or_is_refused(gallery, field, sign, value, text):
    try:
        found = gallery.list([field + sign + value], text)
    except WrongCall:
        return
    assert len({face.id for face in found}) == len(found) <= 7
