import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import event

from facefolio import Gallery, WrongCall, find_faces
from facefolio.errors import NotFound
from facefolio.matchers import METHODS
from facefolio.matchers.geometry import readings
from facefolio.matchers.geometry_1993 import Geometry1993
from facefolio.scoring import Probe, read_query
from tests.scoring.doodles import doodle


def one(gallery, *arguments, **options):
    (result,) = gallery.search(*arguments, **options)
    return result


def people(result):
    return [candidate.person for candidate in result.candidates]


def ids_of(gallery, name):
    return [record.id for record in gallery.list([f"person={name}"])]


@pytest.fixture(scope="module")
def name(sitters):
    return next(iter(sitters))


@pytest.fixture(scope="module")
def unknown(sitters, name):
    return sitters[name][3]


def side_by_side(paths, to):
    sheet = Image.new("L", (240 * len(paths), 280), 60)
    for place, path in enumerate(paths):
        sheet.paste(Image.open(path).resize((184, 224)), (240 * place + 28, 28))
    sheet.save(to)
    return to


def test_another_photo_finds_its_person_first_and_each_person_once(enrolled, sitters):
    for name, photos in sitters.items():
        result = one(enrolled, photos[3])
        assert people(result)[0] == name
        assert len(set(people(result))) == 10
        assert [candidate.rank for candidate in result.candidates] == list(range(1, 11))
        assert (result.searched, result.same_picture) == (36, ())


def test_a_member_is_strong_with_the_caution_and_a_stranger_is_weak(enrolled, unknown, astronaut):
    member, stranger = one(enrolled, unknown), one(enrolled, astronaut)
    assert member.verdict == "strong" and "Relatives" in member.caution
    assert stranger.verdict == "weak" and stranger.candidates[0].chance > 0.01


@pytest.mark.parametrize("method", ["best", *METHODS])
def test_every_method_ranks_all_faces_by_its_own_score(gallery, unknown, method):
    result = one(gallery, unknown, method=method, by="face", top=100, screening=False)
    scores = [candidate.score for candidate in result.candidates]
    assert len(scores) == 36 and scores == sorted(scores, reverse=True)
    probe, stored = Probe(read_query(unknown)[0], method), gallery.face(result.candidates[0].id)
    described = {matcher.name: matcher.describe(stored)[None] for matcher in probe.matchers}
    assert scores[0] == pytest.approx(probe.score(described)[0], rel=0.1, abs=0.03)


def test_a_picture_without_a_face_is_an_answer_and_not_an_error(enrolled):
    result = one(enrolled, np.full((200, 200, 3), 128, np.uint8))
    assert (result.verdict, result.box, result.candidates) == ("no_face", None, ())


def test_a_rescan_is_the_same_picture_and_no_candidate(enrolled, sitters, name, tmp_path):
    original = sitters[name][0]
    Image.open(original).resize((184, 224), Image.Resampling.BICUBIC).save(tmp_path / "rescan.jpg")
    result = one(enrolled, tmp_path / "rescan.jpg", by="face")
    assert [(copy.path, copy.person) for copy in result.same_picture] == [(original, name)]
    assert original not in [candidate.path for candidate in result.candidates]
    assert people(result)[:2] == [name, name]


def test_a_copy_does_not_count_toward_the_verdict(gallery, astronaut, tmp_path):
    Image.fromarray(astronaut).save(tmp_path / "astronaut.png")
    gallery.add(tmp_path / "astronaut.png", person="Eileen")
    result = one(gallery, astronaut)
    assert [copy.person for copy in result.same_picture] == ["Eileen"]
    assert result.verdict == "weak" and "Eileen" not in people(result)


def test_two_strong_names_are_ambiguous_however_few_are_shown(gallery, unknown, name):
    first, second, third = (candidate.id for candidate in one(gallery, unknown, by="face", top=3).candidates)
    gallery.unname(first)
    assert one(gallery, unknown, top=1).verdict == "strong"
    gallery.name(third, "A twin")
    assert one(gallery, unknown, top=1).verdict == "ambiguous"
    assert [c.id for c in one(gallery, unknown, top=3).candidates] == [first, second, third]


def test_filters_apply_before_the_list_is_cut(enrolled, unknown, sitters):
    everyone = one(enrolled, unknown, top=12).candidates
    in_boston = [candidate.person for candidate in everyone if candidate.profile["place"] == "Boston"]
    assert people(one(enrolled, unknown, where=["place=Boston"], top=6)) == in_boston
    assert people(one(enrolled, unknown, text="boston", top=6)) == in_boston
    assert one(enrolled, unknown, where=["place=Boston"]).searched == 18
    assert one(enrolled, unknown, where=["place=Paris"]).candidates == ()


