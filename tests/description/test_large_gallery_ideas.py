import numpy as np
import pytest
from scipy.stats import chi2_contingency

from facefolio import WrongCall
from facefolio.arrays import unit
from facefolio.gallery.search.large_gallery.graphs import RandomGraphs, descend, grow
from facefolio.gallery.search.request import NARROWINGS
from facefolio.scoring import read_query
from facefolio.statistics.events import adjusted_residuals, associations, cluster


@pytest.fixture
def random():
    return np.random.default_rng(1993)


@pytest.fixture(scope="module")
def queries(people):
    return {person: read_query(photos[3])[0] for person, photos in people.items()}


def test_residuals_of_a_two_by_two_table_square_to_chi_squared():
    table = np.array([[30.0, 10], [15, 45]])
    statistic = chi2_contingency(table, correction=False).statistic
    assert adjusted_residuals(table)[0] ** 2 == pytest.approx(np.full((2, 2), statistic))


def test_event_covering_finds_a_planted_dependence_and_no_other(random):
    data = random.integers(-1, 3, (2000, 12))
    assert associations(data) == []
    data[(data[:, 2] == 0) & (random.random(2000) < 0.4), 7] = 1
    found = associations(data)
    assert (found[0].first, found[0].second) == ((2, 0), (7, 1))
    assert {(cell.first.attribute, cell.second.attribute) for cell in found} == {(2, 7)}


def test_clusters_follow_the_dependent_attributes_and_ignore_the_rest(random):
    kind = random.integers(0, 3, 900)
    data = random.integers(0, 3, (900, 16))
    data[:, :8] = np.where(random.random((900, 8)) < 0.8, kind[:, None], data[:, :8])
    rules = cluster(data, 8)
    assigned = rules.assign(data)
    assert sum(np.bincount(kind[assigned == one]).max() for one in set(assigned)) > 0.95 * len(data)
    assert not rules.weights[8 * 3 :].any()


def test_a_random_graph_of_one_face_scores_as_the_method_does(random):
    graphs = unit(random.normal(size=(6, 48)))
    assert RandomGraphs.of(graphs).score(graphs[0]) == pytest.approx(graphs @ graphs[0], abs=1e-4)


def test_a_part_that_varies_in_a_person_counts_for_less(random):
    person = random.normal(size=48)
    photos = person + 0.05 * random.normal(size=(30, 48))
    photos[:, :4] += random.normal(size=(30, 4))  # The outline.
    graph = RandomGraphs.of(photos).merged(np.zeros(30, int))
    in_outline, in_chin = person.copy(), person.copy()
    in_outline[:4] += 2
    in_chin[4:8] += 2
    assert graph.score(in_outline) > graph.score(in_chin) + 0.05


def test_descent_reaches_everyone_once_and_the_nearest_early(random):
    graphs = unit(
        random.normal(size=(40, 32))[random.integers(0, 40, 3000)] + 0.4 * random.normal(size=(3000, 32))
    )
    top = grow(RandomGraphs.of(graphs))
    orders = [np.concatenate(list(descend(top, graphs[row]))) for row in range(20)]
    assert sorted(orders[0]) == list(range(3000))
    assert all(row in order[:150] for row, order in enumerate(orders))


def test_identical_faces_do_not_split_for_ever():
    assert len(next(descend(grow(RandomGraphs.of(np.ones((500, 32), np.float32))), np.ones(32)))) == 500


@pytest.mark.parametrize("method", ["geometry", "curves"])
def test_random_graphs_find_people_at_least_as_often_as_the_nearest_photo(gallery, queries, method):
    def leaders(graphs):
        return [
            gallery.search(face, method=method, graphs=graphs)[0].candidates[0] for face in queries.values()
        ]

    pooled, nearest = leaders(True), leaders(False)
    assert [c.score for c in pooled] != [c.score for c in nearest]
    right = [
        sum(c.person == person for c, person in zip(found, queries, strict=True))
        for found in (pooled, nearest)
    ]
    assert right[0] >= right[1] - 2


def test_a_copy_of_the_query_does_not_speak_for_its_person(gallery, people):
    own, *others = gallery.list(["person=s1"])

    def score(where):
        (result,) = gallery.search(own.path, method="geometry", where=where)
        return result.candidates[0].score

    with_copy = score(["person=s1"])
    gallery.unname(own.id)
    assert score(["person=s1"]) == with_copy
    gallery.unname([face.id for face in others[1:]])
    assert score(["person=s1"]) != with_copy


@pytest.mark.parametrize("way", NARROWINGS)
def test_narrowing_scores_fewer_faces_and_mostly_keeps_the_person(gallery, queries, way):
    results = {
        person: gallery.search(face, method="geometry", narrow=way)[0] for person, face in queries.items()
    }
    stored = gallery.stats().faces
    assert all(r.searched == stored and len(r.candidates) == 10 for r in results.values())
    assert np.mean([result.narrowed_to for result in results.values()]) < 0.75 * stored
    assert np.mean([person in [c.person for c in r.candidates] for person, r in results.items()]) >= 0.75


@pytest.mark.parametrize("way", NARROWINGS)
def test_narrowing_works_within_filters_however_little_they_leave(gallery, queries, way):
    def listed(where):
        (result,) = gallery.search(queries["s1"], method="curves", narrow=way, where=[where])
        return [candidate.person for candidate in result.candidates]

    assert listed("person=s2") == ["s2"]
    assert listed("person=nobody") == []


def test_narrowing_is_refused_where_it_means_nothing(gallery, queries):
    with pytest.raises(WrongCall, match="geometry and curves"):
        gallery.search(queries["s1"], narrow="events")
    with pytest.raises(WrongCall, match="codes, events"):
        gallery.search(queries["s1"], method="geometry", narrow="all")
