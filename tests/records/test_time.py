"""Lists in order of date or path, ages, and the years of an undated photo."""

import io

import pytest
from PIL import Image

from facefolio import NotFound, WrongCall
from facefolio.gallery.db.tables import page_fields, photo_fields, photo_links
from facefolio.gallery.records.fields import set_fields
from facefolio.gallery.records.journal import Step
from tests.records.collection import face_in


def date(gallery, file, text):
    gallery.edit_photo(face_in(gallery, file).photo_id, fields={"date": text})


def name(gallery, face, person, certainty=None, **fields):
    gallery.name(face.id, person, certainty=certainty)
    gallery.edit_person(person, fields=fields)


def set_date(gallery, table, text, source=None, **owner):
    with gallery.database.writing() as connection:
        set_fields(Step(connection, "edit", None), table, owner, {"date": text}, source)


def test_lists_are_sorted_by_date_or_path_and_paged_in_that_order(gallery):
    dates = {"pair": "1877", "ann2": "c. 1880", "bob": "before 1900", "ann1": "3 May 1901"}
    for file, text in dates.items():
        date(gallery, file, text)
    date(gallery, "Boston/same", "long ago")
    assert [face.path.stem for face in gallery.list(sort="date")] == ["pair", *dates, "same", "same"]
    assert [photo.path.stem for photo in gallery.photos(sort="date")][:4] == list(dates)
    paths = [str(photo.path) for photo in gallery.photos(sort="path")]
    assert paths == sorted(paths) and len(paths) == 7
    for sort in ("id", "date", "path"):
        for listing, key in ((gallery.list, "id"), (gallery.photos, "photo_id")):
            for where in ([], ["file!=ann2"]):
                paged, after = [], None
                while page := listing(where, None, 1, after, sort=sort):
                    paged, after = paged + page, getattr(page[-1], key)
                assert paged == listing(where, sort=sort)
                assert len(paged) == 7 - len(where)
    with pytest.raises(WrongCall, match="date, path or id"):
        gallery.list(sort="age")
    with pytest.raises(NotFound, match="999"):
        gallery.list(after=999, sort="date")


def test_folders_are_sorted_by_path_whenever_they_were_added(local, tmp_path):
    for at, folder in enumerate("cabd"):
        for file in "21":
            (tmp_path / folder).mkdir(exist_ok=True)
            Image.new("L", (40 + at, 40 + int(file))).save(tmp_path / folder / f"{file}.png")
        local.add(tmp_path / folder, jobs=1)
    photos = local.photos(sort="path")
    assert [photo.path for photo in photos] == sorted((photo.path for photo in photos), key=str)
    assert len(photos) == 15
    for at, photo in enumerate(photos):
        assert local.photos(limit=3, after=photo.photo_id, sort="path") == photos[at + 1 : at + 4]


def test_an_age_is_as_vague_as_its_dates(gallery):
    face = face_in(gallery, "ann1")
    for born, taken, expected in [
        ("12 Mar 1850", "11 Mar 1880", (29, (29, 29))),
        ("12 Mar 1850", "12 Mar 1880", (30, (30, 30))),
        ("1850", "1880", (30, (29, 30))),
        ("1850", "c. 1880", (30, (24, 35))),
        ("1850", "1850", (0, (0, 0))),
        ("1850", "1849", (None, None)),
        ("1850", "1921", (None, None)),  # A copy, made after her death.
        ("1850", "19th century", (None, None)),
        ("1850", "after 1860", (None, None)),
        ("before 1850", "1880", (None, None)),
        ("1850", "", (None, None)),
    ]:
        name(gallery, face, "Ann Lee", born=born, died="1920")
        date(gallery, "ann1", taken)
        (record,) = gallery.records([face.id])
        assert (record.age, record.age_bounds) == expected, (born, taken)