def test_filters_shorten_the_list_and_lower_no_chance(enrolled, orl, sitters):
    for photos in [photos for name, photos in orl.items() if name not in sitters][:6]:
        everyone = one(enrolled, photos[0], top=12)
        first, *others = everyone.candidates
        assert first.chance_within == first.chance
        ruled_out = [f"person_id!={other.person_id}" for other in others[:5]]
        for filters in ({"where": [f"person={first.person}"]}, {"text": first.person}, {"where": ruled_out}):
            result = one(enrolled, photos[0], **filters)
            assert (result.verdict, result.candidates[0].chance) == (everyone.verdict, first.chance)
            assert result.candidates[0].chance_within < first.chance


def test_a_result_states_its_filters_and_how_many_faces_were_searched(enrolled, unknown):
    assert one(enrolled, unknown).scope == "Searched 36 faces. No filters."
    for query in ({"image": unknown}, {"describe": "thin lips"}, {}):
        result = one(enrolled, where=["place=Leeds"], text="leeds", **query)
        assert (result.where, result.text, result.gallery_size) == (("place=Leeds",), "leeds", 36)
        assert result.scope == 'Searched 18 of 36 faces. Filters: place=Leeds; the words "leeds".'


def test_records_alone_answer_exactly(enrolled, sitters):
    result = one(enrolled, where=["place=Leeds"])
    assert set(people(result)) == set(list(sitters)[::2])
    assert {candidate.chance for candidate in result.candidates} == {None}


def test_a_description_ranks_by_the_measurements(enrolled):
    def spacing(candidate):
        return readings(enrolled.face(candidate.id))["eye spacing"].value

    wide = one(enrolled, describe="very wide-set eyes", by="face", top=36)
    values = [spacing(candidate) for candidate in wide.candidates]
    assert np.mean(values[:8]) > np.mean(values) > np.mean(values[-8:])
    assert wide.candidates[0].chance is None and "eye spacing" in wide.understood[0].meaning
    assert one(enrolled, describe="wide-set eyes", where=["place=Leeds"]).searched == 18


def test_a_description_reorders_weak_candidates_but_never_hides_a_strong_one(enrolled, unknown, name):
    lists = [people(one(enrolled, unknown, describe=words)) for words in ("long face", "short face")]
    assert lists[0] != lists[1]
    assert lists[0][0] == lists[1][0] == name


def test_ruling_out_holds_for_the_face_its_copies_and_the_reverse_search(gallery, unknown, name, sitters):
    gallery.add(unknown, names="none")
    (added,) = gallery.list(["person="])
    gallery.rule_out(added.id, name)
    for result in (
        one(gallery, face_id=added.id),
        one(gallery, unknown),
        one(gallery, unknown, where=["place=Leeds"]),
    ):
        assert name not in people(result) and result.verdict == "weak"
        assert [record.person for record in result.ruled_out] == [name]
    assert added.id not in [candidate.id for candidate in one(gallery, sitters[name][0]).candidates]


def test_each_face_of_a_group_can_be_searched(enrolled, sitters, tmp_path):
    names = list(sitters)[:2]
    pair = side_by_side([sitters[name][3] for name in names], tmp_path / "pair.png")
    results = enrolled.search(pair, face="all")
    assert [people(result)[0] for result in sorted(results, key=lambda result: result.box.x)] == names
    assert enrolled.search(pair, face=2) == results[1:]


def test_an_album_page_offers_its_second_print_but_not_its_other_people(gallery, sitters, name, tmp_path):
    prints = [*sitters[name][3:5], list(sitters.values())[1][3]]
    gallery.add(page := side_by_side(prints, tmp_path / "page.png"))
    first, second, _ = (face.id for face in sorted(gallery.list(["person="]), key=lambda face: face.box.x))

    def on_page(result):
        return [candidate.id for candidate in result.candidates if candidate.path == page]

    by_file = min(gallery.search(page, face="all", top=99), key=lambda result: result.box.x)
    assert on_page(by_file) == on_page(one(gallery, face_id=first, top=99)) == [second]
    gallery.name(first, name)
    gallery.name(second, "A twin")
    assert on_page(one(gallery, face_id=first, top=99)) == []


def test_an_empty_list_says_that_it_is_empty(enrolled, unknown):
    for query in ({"image": unknown}, {"describe": "thin lips"}, {}):
        assert "no candidates" in one(enrolled, where=["place=Paris"], **query).summary


