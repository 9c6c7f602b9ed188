"""Which face each place in a caption's rows is, where no other reading of the picture comes close.

A reading shares the faces out among the rows. Its cost, a negative log likelihood, grows as rows get ragged
or unevenly spaced, and with each person who must have been missed or left out. A search finds the
cheapest readings, and a place gets a face only if they all agree.
"""

import heapq
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, chain, combinations, islice, pairwise
from statistics import fmean, median
from typing import NamedTuple, TypeAlias

import numpy as np

from facefolio.faces.reading_order import SPREAD, Layout
from facefolio.gallery.captions import Entry
from facefolio.gallery.captions.labels import BACK, FRONT, MIDDLE
from facefolio.gallery.captions.parsing import Caption, Row

_MARGIN = 3.5  # A reading that costs this much more than the best is no rival.
_MISSED, _UNLISTED, _CONTRADICTED = 4.0, 4.5, 8.0
_AGREED = 2.0  # The caption counts the rows just as they look, which is seldom chance.
_STRAY = 5.0  # A face in no row: a false one, or a bystander.
_PAST_THE_END = 3.0  # A stray face behind the back row, or before the front row.
_BYSTANDER = 0.62  # A smaller face may be level with a row by chance.
_EVENEST = 0.25  # The least spread of levels that is believed of a row.
_ROWS_APART = 0.5  # Levels nearer than this are one row.
_ANOTHER_ROW = 0.8  # A face that lies so much lower than its neighbour may be in the next row.
_SIDE_BY_SIDE = 0.4  # Of two faces nearer than this, neither is clearly the left one.
# In a row of so many gaps, each within _EVEN times the usual one, a gap of _HOLE times has room for a person.
_FEWEST_GAPS, _EVEN, _HOLE = 3, 1.45, 1.7
_REACH = 4.0  # A face is tried in the rows within so many spreads of it.
_STARTS, _STEPS = 4, 12  # The readings to search from, and the steps to go on after the last gain.
_EFFORT = 3_000_000  # Readings times faces, which is some seconds. A search that needs more gives up.
# By the number of rows that are seen, which of them a depth means. Beside MIDDLE are standing and seated.
_LINES: dict[int, dict[float | None, int]] = {1: {None: 0}, 2: {MIDDLE - 1: 0, MIDDLE + 1: 1}, 3: {MIDDLE: 1}}

Reading: TypeAlias = tuple[tuple[int, ...], ...]  # Each row's faces, from the left.


class Doubt(NamedTuple):
    """Why a place has no face."""

    kind: str  # count, hole, rival, contradiction, reversible, further or rows
    places: int = 0  # For count: of the row, or of its part between known people.
    faces: int = 0
    is_part: bool = False
    beside: tuple[int, ...] = ()  # For hole: the faces on either side.


def align(layout: Layout, caption: Caption, anchors: Mapping[int, int]) -> list[int | Doubt]:
    """For each of the caption's entries, its face in the layout. `anchors` has those that are known."""
    rows, seen = caption.rows, layout.rows()
    if any(entry.nth for entry in caption.entries):
        return _align_counted(layout, caption, anchors)
    behind, before = (_rows_beyond(rows[at], end, len(seen)) for at, end in ((0, BACK), (-1, FRONT)))
    if behind or before:
        shifted = {place + len(behind): face for place, face in anchors.items()}
        found_all = align(layout, replace(caption, rows=[*behind, *rows, *before]), shifted)
        return found_all[len(behind) :][: len(caption.entries)]
    places = [range(*span) for span in pairwise([0, *accumulate(len(row.entries) for row in rows)])]
    everyone = range(places[-1].stop)
    if not any(row.label for row in rows) and (len(rows) == 1 or len(seen) == 1):
        if _needs_rows(layout, seen, caption.is_bare):
            return [Doubt("rows", faces=len(seen))] * len(everyone)
        searches = [
            _Search(layout, seen, [Row(entries=caption.entries)], [everyone], anchors, is_one_line=True)
        ]
    else:
        ways = (1, -1) if caption.may_be_reversed else (1,)
        searches = [_Search(layout, seen, rows[::way], places[::way], anchors) for way in ways]

    # The trend and the spread of the rows are measured on the best reading, and then all are judged by them.
    for search in searches:
        search.run(seen, SPREAD)
    best = min(searches, key=lambda search: search.least).best
    for search in searches:
        search.run([row for row in best if row], None)
    searches.sort(key=lambda search: search.least)
    if not searches[0].is_settled:
        return [Doubt("rival")] * len(everyone)
    limit = searches[0].least + _MARGIN
    found = searches[0].faces_of(best := searches[0].best)
    # With a face too many, the one that fits worst need not be the unlisted one.
    for place, other in searches[0].faces_of(searches[0].as_seen(best)).items():
        if isinstance(found[place], int) and other != found[place]:
            found[place] = other if isinstance(other, Doubt) else Doubt("rival")
    for search in searches:
        for reading in (reading for reading, cost in search.costs.items() if cost <= limit):
            for place, other in search.faces_of(reading).items():
                if isinstance(found[place], int) and other != found[place]:
                    is_contradicted = other == Doubt("contradiction") and search is searches[0]
                    kind = "rival" if search is searches[0] else "reversible"
                    found[place] = other if is_contradicted else Doubt(kind)
    return [found[place] for place in everyone]


