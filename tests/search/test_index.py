"""A gallery too large to be searched exactly must answer as an exact search does."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import text

from benchmarks.search import agreement, exact_leaders, passing
from benchmarks.synthetic import grow
from facefolio import Gallery
from facefolio.gallery.search.index import postgres
from facefolio.gallery.search.index.local import projections
from facefolio.gallery.search.index.space import EXACT_UP_TO
from facefolio.gallery.search.index.storage import FOLDER
from facefolio.gallery.search.index.updates import IN_MEMORY
from facefolio.scoring import Probe, read_query


@pytest.fixture(scope="module")
def probes(orl):
    return [Probe(face, "embedding") for photos in orl.values() for face in read_query(photos[-1])]


def with_synthetic(location, sitters, count, spread):
    gallery = Gallery(location)
    gallery.add([photos[0] for photos in sitters.values()], names="folder", jobs=1)
    grow(gallery, count, spread)
    return gallery


@pytest.fixture(scope="module")
def indexed(sitters, spread, probes, tmp_path_factory):
    location = tmp_path_factory.mktemp("large") / "gallery.db"
    with with_synthetic(location, sitters, EXACT_UP_TO + 1_000, spread) as gallery:
        gallery.search(probes[0])
    return location


@pytest.fixture
def large(indexed, tmp_path):
    """A copy of the gallery and its index, not yet opened."""
    shutil.copytree(indexed.parent, tmp_path / "copy")
    with Gallery(tmp_path / "copy" / indexed.name) as gallery:
        yield gallery


def index_files(gallery):
    return sorted((gallery.database.folder / FOLDER).iterdir())


def leaders(gallery, probe, **options):
    return [candidate.id for candidate in gallery.search(probe, by="face", **options)[0].candidates]


def agreement_of(gallery, probes, shelves=None):
    exact = exact_leaders(gallery, probes, {"pool": passing(gallery, shelves)})["pool"]
    return agreement(gallery, probes, [f"shelf=0..{shelves - 1}"] if shelves else [], exact)


@pytest.mark.parametrize("length", [5, 128, 401])
def test_the_projections_keep_inner_products(length):
    random = np.random.default_rng(0)
    rows, query = random.standard_normal((900, length)) + 0.3, random.standard_normal(length)
    for_rows, for_queries = (p.reshape(length, -1) for p in projections(rows, random.uniform(0.1, 1, length)))
    assert (rows @ for_rows) @ (query @ for_queries) == pytest.approx(rows @ query, abs=1e-3)


@pytest.mark.parametrize("shelves", [None, 1, 50])
def test_codes_agree_with_exact_search(large, probes, shelves):
    first_place, top_ten = agreement_of(large, probes, shelves)
    assert first_place == 1 and top_ten >= 0.99


def test_a_filter_that_leaves_out_the_nearest_faces_still_gives_the_best_of_the_rest(large, probes):
    ranked = leaders(large, probes[0], top=3_000)
    large.edit_photos([face.photo_id for face in large.records(ranked[:1_500])], {"seen": "yes"})
    found = leaders(large, probes[0], where=["seen!=yes"])
    assert len(found) == 10 and set(found) <= set(ranked[1_500:1_550])  # So far down, scores lie very close.


def test_an_index_that_is_in_step_is_used_as_it_is(large, probes):
    before = [(path, path.stat().st_mtime_ns) for path in index_files(large)]
    large.name(1, "Ada")
    assert len(leaders(large, probes[0])) == 10
    assert [(path, path.stat().st_mtime_ns) for path in index_files(large)] == before
    assert os.name == "nt" or {path.stat().st_mode & 0o077 for path, _ in before} == {0}


def test_it_follows_what_others_add_remove_and_correct(large, probes, sitters, spread):
    photos = next(iter(sitters.values()))
    probe = Probe(read_query(photos[3])[0], "embedding")
    first = leaders(large, probe)[0]
    with Gallery(large.database.label) as other:
        points = other.face(first).points
        other.set_points(first, points * 0.5 + 5)
        assert agreement_of(large, [probe]) == (1, 1) and leaders(large, probe)[0] != first
        other.set_points(first, None)
        assert leaders(large, probe)[0] == first
        other.remove_face(first)
        assert first not in leaders(large, probe) and len(leaders(large, probe)) == 10
        for count in (100, 2 * IN_MEMORY):
            grow(other, count, spread, seed=count)
            assert large.search(probe)[0].searched == other.totals().faces
            assert agreement_of(large, probes)[0] == 1


def test_searches_answer_while_another_gallery_object_adds_and_saves_the_index(large, probes, spread):
    def add_and_search():
        with Gallery(large.database.label) as other:
            for seed in range(1, 5):
                grow(other, IN_MEMORY * 2 // 3, spread, seed)
                other.search(probes[0])

    with ThreadPoolExecutor(5) as threads:
        adding = threads.submit(add_and_search)
        while not adding.done():
            assert {len(found) for found in threads.map(partial(leaders, large), probes[:4])} == {10}
        adding.result()
    assert agreement_of(large, probes)[0] == 1


def overwritten(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 7)
        file.write(b"\x01" * (path.stat().st_size // 10))


@pytest.mark.parametrize("suffix", [".rows", ".npz"])
@pytest.mark.parametrize("harm", [Path.unlink, overwritten, lambda path: os.truncate(path, 1000)])
def test_a_harmed_index_is_made_again(large, indexed, probes, suffix, harm):
    (path,) = (path for path in index_files(large) if path.suffix == suffix)
    harm(path)
    with Gallery(indexed) as whole:
        assert leaders(large, probes[0]) == leaders(whole, probes[0])
    assert len(index_files(large)) == 2


def test_a_gallery_restored_from_a_backup_does_not_use_the_later_index(sitters, spread, probes, tmp_path):
    path = tmp_path / "gallery.db"
    with with_synthetic(path, sitters, 1, spread) as gallery:
        shutil.copyfile(path, tmp_path / "backup.db")
        grow(gallery, 2 * IN_MEMORY, spread, seed=1)
        gallery.search(probes[0])
    shutil.copyfile(tmp_path / "backup.db", path)
    with Gallery(path) as restored:
        grow(restored, 2 * IN_MEMORY, spread, seed=2)
        assert agreement_of(restored, probes) == (1, 1)


def test_without_a_place_for_the_index_search_still_answers(sitters, spread, probes, tmp_path, caplog):
    with with_synthetic(tmp_path / "gallery.db", sitters, 2 * IN_MEMORY, spread) as gallery:
        (gallery.database.folder / FOLDER).write_text("in the way")
        assert agreement_of(gallery, probes) == (1, 1)
    assert "kept in memory" in caplog.text


def test_no_index_file_keeps_a_forgotten_descriptor(large, probes, sitters):
    name = next(iter(sitters))
    (record,) = large.list([f"person={name}"])
    with large.database.reading() as connection:
        query = text("SELECT vector FROM descriptors WHERE face_id = :id")
        vectors = connection.scalars(query, {"id": record.id}).all()

    def traces():
        return sum(vector in path.read_bytes() for path in index_files(large) for vector in vectors)

    large.search(probes[0])
    assert traces() == 1
    with Gallery(large.database.label) as other:
        other.forget(person=name)
    assert record.id not in leaders(large, probes[0])
    assert traces() == 0


def test_writers_go_on_while_the_server_builds_its_graph(postgres_url, sitters, spread, probes, monkeypatch):
    monkeypatch.setattr(postgres, "EXACT_UP_TO", 10)
    building = text("SELECT count(*) FROM pg_stat_progress_create_index WHERE datname = current_database()")
    with with_synthetic(postgres_url, sitters, 100, spread) as gallery, ThreadPoolExecutor() as threads:
        with gallery.database.reading() as export:  # The build waits for this older transaction.
            export.execute(text("SELECT count(*) FROM faces"))
            search = threads.submit(leaders, gallery, probes[0])
            while not search.done():
                with gallery.database.reading() as connection:
                    if connection.scalar(building):
                        break
                wait([search], 0.05)
            gallery.name(1, "Ann Lee")
            assert not search.done()
        assert search.result()


def test_the_server_searches_by_its_graph_and_filters_never_shorten_the_list(
    postgres_url, sitters, spread, probes
):
    with with_synthetic(postgres_url, sitters, EXACT_UP_TO + 2_000, spread) as gallery:
        for shelves in (None, 1, 95):
            first_place, top_ten = agreement_of(gallery, probes[:5], shelves)
            assert first_place == 1 and top_ten >= 0.99
        assert len(leaders(gallery, probes[0], where=["shelf=0..94"], top=1_200)) == 1_200
        with gallery.database.reading() as connection:
            graphs = connection.scalars(text("SELECT indexdef FROM pg_indexes WHERE indexdef LIKE '%hnsw%'"))
            assert len(graphs.all()) == 1
        assert not any((gallery.database.folder / FOLDER).glob("*.rows"))
