"""Joins and grouping on arrays. A pair of numbers, such as a face's row and a person's id, is one key."""

import numpy as np

from facefolio.arrays import Bools, Floats, Ints


def pair_keys(first: Ints, second: Ints) -> Ints:
    return np.asarray(first, np.int64) << 32 | second


def split_keys(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def distinct(keys: Ints) -> Ints:
    """Ascending. For keys this is several times as fast as `np.unique`."""
    keys = np.sort(keys)
    return keys[_is_first(keys)]


def among(keys: Ints, ascending: Ints) -> Bools:
    if not len(ascending):
        return np.zeros(len(keys), bool)
    return np.asarray(ascending[ascending.searchsorted(keys).clip(max=len(ascending) - 1)] == keys)


def among_ids(ids: Ints, wanted: Ints) -> Bools:
    """`np.isin` for ids, by a table and in a third of the time."""
    table = np.zeros(max(ids.max(initial=0), wanted.max(initial=0)) + 1, bool)
    table[wanted.astype(np.intp, copy=False)] = True
    return table.take(ids)


def matches(keys: Ints, ascending: Ints) -> tuple[Ints, Ints]:
    """The places in `keys`, in order, and in `ascending`, of every two that are equal. For small numbers."""
    counts = np.bincount(ascending, minlength=keys.max(initial=0) + 1)
    left = np.repeat(np.arange(len(keys)), counts[keys])
    return left, np.arange(len(left)) + (np.cumsum(counts)[keys] - np.cumsum(counts[keys]))[left]


def sums_by(labels: Ints, values: Floats, count: int = 0) -> Floats:
    """For each label from 0, and at least `count` of them."""
    return np.bincount(labels, values, count).astype(float, copy=False)


def means_by(keys: Ints, rows: Floats) -> tuple[Ints, Floats]:
    """Each key once, ascending, with the mean of its rows."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(_is_first(keys[order]))
    sums = np.add.reduceat(rows[order], starts, dtype=np.float32)
    return keys[order[starts]], sums / np.diff(starts, append=len(keys)).astype(np.float32)[:, None]


def highest_by(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Each key once, ascending, with the highest of its values."""
    order = np.argsort(keys, kind="stable")
    best = order[first_highest(keys[order], values[order])]
    return keys[best], values[best]


def first_highest(ascending: Ints, values: Floats) -> Ints:
    """For each key, the first place of its highest value."""
    is_first = _is_first(ascending)
    highest = np.maximum.reduceat(values, np.flatnonzero(is_first))
    places = np.flatnonzero(values == highest[np.cumsum(is_first) - 1])
    return places[_is_first(ascending[places])]


def highest_other(keys: Ints, values: Floats) -> Floats:
    """For each entry, the highest value among the others with its key."""
    order = np.lexsort((-values, keys))
    keys, values = keys[order], np.r_[values[order], -np.inf]
    rival = keys.searchsorted(keys) + _is_first(keys)
    highest = np.empty(len(keys))
    highest[order] = np.where(np.r_[keys, -1][rival] == keys, values[rival], -np.inf)
    return highest


class RowsByLabel:
    """Where each label occurs: among some ascending `rows`, or else among all."""

    def __init__(self, labels: Ints, rows: Ints | None = None) -> None:
        theirs = labels if rows is None else labels[rows]
        order = np.argsort(theirs, kind="stable")
        self._rows = order if rows is None else rows[order]
        self._ends = np.cumsum(np.bincount(theirs))

    def __getitem__(self, label: int) -> Ints:
        """Ascending."""
        if label >= len(self._ends):
            return self._rows[:0]
        return self._rows[self._ends[label - 1] if label else 0 : self._ends[label]]


def _is_first(ascending: Ints) -> Bools:
    is_first = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    return is_first
