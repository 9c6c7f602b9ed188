"""The known people whose whole name is in a photo's caption or title."""

from collections import defaultdict

import numpy as np
from sqlalchemy import Connection, exists, false, or_, select, union

from facefolio.arrays import Ints
from facefolio.gallery.db.rows import is_among
from facefolio.gallery.db.tables import aliases, appearances, people, photo_fields
from facefolio.gallery.records.people import IN_USE

_FEW_NAMES = 20  # Up to so many, it is quicker to let the database find them.
_CAPTIONS = select(*photo_fields.c["photo_id", "words"]).where(
    photo_fields.c.field.in_(("caption", "title")),
    ~exists().where(appearances.c.photo_id == photo_fields.c.photo_id),  # Those say it more exactly.
)


def named_in_captions(connection: Connection, only: Ints | None = None) -> tuple[Ints, Ints]:
    """Photo ids, each with a person's id: of anyone, or `only` of these people."""
    if not connection.scalar(select(_CAPTIONS.exists())):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    wanted = [IN_USE] if only is None else [IN_USE, is_among(people.c.id, ids=only.tolist())]
    own, other = select(people.c.id, people.c.words), select(people.c.id, aliases.c.words).join(aliases)
    called: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for person_id, name in connection.execute(union(own.where(*wanted), other.where(*wanted))):
        if len(words := name.split()) > 1:
            called[tuple(words)].append(person_id)
    captions, starts, longest = _CAPTIONS, {name[0] for name in called}, max(map(len, called), default=0)
    if len(called) <= _FEW_NAMES:
        holds = (photo_fields.c.words.contains(" ".join(name), autoescape=True) for name in called)
        captions = captions.where(or_(false(), *holds))
    found = []
    for photo_id, text in connection.execute(captions):
        words = (*text.split(), "")
        for at in (at for at, word in enumerate(words) if word in starts):
            for end in range(at + 2, min(at + longest + 1, len(words))):
                if words[at:end] in called and words[end] != "s":  # Not in "Ann Lee's mother".
                    found += [(photo_id, person_id) for person_id in called[words[at:end]]]
    photo_ids, person_ids = np.array(found, np.int64).reshape(-1, 2).T
    return photo_ids, person_ids
