"""Windowed line-sweep thinning: strokes are reduced to the middles of their runs of pixels.

Importing this module imports Numba, which takes half a second. Its kernels are compiled once and kept.
"""

import numpy as np
from numba import njit

from facefolio.arrays import Bools, Ints

WIDEST_RUN = 7  # A wider run lies along the sweep, and is left to the sweep at right angles.
SHORTEST_TRACK = 3
LONGEST_SPUR = 3

# The eight neighbours, clockwise from above. Bit i of a neighbourhood says whether neighbour i is set.
_DOWN = (-1, -1, 0, 1, 1, 1, 0, -1)
_RIGHT = (0, 1, 1, 1, 0, -1, -1, -1)


def thin(edges: Bools, window: int = 8) -> Bools:
    """The middle lines of strokes up to four pixels thick. Specks and short spurs are dropped.

    The lines lie inside the input and are one pixel wide: none of their pixels but an end can be taken
    away without cutting a line. A track that drifts into the next window sideways goes on there.
    """
    ink = np.pad(np.asarray(edges, bool), 1)  # With a blank rim, no kernel needs to check its bounds.
    by_rows, by_columns = _sweep(ink, window), _sweep(np.ascontiguousarray(ink.T), window)
    return _tidy(by_rows | by_columns.T)[1:-1, 1:-1]


@njit(cache=True, nogil=True)
def _sweep(ink: Bools, window: int) -> Bools:
    """Follow each narrow run on a window's top or bottom border to the opposite side."""
    lines = np.zeros_like(ink)
    track = np.empty((window + 1, 2), np.int64)
    last_row = len(ink) - 2
    for top in range(1, last_row + 1, window):
        for row, step in ((top, 1), (min(top + window - 1, last_row), -1)):
            column = 1
            while column < ink.shape[1]:
                if ink[row, column]:
                    first, column = _run_at(ink, row, column)
                    length = _follow(ink, row, step, first, column, track)
                    if length >= SHORTEST_TRACK:
                        _mark(lines, row, step, track[:length])
                column += 1
    return lines


@njit(cache=True, nogil=True)
def _run_at(ink: Bools, row: int, column: int) -> tuple[int, int]:
    first = last = column
    while ink[row, first - 1]:
        first -= 1
    while ink[row, last + 1]:
        last += 1
    return first, last


@njit(cache=True, nogil=True)
def _follow(ink: Bools, row: int, step: int, first: int, last: int, track: Ints) -> int:
    """Fill `track` with runs, row by row, each the nearest that touches the one before. Count them."""
    for length in range(len(track)):
        if last - first >= WIDEST_RUN:
            return length
        track[length, 0], track[length, 1] = first, last
        row += step
        middle, nearest = (first + last) // 2, -1
        for column in range(first - 1, last + 2):
            if ink[row, column] and (nearest < 0 or abs(column - middle) < abs(nearest - middle)):
                nearest = column
        if nearest < 0:
            return length + 1
        first, last = _run_at(ink, row, nearest)
    return len(track)


@njit(cache=True, nogil=True)
def _mark(lines: Bools, row: int, step: int, track: Ints) -> None:
    """Join the middles of successive runs by lines, as straight as staying inside the runs allows."""
    for i in range(1, len(track)):
        upper, lower = (i - 1, i) if step > 0 else (i, i - 1)  # Both directions then draw the same pixels.
        a, b = (track[upper, 0] + track[upper, 1]) // 2, (track[lower, 0] + track[lower, 1]) // 2
        shared_first, shared_last = max(track[i - 1, 0], track[i, 0]), min(track[i - 1, 1], track[i, 1])
        turn = min(max((a + b) // 2, shared_first), shared_last)
        for run, middle in ((upper, a), (lower, b)):
            end = min(max(turn, track[run, 0]), track[run, 1])
            for column in range(min(middle, end), max(middle, end) + 1):
                lines[row + step * run, column] = True


@njit(cache=True, nogil=True)
def _tidy(lines: Bools) -> Bools:
    """Merge the two sweeps' lines where they run side by side, and prune spurs."""
    rows, columns = np.nonzero(lines)
    _erase_removable(lines, rows, columns)
    spurs = np.zeros_like(lines)
    for i in range(len(rows)):
        if lines[rows[i], columns[i]] and _COUNT[_neighbourhood(lines, rows[i], columns[i])] <= 1:
            _find_spur(lines, rows[i], columns[i], spurs)
    lines &= ~spurs
    _erase_removable(lines, rows, columns)
    return lines


@njit(cache=True, nogil=True)
def _neighbourhood(lines: Bools, row: int, column: int) -> int:
    bits = 0
    for i in range(8):
        bits |= int(lines[row + _DOWN[i], column + _RIGHT[i]]) << i
    return bits


@njit(cache=True, nogil=True)
def _erase_removable(lines: Bools, rows: Ints, columns: Ints) -> None:
    """Peel one side at a time, all at once. Pixel by pixel, a staircase would unravel from its end."""
    spare = np.empty(len(rows), np.bool_)
    erased = True
    while erased:
        erased = False
        for side in (0, 4, 2, 6):
            for i in range(len(rows)):
                row, column = rows[i], columns[i]
                exposed = lines[row, column] and not lines[row + _DOWN[side], column + _RIGHT[side]]
                spare[i] = exposed and _SPARE[_neighbourhood(lines, row, column)]
            for found in np.flatnonzero(spare):
                lines[rows[found], columns[found]] = False
                erased = True


@njit(cache=True, nogil=True)
def _find_spur(lines: Bools, row: int, column: int, spurs: Bools) -> None:
    """Walk in from a line's end. If a fork or the other end comes soon, mark the way in `spurs`."""
    way = [(row, column)]
    ahead = _neighbourhood(lines, row, column)
    while ahead:
        i = _FIRST[ahead]
        row, column = row + _DOWN[i], column + _RIGHT[i]
        ahead = _neighbourhood(lines, row, column) & ~(1 << (i + 4) % 8)
        if _COUNT[ahead] > 1:
            break
        if len(way) == LONGEST_SPUR:
            return
        way.append((row, column))
    for row, column in way:
        spurs[row, column] = True


def _is_removable(bits: int) -> bool:
    """Whether a pixel is no end, and its neighbours hold together without it."""
    ring = [bits >> i % 8 & 1 for i in range(10)]
    # Yokoi's connectivity number: how many separate groups of neighbours the pixel joins.
    groups = sum(not ring[i] and (ring[i + 1] or ring[i + 2]) for i in (0, 2, 4, 6))
    return bits.bit_count() > 1 and groups <= 1


_COUNT = np.array([bits.bit_count() for bits in range(256)])
_FIRST = np.array([(bits & -bits).bit_length() - 1 for bits in range(256)])
_SPARE = np.array([_is_removable(bits) for bits in range(256)])