def test_a_kept_drawing_is_no_strong_candidate_and_joins_no_group(gallery, unknown):
    def drawn(seed):
        doodle(seed)[0].save(content := io.BytesIO(), "PNG")
        return f"{seed}.png", content.getvalue(), read_query(content.getvalue(), sketch=True)[0]

    kept = [gallery.keep_face(*drawn(seed)) for seed in (1, 3)]
    gallery.name(kept[0], "Ada")
    for seed in (5, 7, 11):
        result = one(gallery, drawn(seed)[2], by="face", top=99)
        assert result.verdict == "weak" and result.candidates[0].id in kept
        assert {c.chance for c in result.candidates if c.id in kept} == {1}
    assert one(gallery, unknown).verdict == "strong"
    assert gallery.group() == []


def test_entered_points_make_the_query(enrolled, unknown, name):
    points = list(find_faces(unknown)[0].points.values())
    assert people(one(enrolled, unknown, points=points))[0] == name


def test_screening_says_which_features_removed_a_face(enrolled, unknown):
    ids = [record.id for record in enrolled.list()]
    result = one(enrolled, unknown, method="geometry-1993", by="face", top=2, why=ids)
    report = result.screening
    kept = {face_id for face_id, features in report.removed_by.items() if not features}
    assert len(kept) == report.kept < 36 and {candidate.id for candidate in result.candidates} <= kept
    for feature, size in report.subgroups.items():
        assert size == sum(feature not in features for features in report.removed_by.values())


def test_an_entered_ear_code_screens(gallery, unknown):
    first = one(gallery, unknown, method="geometry-1993", by="face").candidates[0].id
    gallery.set_traits(first, {"cut_1": "0"})
    result = one(gallery, unknown, method="geometry-1993", by="face", traits={"cut_1": "1"}, why=[first])
    assert result.screening.removed_by[first] == ("cut_1",)
    assert first not in [candidate.id for candidate in result.candidates]


def test_a_variant_is_computed_for_every_face_and_kept_apart(gallery, unknown):
    def scores(method):
        return [c.score for c in one(gallery, unknown, method=method, by="face", top=99).candidates]

    before, variant = scores("geometry-1993"), scores(Geometry1993(split=True))
    assert len(variant) == 36 and variant != before == scores("geometry-1993")


def test_faces_added_without_the_embedding_are_not_left_out(gallery, run, base_pack, sitters, name):
    added = run("add", sitters[name][4], "--gallery", gallery.database.label, env=base_pack)
    result = one(gallery, sitters[name][3], method="embedding", by="face", top=4)
    assert added.code == 0 and sitters[name][4] in [candidate.path for candidate in result.candidates]


def test_eight_at_once_answer_as_one_by_one(gallery, enrolled, sitters):
    queries = [photos[3] for photos in sitters.values()]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(gallery.search, queries)) == [enrolled.search(query) for query in queries]


def test_both_databases_follow_adding_naming_and_forgetting(location, sitters, name, unknown):
    other = list(sitters)[1]
    with Gallery(location) as searcher, Gallery(location) as curator:
        curator.add(sitters[other][0], person=other)
        assert people(one(searcher, unknown)) == [other]
        curator.add(sitters[name][0], person=name)
        assert people(one(searcher, unknown)) == [name, other]
        assert people(one(searcher, unknown, where=[f"person={other}"])) == [other]
        curator.name(ids_of(curator, name), "Renamed")
        assert people(one(searcher, unknown)) == ["Renamed", other]
        curator.forget(person="Renamed")
        assert people(one(searcher, unknown)) == [other]
        curator.forget(person=other)
        assert one(searcher, unknown).candidates == one(searcher, describe="thin lips").candidates == ()
        assert searcher.group() == []


@pytest.mark.parametrize(
    "options",
    [
        {"top": 0},
        {"by": "photo"},
        {"method": "magic"},
        {"why": [1]},
        {"describe": "lng face"},
        {"face_id": 1},
    ],
)
def test_wrong_calls(enrolled, unknown, options):
    with pytest.raises(WrongCall):
        enrolled.search(unknown, **options)


def test_asking_nothing_or_of_no_gallery_is_refused(enrolled, unknown, tmp_path):
    with pytest.raises(WrongCall, match="Give a picture"):
        enrolled.search()
    with pytest.raises(NotFound, match="no gallery"):
        Gallery(tmp_path / "absent.db").search(unknown)
    assert not list(tmp_path.iterdir())


def test_a_search_opens_no_transaction_within_another(gallery, unknown):
    """On SQLite a writer that waits for the first would keep the second from starting."""
    pool, held = gallery.database._engine.pool, []
    event.listen(pool, "checkout", lambda *_: held.append(pool.checkedout()))
    gallery.unname([face.id for face in gallery.list()[3:]])
    for options in ({}, {"where": ["date="], "describe": "long face", "top": 1}, {"date": "1900"}):
        gallery.search(unknown, **options)
        gallery.search(face_id=1, **options)
    assert set(held) == {1}