def _rows_beyond(row: Row, end: float, seen: int) -> list[Row]:
    """Those that a "middle row" or a "second row from the front" implies, with any number of faces."""
    count = int(row.depth == MIDDLE and seen > 2)
    if row.depth is not None and row.number and " from " in row.label:
        count = row.number - 1 if abs(row.depth - end) < 1 else int(seen > row.number)
    return [Row("row", [Entry(is_uncounted=True)], end)] * count


def _align_counted(layout: Layout, caption: Caption, anchors: Mapping[int, int]) -> list[int | Doubt]:
    """With gaps round "second from left". No count checks its row, so the rows must be plain to see."""
    seen, rows, places = layout.rows(), list[Row](), list[int]()
    levels = layout.levels([np.array(row) for row in seen])
    own_levels = [levels[list(row)] for row in seen]
    gaps = (lower.min() - upper.max() for upper, lower in pairwise(own_levels))
    if max(map(np.ptp, own_levels)) > min([1, *gaps]):
        return [Doubt("rival")] * len(caption.entries)
    lines = {BACK: 0, FRONT: -1} | _LINES.get(len(seen), {})
    for row in caption.rows:
        entries, own = row.entries, [*range(len(row.entries))]
        if entries[0].nth:
            count = 0 if row.number or row.depth not in lines else len(seen[lines[row.depth]])
            own = [one.nth - 1 if one.nth > 0 else count + one.nth for one in entries]
            if len(set(own).intersection(range(count))) < len(own):
                return [Doubt("rival")] * len(caption.entries)
            entries = [Entry()] * count
        places += (sum(len(earlier.entries) for earlier in rows) + at for at in own)
        rows.append(replace(row, entries=entries))
    found = align(layout, replace(caption, rows=rows), {places[p]: face for p, face in anchors.items()})
    return [found[place] for place in places]


def _needs_rows(layout: Layout, seen: Sequence[Sequence[int]], is_bare: bool) -> bool:
    """Whether the list may not mean one line through the whole group. A bare one may well go row by row."""
    pairs = ((a, b) for one, other in combinations(seen, 2) for a in one for b in other)
    return sum(len(row) > (1 if is_bare else 2) for row in seen) > 1 or any(
        abs(layout.x[a] - layout.x[b]) < _SIDE_BY_SIDE and min(layout.size[[a, b]]) > 0.7 for a, b in pairs
    )


