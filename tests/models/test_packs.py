"""Fetching, against a hub and a package index on loopback."""

import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from facefolio.models import ensure_models
from facefolio.models.catalogue import BASE_PACK, HUB_PACK, LANDMARKS, SFACE, verified


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def hub(tmp_path):
    """An empty hub. `publish` puts the pack on it."""
    root = tmp_path / "hub"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
    server.asked = []

    def publish(change=lambda content: content):
        for model in HUB_PACK:
            path = root / model.source / "resolve" / "main" / model.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(change(verified(model).read_bytes()))

    server.publish = publish
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def machine(tmp_path, hub):
    """The settings of a machine that has the base pack in a folder, and an empty cache."""
    ensure_models(try_hub=False)
    (tmp_path / "models").mkdir()
    for model in BASE_PACK:
        shutil.copy(verified(model), tmp_path / "models")
    address = f"http://127.0.0.1:{hub.server_port}"
    return {
        "FACEFOLIO_MODELS": str(tmp_path / "models"),
        "FACEFOLIO_GALLERY": str(tmp_path / "gallery.db"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "HF_ENDPOINT": address,
        "PIP_INDEX_URL": f"{address}/simple",
        "PIP_EXTRA_INDEX_URL": f"{address}/simple",
    }


def states(outcome):
    return {line["name"]: line["state"] for line in outcome.lines}


def test_two_processes_that_start_together_fetch_each_file_once(run, hub, machine):
    hub.publish()
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda _: run("models", "--json", env=machine), range(2)))
    for outcome in outcomes:
        assert (outcome.code, outcome.err) == (0, "")
        assert list(states(outcome).values()) == ["ready"] * 5
    assert len(hub.asked) == 2


def test_a_download_that_is_not_the_pinned_file_is_not_kept(run, hub, machine):
    hub.publish(lambda content: content[:-1])
    outcome = run("models", "--json", env=machine)
    assert "not the pinned file" in outcome.err
    assert states(outcome)[SFACE.name] == "missing"


def test_without_the_hub_all_runs_on_the_base_pack_and_is_completed_later(run, hub, machine, orl):
    photos, query = [orl["s5"][0], orl["s6"][0]], orl["s5"][1]
    added = run("add", *photos, "--json", env=machine)
    assert added.code == 0
    assert (
        sum("base models only" in line and "facefolio models" in line for line in added.err.splitlines()) == 1
    )

    hub.publish()
    asked = len(hub.asked)
    (before,) = run("search", query, "--json", env=machine).lines
    assert "embedding" not in before["methods"]
    assert len(hub.asked) == asked

    assert run("add", *photos, env=machine).code == 0
    (after,) = run("search", query, "--json", env=machine).lines
    assert "embedding" in after["methods"]
    assert [found["candidates"][0]["path"] for found in (before, after)] == [str(photos[0])] * 2


def test_half_a_model_file_is_named_with_the_cure(run, machine, tmp_path, orl):
    path = tmp_path / "models" / LANDMARKS.name
    path.write_bytes(path.read_bytes()[:100_000])
    outcome = run("faces", orl["s5"][0], env=machine)
    assert outcome.code == 1
    assert f"{path} is damaged" in outcome.err
    assert "facefolio models" in outcome.err
    assert states(run("models", "--json", env=machine))[LANDMARKS.name] == "damaged"


def test_no_models_and_no_index_is_named_with_the_cure(run, machine, tmp_path, orl):
    (tmp_path / "models" / LANDMARKS.name).unlink()
    outcome = run("add", orl["s5"][0], env=machine)
    assert outcome.code == 1
    assert f"{LANDMARKS.name} is missing" in outcome.err
    assert "FACEFOLIO_MODELS" in outcome.err
    assert "Traceback" not in outcome.err


def test_a_hub_that_never_answers_does_not_hold_up_add(run, machine, orl):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        added = run(
            "add", orl["s5"][0], env=machine | {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        )
    assert added.code == 0
    assert "could not be reached" in added.err


def test_a_folder_of_models_needs_no_cache(run, machine, tmp_path, orl):
    for model in HUB_PACK:
        shutil.copy(verified(model), tmp_path / "models")
    (tmp_path / "cache").touch()  # A file, in which not even root can make a folder.
    added = run("add", orl["s5"][0], "--json", env=machine)
    assert (added.code, added.lines[0]["faces"]) == (0, 1)
    assert "embedding" in run("search", orl["s5"][1], "--json", env=machine).lines[0]["methods"]
