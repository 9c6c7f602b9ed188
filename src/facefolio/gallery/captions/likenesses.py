"""Whom the unnamed faces of a captioned photo resemble, and whether a name may rest on that."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from facefolio.gallery.records.text import SURE, sureness

if TYPE_CHECKING:
    from facefolio.gallery.gallery import Gallery


class Likeness(NamedTuple):
    person_id: int
    is_sure: bool  # Otherwise it can only hold a name back.


def likenesses(gallery: Gallery, face_ids: list[int]) -> dict[int, Likeness]:
    """By a `strong` candidate or a copy's name.

    A sister can be `strong` too, so for someone who has relatives `suggest` must agree.
    """
    found, in_families = {}, []
    for face in face_ids:
        (result,) = gallery.search(face_id=face, where=["person!="], top=1)
        copies = [one for one in result.same_picture if one.person_id and not one.provisional]
        for one in copies[-1:] or result.candidates[: result.verdict == "strong"]:
            if one.person_id and not one.provisional:
                found[face] = Likeness(one.person_id, sureness(one.certainty) == SURE)
                in_families += [face] * (not copies and bool(gallery.person(one.person_id).relatives))
    for each in gallery.suggest(faces=in_families) if in_families else ():
        if not any(one.sure and one.person_id == found[each.id].person_id for one in each.suggestions):
            found[each.id] = found[each.id]._replace(is_sure=False)
    return found
