"""The converted networks against the originals on ONNX Runtime, and a user's own network."""

import os
import subprocess
import sys

import cv2
import numpy as np
import onnx
import pytest

from benchmarks.peers import with_float_weights
from facefolio.arrays import unit
from facefolio.models.catalogue import SFACE, YUNET, verified
from facefolio.models.runtime import network


def original(model, pixels, folder):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(with_float_weights(verified(model), folder))
    return session.run(
        None, {session.get_inputs()[0].name: pixels.transpose(2, 0, 1)[None].astype(np.float32)}
    )


def test_yunet_gives_the_originals_numbers(astronaut, tmp_path):
    pixels = cv2.resize(astronaut, (640, 640))
    for ours, theirs in zip(network(YUNET)(pixels), original(YUNET, pixels, tmp_path), strict=True):
        np.testing.assert_allclose(ours.ravel(), theirs.ravel(), atol=1e-3)


def test_sface_in_integers_points_the_same_way(astronaut, tmp_path):
    pixels = astronaut[55:167, 170:282]
    assert unit(network(SFACE)(pixels)[0]) @ unit(original(SFACE, pixels, tmp_path)[0][0]) > 0.999


def test_litert_is_silent_and_standard_error_is_left_alone_once_it_has_started(orl):
    script = f"""
import os, facefolio
from facefolio.models.runtime import start_runtime
start_runtime()
del os.dup2
os.write(2, b"%d face" % len(facefolio.find_faces({str(orl["s5"][0])!r})))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b"1 face"


def arcface_style(folder):
    """SFace behind an ArcFace input: a real network that the product knows nothing about."""
    model = onnx.load(with_float_weights(verified(SFACE), folder))
    shift, gain = (
        next(t for t in model.graph.initializer if t.name == n.input[1]) for n in model.graph.node[:2]
    )
    for tensor, value in ((shift, 0), (gain, 127.5 / 128)):
        tensor.CopyFrom(onnx.numpy_helper.from_array(np.float32([value]), tensor.name))
    onnx.save(model, folder / "own.onnx")
    return str(folder / "own.onnx")


def test_a_users_own_network_is_the_embedding_and_is_never_mixed_with_sface(run, orl, tmp_path):
    gallery = {"FACEFOLIO_GALLERY": str(tmp_path / "gallery.db")}
    own = {**gallery, "FACEFOLIO_EMBEDDING": arcface_style(tmp_path)}
    run("add", orl["s5"][0], orl["s6"][0], env=gallery)
    run("add", orl["s10"][0], env=own)
    ours, theirs = (
        run("search", orl["s5"][1], "--method", "embedding", "--json", env=env).lines[0]["candidates"]
        for env in (gallery, own)
    )
    assert len(ours) == len(theirs) == 3
    assert ours[0]["path"] == theirs[0]["path"] == str(orl["s5"][0])
    assert ours[0]["score"] == pytest.approx(theirs[0]["score"], abs=0.05)
    assert ours[0]["score"] != theirs[0]["score"]


def test_a_file_that_is_no_network_is_named(run, orl, tmp_path):
    (tmp_path / "own.onnx").write_text("not a network")
    outcome = run("compare", *orl["s5"][:2], env={"FACEFOLIO_EMBEDDING": str(tmp_path / "own.onnx")})
    assert outcome.code == 1
    assert "own.onnx is not an ONNX network" in outcome.err
