from collections import Counter

import numpy as np
import pytest

from benchmarks.descriptions import ranks_by_question
from facefolio import Gallery
from facefolio.description import codes
from facefolio.gallery import stats
from facefolio.gallery.records.fields import searchable
from facefolio.scoring import read_query
from facefolio.statistics.attributes import FieldValue, recorded
from facefolio.statistics.overview import FaceSet, summarise

RECORDS = [
    ("Boston", "1863"),
    ("boston", "c. 1880"),
    ("Zürich", "1890s"),
    ("Zürich", "12 Mar 1921"),
    ("O'Fallon", "before 1850"),
    ("O'Fallon", ""),
]


@pytest.fixture
def recorded_gallery(location, people):
    with Gallery(location) as gallery:
        gallery.add([photo for photos in list(people.values())[:3] for photo in photos[:2]], names="folder")
        for face, (place, date) in zip(gallery.list(), RECORDS, strict=True):
            gallery.edit_photo(face.photo_id, fields={"place": place, "date": date})
        gallery.unname([face.id])
        yield gallery


def test_counts_and_spreads_and_every_answer_leaves_what_it_promised(recorded_gallery):
    found = recorded_gallery.stats()
    assert (found.faces, found.photos, found.people, found.unnamed) == (6, 6, 3, 1)
    date, place = found.fields
    assert {count.value: count.faces for count in place.values} == {"Boston": 2, "Zürich": 2, "O'Fallon": 2}
    assert (sum(count.faces for count in date.values), date.other) == (5, 1)
    skipped = []
    while len(skipped) < 4:
        question = recorded_gallery.stats(skip=skipped).question
        for answer in question.answers:
            assert len(recorded_gallery.list([answer.where])) == answer.faces
        skipped.append(question.about)
    assert {"date", "place"} < set(skipped)


def test_a_result_is_summed_up_and_an_answer_about_looks_leaves_everyone_in_it(gallery, people):
    (result,) = gallery.search(people["s1"][3], top=25)
    listed = [candidate.id for candidate in result.candidates]
    before = gallery.stats(face_ids=listed)
    answer = min(before.question.answers, key=lambda answer: answer.favoured)
    after = gallery.stats([answer.where], face_ids=listed)
    assert answer.favoured < after.faces == answer.faces == before.faces == 25
    assert len(after.best_fitting) == 10 and set(after.best_fitting) < set(listed)
    assert gallery.stats(face_ids=[]).faces == 0


def test_answers_about_looks_reorder_a_search_and_exclude_nobody(gallery, people):
    everyone = gallery.stats().faces
    for query in (None, people["s1"][3]):
        long, short = (
            gallery.search(query, where=[f"prefer={words}"], by="face", top=everyone)[0]
            for words in ("long face", "short face")
        )
        assert long.searched == short.searched == everyone
        orders = [[candidate.id for candidate in result.candidates] for result in (long, short)]
        assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])
    (described,) = gallery.search(describe="long face", by="face")
    assert gallery.stats(["prefer=long face"]).best_fitting == tuple(c.id for c in described.candidates)


def test_a_measurement_is_not_asked_about_twice(gallery):
    first = gallery.stats().question
    assert gallery.stats([first.answers[1].where]).question.about != first.about


def test_a_large_gallery_is_counted_exactly_and_its_spread_estimated(gallery, monkeypatch):
    whole = gallery.stats()
    monkeypatch.setattr(stats, "SAMPLE", whole.faces // 2)
    part = gallery.stats()
    assert (part.faces, part.people, part.sampled) == (whole.faces, whole.people, whole.faces // 2)
    estimated, exact = ([[c.faces for c in m.values] for m in s.measurements] for s in (part, whole))
    assert np.abs(np.subtract(estimated, exact)).mean() < 0.06 * whole.faces


def test_answers_raise_the_right_person_and_the_best_questions_do_so_sooner(people):
    pairs = [[read_query(photo)[0] for photo in photos[:2]] for photos in people.values()]
    best, random = (ranks[:, 3].mean() for ranks in ranks_by_question(pairs).values())
    assert best < 0.9 * random < len(pairs) / 2


def test_records_that_go_together_are_shown_first():
    studio = np.arange(60) % 2
    fields = {
        "place": [FieldValue(**searchable(["Leeds", "York"][one])) for one in studio],
        "date": [FieldValue(**searchable(["1865", "1895"][one])) for one in studio],
    }
    ids, levels = np.arange(1, 61), np.full((60, len(codes.ATTRIBUTES)), codes.UNKNOWN)
    (found,) = summarise(FaceSet(ids, ids, ids, ids - 1, levels, Counter(), fields), ()).dependencies
    assert (found.first, found.second) in (("date=1865", "place=Leeds"), ("date=1895", "place=York"))
    assert (found.observed, found.expected) == (30, 15)


def test_many_numbers_are_cut_into_ranges():
    attribute = recorded("shelf", [FieldValue(**searchable(str(number))) for number in range(1, 41)])
    assert [value.where for value in attribute.values] == [
        "shelf=1..9",
        "shelf=10..19",
        "shelf=20..29",
        "shelf=30..40",
    ]


def test_the_command_shows_spreads_and_a_question(gallery, run):
    done = run("stats", "--gallery", gallery.database.label)
    assert done.code == 0
    assert all(part in done.out for part in ("face length", "Best next question", "--where"))


def test_answers_typed_at_the_prompt_are_given_back_as_filters(gallery, run):
    second = gallery.stats(skip=[gallery.stats().question.about]).question
    done = run("stats", "--gallery", gallery.database.label, "--ask", input="?\n3\n\n")
    assert second.answers[2].where in done.out.partition("Your answers")[2]
    assert f"Faces: {second.answers[2].faces} " in done.out


def test_the_command_takes_a_picture_and_a_description(gallery, people, run):
    call = "stats", people["s1"][3], "--top", 20, "--describe", "short face", "--json"
    (line,) = run(*call, "--gallery", gallery.database.label).lines
    assert 0 < line["faces"] < 20
