import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.grouping import pairwise
from facefolio import Gallery
from facefolio.arrays import unit
from facefolio.errors import NotFound
from facefolio.gallery.search.suggestions import cluster_links, graph
from facefolio.scoring import Fusion, clustering
from facefolio.scoring.clustering import ONE_CELL
from facefolio.scoring.linking import Linker
from tests.search.test_searching import ids_of, side_by_side


def planted(person, noise, seed=0):
    random = np.random.default_rng(seed)
    centres = random.standard_normal((person.max() + 1, 128))
    return unit(centres[person] + noise * random.standard_normal((len(person), 128)))


def cluster(vectors, pictures, threshold):
    return clustering.cluster(
        vectors, np.full(len(vectors), threshold), np.ones(len(vectors)), pictures
    ).labels


def test_pairwise_counts_pairs():
    assert pairwise([0, 0, 0, 1], ["a", "a", "b", "b"]) == (1 / 3, 1 / 2)


def test_planted_people_are_found_among_more_faces_than_are_compared_in_full():
    person = np.random.default_rng(1).integers(0, ONE_CELL // 3, ONE_CELL + 3_000)
    precision, recall = pairwise(cluster(planted(person, 0.6), np.arange(len(person)), 0.5), person)
    assert precision > 0.999 and recall > 0.98


def test_bursts_of_near_copies_do_not_split_their_person():
    bursts = planted(np.zeros(4, int), 0.6).repeat(30, axis=0)
    assert set(cluster(bursts, np.arange(120), 0.5)) == {0}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=25))
def test_a_cluster_holds_one_person(faces):
    person, picture = np.array(faces).T
    assert np.array_equal(person[cluster(planted(person, 0.3), picture, 0.5)], person)


@pytest.mark.parametrize("photos", [1, 2, 9])
def test_twins_who_are_photographed_together_stay_apart(photos):
    pictures = np.arange(photos).repeat(2)
    labels = cluster(planted(np.zeros(2 * photos, int), 0.3), pictures, 0.5)
    assert len(set(zip(labels, pictures, strict=True))) == 2 * photos


@pytest.mark.parametrize(
    ("within", "link", "detached"), [(0.8, 0.45, True), (0.6, 0.45, False), (0.97, 0.45, False)]
)
def test_a_core_is_detached_if_far_more_alike_within_but_copies_do_not_count(within, link, detached):
    scores = np.full((4, 4), within)
    scores[0, :] = scores[:, 0] = link
    np.fill_diagonal(scores, 1)
    found = clustering.detached_cores(np.linalg.cholesky(scores), np.zeros(4, int), np.array([0, 1, 1, 1]))
    assert found.tolist() == [False, *[detached] * 3]


def test_an_album_page_that_repeats_people_does_not_split_them():
    person = np.array([0, 0, 1, 1, 2, 0, 1])
    assert cluster(planted(person, 0.3), np.array([0, 0, 0, 0, 0, 1, 2]), 0.5).tolist() == [
        0,
        0,
        2,
        2,
        4,
        0,
        2,
    ]