def test_a_cameras_date_gives_no_age_and_a_pages_date_wins(gallery):
    face = face_in(gallery, "ann1")
    name(gallery, face, "Ann Lee", born="1950")
    set_date(gallery, photo_fields, "2011-05-06", "camera", photo_id=face.photo_id)
    photo = gallery.photo(face.photo_id)
    assert (photo.faces[0].age, photo.date_bounds, photo.sources) == (None, (1950, 2011), {"date": "camera"})
    date(gallery, "bob", "1990")
    set_date(gallery, page_fields, "1960", photo_id=face.photo_id, page=1)
    assert [(f.id, f.age) for f in gallery.list(sort="date", limit=1)] == [(face.id, 10)]


def test_a_copy_gives_its_date_to_an_age_but_not_to_a_photo_with_more_faces(gallery):
    ann, copy, pair, bob = (face_in(gallery, file) for file in ("ann1", "ann2", "pair", "bob"))
    with gallery.database.writing() as connection:
        links = [{"photo_id": face.photo_id, "other_id": copy.photo_id} for face in (ann, pair)]
        connection.execute(photo_links.insert().values(kind="copy"), links)
    for face in (ann, pair, bob):
        name(gallery, face, "Ann Lee", born="1 Jan 1850")
    date(gallery, "bob", "1890")
    date(gallery, "ann2", "1884")
    assert gallery.photo(ann.photo_id).date_bounds == (1884, 1884)
    for own in ("", "1880s", "1950"):
        date(gallery, "ann1", own)
        life = gallery.list(["person=Ann Lee"], sort="date")
        assert [(f.id, f.age_bounds) for f in life] == [
            (ann.id, (34, 34)),
            (bob.id, (40, 40)),
            (pair.id, None),
        ]


def test_an_undated_photo_is_bounded_by_those_who_are_surely_in_it(gallery):
    left, right = face_in(gallery, "pair"), face_in(gallery, "pair", 1)

    def bounds():
        return gallery.photo(left.photo_id).date_bounds

    assert bounds() is None
    name(gallery, left, "Ann Lee", born="c. 1873")
    assert bounds() == (1868, None)
    name(gallery, right, "Bo Day", "possible", born="1820", died="4 Jul 1897")
    assert bounds() == (1868, None)
    name(gallery, right, "Bo Day")
    assert bounds() == (1868, 1897)
    gallery.write_csv(exported := io.StringIO())
    assert "1868" not in exported.getvalue() and gallery.photos(["date=1860..1900"]) == []
    date(gallery, "pair", "1890")
    assert bounds() is None
    date(gallery, "pair", "")
    name(gallery, right, "Bo Day", died="1860")
    assert bounds() is None
    gallery.unname(right.id)
    assert bounds() == (1868, None)
    gallery.name(right.id, "Ann Lee")  # An album page.
    assert bounds() is None


def test_coverage_counts_confirmed_names_by_folder_and_decade(gallery):
    for file, text in {
        "pair": "c. 1880",
        "ann1": "31 Dec 1879",
        "ann2": "1 Jan 1880",
        "bob": "1890s",
    }.items():
        date(gallery, file, text)
    set_date(gallery, page_fields, "1960", photo_id=face_in(gallery, "bob").photo_id, page=1)
    gallery.name([face_in(gallery, file).id for file in ("ann1", "pair", "bob")], "Ann Lee")
    coverage = gallery.coverage()
    assert (coverage.faces, coverage.named, coverage.folders) == (7, 3, 3)
    assert [(share.name, share.faces, share.named) for share in coverage.by_decade + coverage.by_folder] == [
        ("1870s", 1, 1),
        ("1880s", 3, 1),
        ("1960s", 1, 1),
        ("undated", 2, 0),
        ("Album", 4, 2),
        ("Album/Boston", 1, 0),
        ("Album/Zürich 1890", 2, 1),
    ]
    for share in (*coverage.by_decade[2:], *coverage.by_folder[1:]):
        assert gallery.coverage([share.where]).faces == share.faces
    for text in ("19th century", "before 1900", "1890-1950"):
        date(gallery, "ann1", text)
        assert [share.name for share in gallery.coverage().by_decade] == [
            "1880s",
            "1960s",
            "vaguer",
            "undated",
        ]
    assert gallery.coverage(text="nothing").by_folder == ()
