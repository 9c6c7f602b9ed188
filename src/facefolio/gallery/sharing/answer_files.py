"""Taking in answers: from the file that a page of questions saves, or one by one from paper."""

import email
import html
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from facefolio.errors import BadInput, NotFound, WrongCall
from facefolio.gallery.db.database import Database, identity
from facefolio.gallery.exchange.outcomes import Imported
from facefolio.gallery.exchange.sheet_import import importing
from facefolio.gallery.records.journal import Row, Step
from facefolio.gallery.records.proposals import Proposal, answer_row, proposal_records, propose
from facefolio.gallery.sharing.face_codes import checked_code, face_of_code

FORMAT = 1
LARGEST = 8 * 2**20
_MAIL = 20_000  # Bytes of a mail that may come before the answers in it.
_START = re.compile(r'\{\s*"facefolio_answers"')
_MIME = re.compile(rb"^MIME-Version:", re.IGNORECASE | re.MULTILINE)
_QUESTIONS = 'name="facefolio" content="questions"'


class _Answer(NamedTuple):
    code: str
    shown_with: list[str]  # The codes of the question's further faces.
    said: Row | None


def is_answers(path: Path) -> bool:
    """Also if it is damaged, lies within a mail, or is the page of questions sent back in its place."""
    with path.open("rb") as stream:
        start = _decoded(content := stream.read(_MAIL), errors="replace")
    is_marked = _MIME.search(content) or _START.search(start) or _QUESTIONS in start
    return path.suffix.lower() == ".json" or bool(is_marked)


def import_answers(database: Database, path: Path, dry_run: bool, by: str | None) -> list[Imported]:
    gallery, answers = _read(path, by)
    with importing(database, dry_run, by, may_start=False) as step:
        if gallery != identity(step.connection):
            raise BadInput(f"{path.name} answers the questions of another gallery. Nothing was imported.")
        return [
            _take(step, number, code, shown_with, said)
            for number, (code, shown_with, said) in enumerate(answers, 1)
            if said
        ]


def enter_answer(
    step: Step, code: str, name: str | None, certainty: str | None, remark: str | None
) -> Proposal:
    """The codes of the question's further faces may follow its own, after commas."""
    face_id, *shown_with = (face_of_code(step.connection, each) for each in code.split(","))
    if (answer := answer_row(name, certainty, remark, step.by)) is None:
        raise WrongCall("An answer needs a name or a remark.")
    proposal_id, _ = propose(step, face_id, answer, shown_with)
    return proposal_records(step.connection, [proposal_id])[0]


def _take(step: Step, number: int, code: str, shown_with: list[str], answer: Row) -> Imported:
    further = []
    for other in shown_with:
        with suppress(NotFound):
            further.append(face_of_code(step.connection, other))
    try:
        _, is_new = propose(step, face_of_code(step.connection, code), answer, further)
    except NotFound:
        return Imported(number, code, "unmatched", "its face is no longer in the gallery")
    reason = "a remark without a name" if is_new and not answer["name"] else None
    return Imported(number, code, "proposed" if is_new else "unchanged", reason, person=answer["name"])


def _read(path: Path, by: str | None) -> tuple[str, list[_Answer]]:
    """The gallery's identity, and the answers. `by` answered, unless the file says who."""
    with path.open("rb") as stream:
        content = stream.read(LARGEST + 1)
    if _QUESTIONS.encode() in content[:_MAIL]:
        raise BadInput(
            f"{path.name} holds the questions. Ask for the file that its button Save answers makes."
        )
    if len(content) > LARGEST:
        raise BadInput(f"{path.name} is too large for a file of answers, which has at most 8 MiB.")
    try:
        text = _decoded(_out_of_mail(content) if _MIME.search(content[:_MAIL]) else content)
        decoder = json.JSONDecoder(strict=False)  # Mail programs break long lines.
        saved, _ = decoder.raw_decode(text, start.start() if (start := _START.search(text)) else 0)
        if saved["facefolio_answers"] > FORMAT:
            raise BadInput(f"{path.name} is from a newer facefolio. Upgrade facefolio to import it.")
        return saved["gallery"], [_answer(one, _text(saved, "by") or by) for one in saved["answers"]]
    except WrongCall as error:
        raise BadInput(f"{path.name} is damaged, and nothing was imported. {error}") from error
    except (LookupError, TypeError, RecursionError, ValueError) as error:
        raise BadInput(f"{path.name} is damaged, or is no file of answers. Nothing was imported.") from error


def _answer(saved: dict[str, Any], by: str | None) -> _Answer:
    checked_code(saved["code"])
    name, certainty, remark = (_text(saved, key) for key in ("name", "certainty", "remark"))
    shown_with = list(map(checked_code, saved.get("shown_with", ())))
    return _Answer(saved["code"], shown_with, answer_row(name, certainty, remark, by))


def _out_of_mail(content: bytes) -> bytes:
    """A saved mail's text and attachments, in UTF-8 and without the encoding that they were sent in."""
    parts = []
    for part in email.message_from_bytes(content).walk():
        if isinstance(body := part.get_payload(decode=True), bytes):
            text = body.decode(part.get_content_charset("utf-8"), "replace")
            is_html = part.get_content_subtype() == "html"
            parts.append(html.unescape(re.sub("<[^<>]*>", "", text)) if is_html else text)
    return "\n".join(parts).encode()


def _decoded(content: bytes, errors: str = "strict") -> str:
    """Mail programs quote with > and indent with no-break spaces. JSON takes neither."""
    text = content.decode(json.detect_encoding(content), errors).replace("\u00a0", " ")
    return re.sub(r"(?m)^>[> ]*", "", text)


def _text(record: dict[str, Any], key: str) -> str | None:
    if not isinstance(value := record.get(key), str | None):
        raise TypeError(key)
    return value