@pytest.mark.parametrize("count", [2, 40, ONE_CELL + 1])
def test_nearest_neighbours_are_exact_among_few_and_the_same_person_among_many(count):
    vectors = planted(np.arange(count) // 4, 0.5)
    rows, scores = clustering.nearest(vectors, 3)
    full = vectors[:300] @ vectors.T
    np.fill_diagonal(full, -1)
    if count <= ONE_CELL:
        assert np.array_equal(rows, np.argsort(-full)[:, : min(3, count - 1)])
    assert np.mean(rows[:, 0] // 4 == np.arange(count) // 4) > 0.98
    assert np.allclose(scores[:300], np.take_along_axis(full, rows[:300], 1), atol=1e-5)


def members(groups):
    return sorted([face.id for face in group.faces] for group in groups)


def test_unnamed_faces_are_gathered_by_person_and_ids_outlast_naming(gallery, sitters):
    truth = sorted(ids_of(gallery, name) for name in sitters)
    gallery.unname([record.id for record in gallery.list()])
    groups = gallery.group()
    assert members(groups) == truth
    assert gallery.group(limit=2, offset=1) == groups[1:3]
    gallery.name(gallery.group_faces(groups[0].group), "Ada")
    assert gallery.group() == groups[1:]
    with pytest.raises(NotFound):
        gallery.group_faces(groups[0].group)


def test_a_group_is_named_as_it_was_shown_whatever_came_since(gallery, sitters):
    name, photos = next(iter(sitters.items()))
    gallery.unname(ids := ids_of(gallery, name))
    (shown,) = gallery.group()
    gallery.add(photos[3], names="none")
    assert gallery.group_faces(shown.group) == ids
    assert [(group.group, len(group.faces)) for group in gallery.group()] == [(shown.group, 4)]


@pytest.mark.parametrize(("later", "sizes"), [("1930", [3]), ("2010", [2, 1])])
def test_no_group_spans_more_than_a_life(gallery, sitters, later, sizes):
    faces = gallery.records(ids := ids_of(gallery, next(iter(sitters))))
    gallery.unname(ids)
    for face, date in zip(faces, ("1860", "", later), strict=True):
        gallery.edit_photo(face.photo_id, fields={"date": date})
    assert [len(group.faces) for group in gallery.group(min_size=1)] == sizes


def test_a_removed_face_is_left_out_without_clustering_again(gallery, sitters, monkeypatch):
    monkeypatch.setattr(graph, "ONE_REMOVED_IN", 30)
    named, removed, other = ids_of(gallery, next(iter(sitters)))
    gallery.unname([removed, other])
    assert {face.id for face in gallery.suggest()} == {removed, other}
    gallery.remove_face(removed)
    stages = []
    (left,) = gallery.suggest(progress=lambda stage, *_: stages.append(stage))
    assert (left.id, left.suggestions[0].through, stages) == (other, (named,), [])
    assert [[face.id for face in group.faces] for group in gallery.group()] == [[other]]
    gallery.undo()
    assert {face.id for face in gallery.suggest()} == {removed, other}


def test_a_large_gallery_reads_only_the_faces_near_those_that_come_and_go(gallery, sitters, monkeypatch):
    def grouped():
        read = []
        groups = gallery.group(progress=lambda stage, done, total: read.append(total))
        assert 0 < max(read) < 12
        return members(groups)

    for name, value in (("ONE_CELL", 0), ("ONE_CHANGED_IN", 5)):
        monkeypatch.setattr(graph, name, value)
    monkeypatch.setattr(cluster_links, "AROUND", 2)
    name, photos = next(iter(sitters.items()))
    gallery.unname(ids := ids_of(gallery, name))
    gallery.group()
    gallery.add(photos[3], names="none")
    added = gallery.photo(photos[3]).faces[0].id
    assert grouped() == [[*ids, added]]
    gallery.remove_face(ids[0])
    assert grouped() == [[*ids[1:], added]]
    gallery.undo()
    assert grouped() == [[*ids, added]]


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_that_caught_up_has_the_people_and_the_likeness_of_each(seed):
    random = np.random.default_rng(seed)
    person = random.integers(0, 150, 500)
    vectors, ids, lot = planted(person, 0.5, seed), np.arange(500), random.integers(0, 20, 500)
    linker = Linker(Fusion("embedding"), vectors, 500)

    def linked(rows):
        return cluster_links.link_faces(linker, rows, vectors[rows], rows, rows < 0, rows >= 0)

    found = linked(ids[lot > 2])
    for turn in range(3):
        new, outdated = ids[lot == turn], lot[found.face_ids] == 19 - turn
        around = found.face_ids[cluster_links.faces_around(found, outdated, linker.vectors(vectors[new]))]
        found = cluster_links.spliced(found, outdated, linked(np.union1d(around, new)), "")
    assert np.array_equal(found.face_ids, ids[lot < 17])
    assert pairwise(found.clusters, person[found.face_ids]) == (1, 1)
    scores = found.profiles @ found.profiles.T
    np.fill_diagonal(scores, -np.inf)
    assert np.allclose(found.likeness[:, 0], scores[np.arange(len(scores)), found.alike[:, 0]], atol=1e-4)
    assert np.array_equal(found.alike[:, 0], scores.argmax(axis=1))


def test_a_known_person_is_suggested_unless_ruled_out(location, sitters):
    photos = next(iter(sitters.values()))
    with Gallery(location) as gallery:
        gallery.add(photos[:3], names="none")
        first, second, third = (record.id for record in gallery.list())
        gallery.name(first, "Ada")
        (group,) = gallery.group()
        assert members([group]) == [[second, third]] and group.suggestions[0].person == "Ada"
        gallery.rule_out(second, "Ada")
        (group,) = gallery.group()
        assert members([group]) == [[third]] and group.suggestions[0].person == "Ada"
        assert [group.suggestions for group in gallery.group(min_size=1) if group.group == second] == [()]


def test_two_faces_of_one_picture_are_not_joined(sitters, tmp_path):
    with Gallery(tmp_path / "gallery.db") as gallery:
        gallery.add(side_by_side(next(iter(sitters.values()))[:2], tmp_path / "album.png"))
        assert [len(group.faces) for group in gallery.group(min_size=1)] == [1, 1]


def test_a_few_strangers_are_not_joined_by_a_network_on_an_unknown_scale(own_model, sitters, tmp_path):
    with Gallery(tmp_path / "gallery.db") as gallery:
        gallery.add([photos[0] for photos in sitters.values()], names="none", jobs=1)
        assert [len(group.faces) for group in gallery.group(min_size=1)] == [1] * len(sitters)
