"""The face of each place in a caption, or a sentence on why it has none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from facefolio.faces.face import Box
from facefolio.faces.reading_order import Layout
from facefolio.gallery.captions.parsing import Caption, Row
from facefolio.gallery.captions.placing import Doubt, align

CONTRADICTION = (
    "The known people do not stand where the caption has them. Is the print mirrored, or are names swapped?"
)
TOO_FEW = "Add ? for each face that is not listed"
_TOGETHER = "The caption names these together. To give each a place, part them with a comma."
_NO_ORDER = 'The caption does not say who stands where, as "left to right:" would.'
_ASSUMED = "The caption gives no direction, so this order is assumed."


@dataclass
class Assignment:
    caption: Caption
    boxes: Mapping[int, Box]  # By face id.
    rolls: list[float]
    has_lost_faces: bool

    def faces(self, anchors: Mapping[int, int], hints: Mapping[int, int]) -> list[int | str]:
        """For each place in a row. `anchors` and `hints` have some faces, but a hint can only contradict."""
        found = self._faces(anchors)
        for place, other in enumerate(self._faces(hints) if hints != anchors else ()):
            if isinstance(found[place], int) and other != found[place]:
                found[place] = other if isinstance(other, str) else CONTRADICTION
        return found

    def places(self) -> list[str]:
        """Each in words."""
        caption = self.caption
        is_assumed = caption.is_bare and not caption.gives_sides and len(caption.entries) > 1
        places = (_place_in(row, at) for row in caption.rows for at in range(len(row.entries)))
        return [place + f" {_ASSUMED}" * is_assumed for place in places]

    def unlisted(self, found: list[int | str]) -> Iterator[int]:
        """The faces that are left beside the named ones, when each place in the rows has its own."""
        if len(found) > 1 and self.caption.gives_order and all(isinstance(face, int) for face in found):
            ids = [*self.boxes]
            for row in self._rows:
                left = [ids[at] for at in row if ids[at] not in found]
                yield from (face for face in left if face > 0 and len(left) < len(row))

    @cached_property
    def _layout(self) -> Layout:
        return Layout.of([*self.boxes.values()], self.rolls)

    @cached_property
    def _rows(self) -> list[tuple[int, ...]]:
        return self._layout.rows()

    def _leaves_a_like_row(self, aligned: list[int | Doubt]) -> bool:
        """Whether a row of faces gets no name, though one of the caption's rows has about as many."""
        counts = [len(row.entries) for row in self.caption.rows if row.label and not row.entries[0].nth]
        left = [row for row in self._rows if set(row).isdisjoint(aligned)]
        is_partial = len(self._rows) > len(self.caption.rows)
        return is_partial and any(abs(len(row) - count) <= 1 for row in left for count in counts)

    def _faces(self, anchors: Mapping[int, int]) -> list[int | str]:
        caption, entries, ids = self.caption, self.caption.entries, list(self.boxes)
        if not (ids and entries) or caption.problem:
            return [caption.problem or "No face was found in the photo."] * len(entries)
        unordered = defaultdict(list)
        for place, entry in enumerate(entries):
            if entry.unordered is not None:
                unordered[entry.unordered].append(place)
        found: list[int | str]
        is_alone = len(entries) == 1 and not (caption.rows[0].label or entries[0].nth)
        if not caption.gives_order or is_alone:
            is_whole = len(ids) == len(entries) and not self.has_lost_faces
            if not is_whole or any(entry.is_uncounted for entry in entries):
                return [anchors.get(place, _NO_ORDER) for place in range(len(entries))]
            found = [*ids]
        else:
            placed = {
                p: ids.index(f)
                for p, f in anchors.items()
                if p < len(entries) and entries[p].unordered is None and not entries[p].held
            }
            aligned = align(self._layout, caption, placed)
            if caption.has_more_people and self._leaves_a_like_row(aligned):
                aligned = [placed.get(place, Doubt("further")) for place in range(len(entries))]
            small = [face for at, face in enumerate(ids) if at not in self._layout.in_group]
            labels = [row.label for row in caption.rows for _ in row.entries]
            found = [
                _why(one, label, ids, small) if isinstance(one, Doubt) else ids[one]
                for one, label in zip(aligned, labels, strict=True)
            ]
        for places in unordered.values():
            theirs = [found[place] for place in places]
            if all(isinstance(face, int) for face in theirs):
                known = {place: anchors[place] for place in places if anchors.get(place) in theirs}
                spare = [face for face in theirs if face not in known.values()]
                why = _TOGETHER if caption.gives_order else _NO_ORDER
                for place in places:
                    found[place] = known.get(place) or (spare[0] if len(spare) == 1 else why)
            else:
                for place in places:
                    found[place] = next(each for each in theirs if isinstance(each, str))
        return [
            anchors.get(place, entry.held) if entry.held else face
            for place, (entry, face) in enumerate(zip(entries, found, strict=True))
        ]


def _place_in(row: Row, at: int) -> str:
    """Counted from the side that the caption begins at."""
    count, nth = len(row.entries), row.entries[at].nth
    number = str(abs(nth)) if nth else f"{count - at if row.is_leftwards else at + 1} of {count}"
    side = "right" if (nth < 0 if nth else row.is_leftwards) else "left"
    return f"{row.label.capitalize() or 'In the row'}: {number} from the {side}."


def _why(doubt: Doubt, label: str, ids: list[int], small: list[int]) -> str:
    row = label.capitalize() or "The row"
    match doubt.kind:
        case "count":
            part = " beside the known people" * doubt.is_part
            if doubt.places == doubt.faces:
                return f"{row} has words that could be any number of people. Write a name or ? for each face."
            cure = "Mark the missed face" if doubt.faces < doubt.places else TOO_FEW
            if small and doubt.faces < doubt.places:
                cure += f" or, if it is one as small as face {small[0]}, name that first"
            return f"{row} has {doubt.faces} face(s){part}, and the caption has {doubt.places}. {cure}."
        case "hole":
            left, right = (ids[face] for face in doubt.beside)
            return (
                f"{row} has room for one more between faces {left} and {right}. "
                "Mark a missed face there or, if there is none, name those two."
            )
        case "contradiction":
            return CONTRADICTION
        case "further":
            return (
                'The caption has further people, who may be in this row. Label theirs, as with "front row:".'
            )
        case "reversible":
            return 'The caption does not say which row is in front, as "front row:" would.'
        case "rows":
            return f"The faces are in {doubt.faces} rows, and the caption does not say who is in which."
    return "More than one face could be meant, since the rows are not clear here. Name the face yourself."