@dataclass
class _Search:
    layout: Layout
    seen: Sequence[tuple[int, ...]]  # The rows as they look without a caption.
    rows: Sequence[Row]
    places: Sequence[range]
    anchors: Mapping[int, int]
    is_one_line: bool = False  # "Left to right" alone, which holds whoever sits or stands.

    def __post_init__(self) -> None:
        self.costs: dict[Reading, float] = {}
        self.is_settled = False
        self._x, self._size = self.layout.x.tolist(), self.layout.size.tolist()
        self._faces = frozenset({*self.layout.in_group.tolist(), *self.anchors.values()})
        self._known = set(self.anchors.values())
        self._stray = {f: float(np.interp(self._size[f], (0.55, 0.8), (1, _STRAY))) for f in self._faces}
        self._parts, self._row_cost = cache(self._parts_of), cache(self._cost_of_row)

    @property
    def best(self) -> Reading:
        return min(self.costs, key=self.costs.__getitem__)

    @property
    def least(self) -> float:
        return self.costs[self.best]

    def run(self, rows: Sequence[Sequence[int]], spread: float | None) -> None:
        """Searches with the trend of these rows and, if no `spread` is given, with theirs."""
        arrays = [np.array(row) for row in rows or self.seen]
        levels = self.layout.levels(arrays)
        apart = np.concatenate([levels[row] - np.median(levels[row]) for row in arrays])
        # Two more faces of the usual spread keep a few from seeming more even than they are.
        measured = math.sqrt((np.minimum(apart**2, 1).sum() + 2 * SPREAD**2) / (len(apart) - len(arrays) + 2))
        self._levels = levels.tolist()
        self._spread = 3 * SPREAD if self.is_one_line else spread or max(measured, _EVENEST)
        earlier = [self.best] if self.costs else []
        self.costs.clear()
        self._row_cost.cache_clear()
        starts = sorted({*earlier, *self._starts()}, key=lambda reading: (self._cost(reading), reading))
        self.is_settled = self._explore(starts[0])
        for start in starts[1:_STARTS]:
            self._explore(start)

    def faces_of(self, reading: Reading) -> dict[int, int | Doubt]:
        found: dict[int, int | Doubt] = dict(self.anchors)
        for at, faces in enumerate(reading):
            _, parts = self._parts(at, faces)
            if parts is None:  # The print may be mirrored, and then every row is wrong.
                return {place: Doubt("contradiction") for row in self.places for place in row}
            pairs = (pair for pair in pairwise(faces) if self._x[pair[1]] - self._x[pair[0]] < _SIDE_BY_SIDE)
            unclear = {face for pair in pairs for face in pair}
            hole, is_two_rows = self._hole(faces), self._may_be_two_rows(at, faces)
            for places, some in parts:
                if is_two_rows:
                    found |= dict.fromkeys(places, Doubt("rows", faces=2))
                elif len(places) != len(some) or self._is_uncounted(at, places):
                    found |= dict.fromkeys(places, Doubt("count", len(places), len(some), len(parts) > 1))
                elif not set(hole).isdisjoint(some):  # A missed face and an unlisted one would cancel out.
                    found |= dict.fromkeys(places, Doubt("hole", beside=hole))
                else:
                    found |= {
                        p: Doubt("rival") if f in unclear else f for p, f in zip(places, some, strict=True)
                    }
        return found

    def as_seen(self, reading: Reading) -> Reading:
        """Each row as it looks, if the reading leaves out a face that is too large for a bystander's."""
        strays = self._faces.difference(*reading)
        small = {face for face in strays if self._size[face] < _BYSTANDER}
        if strays == small:
            return reading
        seen = [{*chain(*self.seen)}] if self.is_one_line else [*map(set, self.seen)]
        nearest = (max(seen, key=lambda row: len(row.intersection(faces))) for faces in reading)
        return tuple(self.layout.in_order(row - small) for row in nearest)

    def _may_be_two_rows(self, at: int, faces: tuple[int, ...]) -> bool:
        """Those who are "standing" may fill two rows, and be listed either row by row or in one line."""
        if self.is_one_line or re.search("row|line|tier|rank", self.rows[at].label):
            return False
        steps = np.count_nonzero(np.abs(np.diff(self.layout.y[list(faces)])) > _ANOTHER_ROW)
        return bool(steps >= max(3, len(faces) / 3))  # One child among adults makes only two.

    def _hole(self, faces: tuple[int, ...]) -> tuple[int, ...]:
        """The two faces beside the one place where an evenly spaced row has room for another, if it has."""
        gaps = sorted((self._x[right] - self._x[left], left, right) for left, right in pairwise(faces))
        if len(gaps) < _FEWEST_GAPS:
            return ()
        *others, widest = (gap for gap, _, _ in gaps)
        usual = fmean(others)
        return gaps[-1][1:] if others[-1] < _EVEN * usual and widest > _HOLE * usual else ()

    def _starts(self) -> Iterator[Reading]:
        """The faces cut by level in the caption's proportions, and the rows as they look, in every way."""
        by_level = sorted(self._faces, key=self._levels.__getitem__)
        ends = [0, *accumulate(map(len, self.places))]
        cuts = [round(end * len(by_level) / ends[-1]) for end in ends]
        yield tuple(self.layout.in_order(by_level[start:end]) for start, end in pairwise(cuts))
        count = len(self.rows)
        yield from islice(combinations(self.seen, count), 200)
        for taken in islice(combinations(range(count), len(self.seen)), 200):
            yield tuple(self.seen[taken.index(at)] if at in taken else () for at in range(count))

    def _explore(self, start: Reading) -> bool:
        """Best first, so that it crosses a small rise and sees the rivals. False if it gave up."""
        waiting, least, idle = [(self._cost(start), start)], math.inf, 0
        while waiting and idle < _STEPS:
            cost, reading = heapq.heappop(waiting)
            if cost > least + _MARGIN:
                break
            least, idle = (cost, 0) if cost < least else (least, idle + 1)
            for other in self._neighbours(reading):
                if len(self.costs) * len(self._faces) > _EFFORT:
                    return False
                if other not in self.costs:
                    heapq.heappush(waiting, (self._cost(other), other))
        return True

    def _neighbours(self, reading: Reading) -> Iterator[Reading]:
        """One face moved to another row or to none, or two exchanged."""
        nowhere = len(reading)
        row_of = dict.fromkeys(self._faces, nowhere) | {f: at for at, row in enumerate(reading) for f in row}
        middles = [self._row_cost(at, row)[1] for at, row in enumerate(reading)]
        moves = {
            face: [
                at
                for at, middle in enumerate(middles)
                if at != own
                and (
                    middle is None
                    or face in self._known
                    or abs(self._levels[face] - middle) < _REACH * self._spread
                )
            ]
            + [nowhere] * (own != nowhere)
            for face, own in row_of.items()
        }

        def moved(*changes: tuple[int, int]) -> Reading:
            rows = [*reading, ()]
            for face, to in changes:
                rows[row_of[face]] = tuple(other for other in rows[row_of[face]] if other != face)
                rows[to] = self.layout.in_order([*rows[to], face])
            return tuple(rows[:-1])

        for face, targets in moves.items():
            for to in targets:
                yield moved((face, to))
                near = sorted(
                    reading[to] if to < nowhere else (), key=lambda f: abs(self._x[f] - self._x[face])
                )
                for at, other in enumerate(near):
                    is_doubtful = self._is_nearer(face, other, row_of[face], to, middles)
                    if row_of[face] in moves[other] and (at < 2 or is_doubtful):
                        yield moved((face, to), (other, row_of[face]))

    def _is_nearer(self, face: int, other: int, own: int, to: int, middles: Sequence[float | None]) -> bool:
        return (
            own == len(middles)
            or (self._levels[other] - self._levels[face]) * (to - own) < 1.5 * self._spread
        )

    def _cost(self, reading: Reading) -> float:
        if reading in self.costs:
            return self.costs[reading]
        costs, middles = zip(*(self._row_cost(at, row) for at, row in enumerate(reading)), strict=True)
        levels = [middle for middle in middles if middle is not None]
        cost = sum(costs) + _STRAY * sum(lower - upper < _ROWS_APART for upper, lower in pairwise(levels))
        first, last = (self._end(at, middles[at]) for at in (0, -1))
        for face in self._faces.difference(*reading):
            is_past = (
                self._size[face] > 0.7 and not first - _ROWS_APART < self._levels[face] < last + _ROWS_APART
            )
            cost += self._stray[face] + _PAST_THE_END * is_past
        if reading == tuple(self.seen) and [*map(len, reading)] == [*map(len, self.places)]:
            cost -= _AGREED
        self.costs[reading] = float(cost)
        return float(cost)

    def _end(self, at: int, middle: float | None) -> float:
        """The level of the first row (0) or the last (-1), if the caption says that none lies beyond it."""
        depth, side = self.rows[at].depth, 1 if at else -1
        is_end = depth == (FRONT if at else BACK) or (
            len(self.seen) == 2 and side * ((depth or MIDDLE) - MIDDLE) > 0
        )
        return middle if is_end and middle is not None else side * math.inf

    def _cost_of_row(self, at: int, faces: tuple[int, ...]) -> tuple[float, float | None]:
        """With its middle level, if it has a face."""
        cost = self._parts(at, faces)[0]
        if not faces:
            return cost, None
        missed = None if self.is_one_line else max(len(self.places[at]) - len(faces), 0)
        cost += self.layout.unevenness(faces, self._levels, self._spread, missed)
        return cost, median(self._levels[face] for face in faces)

    def _parts_of(
        self, at: int, faces: tuple[int, ...]
    ) -> tuple[float, list[tuple[range, tuple[int, ...]]] | None]:
        """The places and faces between a row's known people, and the cost of their numbers differing.

        There are no parts if it is likelier that the known people contradict the caption.
        """
        places = self.places[at]
        known = [place for place in places if place in self.anchors]
        whole = self._count_cost(at, places, len(faces))
        shown = [face for face in faces if face in self._known]
        if shown != [self.anchors[place] for place in known]:
            return whole + _CONTRADICTED, None
        ends = [
            (places.start - 1, -1),
            *((p, faces.index(self.anchors[p])) for p in known),
            (places.stop, len(faces)),
        ]
        parts = [(range(p + 1, q), faces[f + 1 : g]) for (p, f), (q, g) in pairwise(ends)]
        cost = sum(self._count_cost(at, part, len(some)) for part, some in parts)
        return (cost, parts) if cost <= whole + _CONTRADICTED else (whole + _CONTRADICTED, None)

    def _is_uncounted(self, at: int, places: range) -> bool:
        return any(self.rows[at].entries[place - self.places[at].start].is_uncounted for place in places)

    def _count_cost(self, at: int, places: range, faces: int) -> float:
        spare = faces - len(places)
        return -spare * _MISSED if spare <= 0 else spare * _UNLISTED * (not self._is_uncounted(at, places))
