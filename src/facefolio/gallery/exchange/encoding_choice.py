"""Tells the user how a sheet or a tree was decoded, or asks where that is not clear."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from facefolio.errors import BadInput
from facefolio.gallery.names.lexicon import is_given_name, is_surname
from facefolio.pictures.code_pages import ENCODINGS, likely_encodings, telling_phrases

log = logging.getLogger("facefolio")

_USUAL = "cp1252", "cp1250", "mac-roman"  # A few names are too little for the library to tell these apart.
_SAMPLE = 200  # Phrases.
_OTHER_ALPHABET = "[\u0370-\u06ff\u0e00-\u0e7f]"  # Greek to Arabic, and Thai.
_MIXED = re.compile(f"[A-Za-z]{_OTHER_ALPHABET}|{_OTHER_ALPHABET}[A-Za-z]")


def encoding_of(path: Path, advice: str, among: Sequence[str] = ENCODINGS) -> str:
    """The library's choice. If it finds other readings about as likely, the user must choose."""
    data = path.read_bytes()
    if not (likely := likely_encodings(data, among)):
        raise BadInput(f"{path.name} is neither a workbook nor text in a usual encoding. {advice}.")
    encoding, phrases = likely[0], telling_phrases(data)
    if encoding.startswith("utf") or not phrases:
        return encoding
    likely = _by_names(phrases[:_SAMPLE], likely, [name for name in _USUAL if name in among])
    encoding = likely[0]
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


def _by_names(phrases: list[bytes], likely: list[str], usual: list[str]) -> list[str]:
    """Names settle the library's doubt for Windows-1252, or add a doubt. They never choose against it."""
    texts = {name: b" ".join(phrases).decode(name, "replace") for name in (*likely, *usual)}
    sense = {name: sum(map(_sense, re.findall(r"[^\W\d_]+", text))) for name, text in texts.items()}
    if "cp1252" in likely and all(
        sense[name] < sense["cp1252"] for name, text in texts.items() if text != texts["cp1252"]
    ):
        return ["cp1252"]
    return likely + [name for name in usual if sense[name] > sense[likely[0]]]


def _sense(word: str) -> int:
    """1 for a known name with an accent, and -1 for a garbled word: of two alphabets, or as in "MÚrag"."""
    if word.isascii():
        return 0
    if is_given_name(word.lower()) or is_surname(word.lower()):
        return 1
    has_stray_capital = not word.isupper() and any(c.isupper() and not c.isascii() for c in word[1:])
    return -(has_stray_capital or bool(_MIXED.search(word)))


def _disagreement(phrases: list[bytes], encodings: list[str]) -> dict[str, str]:
    """The readings of the first phrase that has several, each with an encoding that gives it."""
    for phrase in phrases:
        readings: dict[str, str] = {}
        for encoding in encodings:
            readings.setdefault(phrase.decode(encoding, "replace").strip()[:200], encoding)
        if len(readings) > 1:
            return readings
    return {}
