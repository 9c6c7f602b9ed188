"""Tells the user how a sheet or a tree was decoded, or asks where that is not clear."""

import logging
from collections.abc import Sequence
from pathlib import Path

from facefolio.errors import BadInput
from facefolio.pictures.code_pages import ENCODINGS, likely_encodings, telling_phrases

log = logging.getLogger("facefolio")


def encoding_of(path: Path, advice: str, among: Sequence[str] = ENCODINGS) -> str:
    """The library's choice. If it finds other readings about as likely, the user must choose."""
    data = path.read_bytes()
    if not (likely := likely_encodings(data, among)):
        raise BadInput(f"{path.name} is neither a workbook nor text in a usual encoding. {advice}.")
    encoding, phrases = likely[0], telling_phrases(data)
    if encoding.startswith("utf") or not phrases:
        return encoding
    if readings := _disagreement(phrases, likely):
        choices = ", ".join(f"{text!r} with --encoding {name}" for text, name in readings.items())
        raise BadInput(f"The encoding of {path.name} is not clear. One place reads {choices}. {advice}.")
    # A word that reads the same in every code page would prove nothing.
    telling = _disagreement(phrases, [encoding, "cp1252", "cp1250"]) or [phrases[0].decode(encoding)]
    log.warning(
        f"{path.name} is read as {encoding}, which gives {next(iter(telling)).strip()[:60]!r}. "
        "If that is wrong, undo this and import it with --encoding."
    )
    return encoding


def _disagreement(phrases: list[bytes], encodings: list[str]) -> dict[str, str]:
    """The readings of the first phrase that has several, each with an encoding that gives it."""
    for phrase in phrases:
        readings: dict[str, str] = {}
        for encoding in encodings:
            readings.setdefault(phrase.decode(encoding, "replace").strip()[:200], encoding)
        if len(readings) > 1:
            return readings
    return {}
