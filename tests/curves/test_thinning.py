import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import facefolio
from facefolio.matchers.curves_2004 import Trace
from facefolio.matchers.curves_2004.thinning import thin

Y, X = np.mgrid[:96, :96]
centres, widths = st.floats(40, 56), st.floats(1.1, 4)


@st.composite
def noise(draw):
    """Of any size, from single pixels to large blobs."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    field = random.normal(size=(draw(st.integers(1, 40)), draw(st.integers(1, 40))))
    return ndimage.gaussian_filter(field, draw(st.floats(0, 2))) > draw(st.floats(-0.2, 0.5))


def pieces(picture):
    return ndimage.label(picture, np.ones((3, 3)))[1]


def squares(picture):
    return picture[1:, 1:] & picture[:-1, 1:] & picture[1:, :-1] & picture[:-1, :-1]


def holes(picture):
    return ndimage.label(~np.pad(picture, 1))[1] - 1


@given(noise(), st.integers(3, 12))
def test_the_lines_lie_inside_the_input(edges, window):
    before = edges.copy()
    assert not (thin(edges, window) & ~edges).any()
    assert (edges == before).all()


@given(noise())
def test_no_pixel_but_an_end_can_go_without_cutting_or_opening_a_line(edges):
    lines = thin(edges)
    neighbours = ndimage.convolve(lines.astype(int), np.ones((3, 3), int), mode="constant") - 1
    shape = pieces(lines), holes(lines)
    for pixel in np.argwhere(lines & (neighbours > 1))[:60]:
        without = lines.copy()
        without[*pixel] = False
        assert (pieces(without), holes(without)) != shape


@given(centres, centres, st.floats(0, np.pi), widths)
def test_a_long_stroke_becomes_one_line_along_its_middle(x, y, angle, width):
    turned = (X - x + 1j * (Y - y)) * np.exp(-1j * angle)
    lines = thin((np.abs(turned.real) <= 30) & (np.abs(turned.imag) <= width / 2))
    assert pieces(lines) == 1
    assert not squares(lines).any()
    assert np.ptp(turned.real[lines]) >= 60 - 2 * 8  # An end that crosses no border may lose a window.
    assert np.abs(turned.imag[lines]).mean() <= 1


@given(centres, centres, st.floats(12, 35), widths)
def test_a_ring_stays_closed(x, y, radius, width):
    lines = thin(np.abs(np.hypot(X - x, Y - y) - radius) <= width / 2)
    assert pieces(lines) == 1
    assert not squares(lines).any()
    assert ndimage.binary_fill_holes(lines)[round(y), round(x)]


@given(st.integers(0, 93), st.integers(0, 93), st.integers(1, 3), st.integers(1, 3))
def test_specks_go(x, y, width, height):
    speck = np.zeros((96, 96), bool)
    speck[y : y + height, x : x + width] = True
    assert not thin(speck).any()


def test_an_even_run_keeps_the_left_of_its_two_middles():
    assert set(X[thin((X >= 10) & (X <= 13))]) == {11}


def test_a_real_face_is_one_pixel_wide(face):
    trace = Trace(face)
    assert squares(trace.binary).sum() > 500
    assert trace.thinned.sum() > 300
    assert not squares(trace.thinned).any()


def test_kernels_are_compiled_once_where_the_package_cannot_be_written_to(tmp_path):
    package = tmp_path / "facefolio"
    shutil.copytree(Path(facefolio.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "matchers/curves_2004/__pycache__").touch()  # Unlike a permission, this also stops root.
    program = """
import numpy as np
from facefolio.matchers.curves_2004 import fast_distance, thinning
thinning.thin(np.eye(20) > 0), fast_distance.distances(np.eye(4)[None], np.eye(4))
kernels = thinning._sweep, thinning._tidy, fast_distance._distances
print(sum(len(kernel.stats.cache_misses) for kernel in kernels))
"""
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    compiled = [
        int(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=env)) for _ in range(2)
    ]
    assert compiled == [3, 0]
