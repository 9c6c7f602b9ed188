"""Finding the photos whose caption is still to be laid on their faces."""

from contextlib import suppress

from sqlalchemy import Connection, Text, cast, exists, func, literal, or_, select, union_all

from facefolio.errors import WrongCall
from facefolio.gallery.captions import SOURCE
from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.db.rows import checked_number
from facefolio.gallery.db.tables import appearances, faces, names, page_fields, photo_fields
from facefolio.gallery.names.name_words import word_set
from facefolio.gallery.records.fields import FOR_PAGE

# Reading a caption is slow, so the database first keeps those that have a word of order.
_WORDS_OF_ORDER = word_set(
    """left right l r lt rt lr rl l2r r2l lhs rhs centre center middle rank line tier br fr back rear
    front top bottom upper lower behind foreground standing seated sitting kneeling crouching squatting lying
    reclining floor ground grass rug mat carpet bench benches chair chairs legged first second 1st 2nd"""
)


def captioned_photos(connection: Connection, limit: int | None, after: int | None) -> list[int]:
    """The photos, by id, whose caption gives an order and more names than they have on their faces."""
    captions = union_all(
        *(
            select(table.c.photo_id, table.c.value, table.c.get("page", literal(0)).label("page")).where(
                table.c.field == "caption",
                or_(
                    *(table.c.words.like(f"% {word} %") for word in sorted(_WORDS_OF_ORDER)),
                    table.c.words.like("%row%"),  # "Backrow" and "Row1"
                    *(table.c.value.contains(arrow) for arrow in "→>"),
                ),
            )
            for table in (photo_fields, page_fields)
        )
    ).subquery()
    its_faces = (
        select(faces.c.id)
        .outerjoin(names)
        .where(
            faces.c.photo_id == captions.c.photo_id,
            ~faces.c.gone,
            or_(captions.c.page == 0, captions.c.page == faces.c.page),
        )
    )
    named = its_faces.with_only_columns(func.count()).where(names.c.confirmed).scalar_subquery()
    was_laid = exists().where(
        appearances.c.photo_id == captions.c.photo_id,
        or_(
            captions.c.page == 0,
            (appearances.c.source + ";").contains(SOURCE + FOR_PAGE + cast(captions.c.page, Text) + ";"),
        ),
        appearances.c.source.contains(SOURCE),
    )
    waiting = (
        select(captions.c.photo_id, captions.c.value, named)
        .where(its_faces.where(names.c.confirmed.is_not(True)).exists(), ~was_laid)
        .order_by(captions.c.photo_id)
    )
    found: dict[int, None] = {}
    with connection.execute(waiting.where(captions.c.photo_id > checked_number(after or 0))) as rows:
        for photo_id, text, count in rows:
            if limit is not None and len(found) >= checked_number(limit):
                break
            with suppress(WrongCall):
                caption = parse_caption(text)
                if (
                    caption.gives_order
                    and not caption.problem
                    and sum(bool(e.name) for e in caption.entries) > count
                ):
                    found[photo_id] = None
    return list(found)
