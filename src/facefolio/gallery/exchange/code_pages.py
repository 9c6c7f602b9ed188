"""The encoding of a sheet or a tree that does not state it."""

import codecs
import logging
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from facefolio.errors import BadInput

log = logging.getLogger("facefolio")

WINDOWS = "cp1252", "cp1250", "cp1251", "cp1254", "cp932", "gb18030"
_ENCODINGS = "utf-8", "utf-16", *WINDOWS, "mac-roman", "cp850"
# How close to the best guess a common code page must come to cast doubt on it. Most files are Windows-1252.
_CLOSE = {"cp1252": 0.6, "cp1250": 0.9, "cp1251": 0.9, "cp1254": 0.9, "cp850": 0.9}
_GUESSWORK = 0.01  # A confidence below this speaks for no code page.
_LIKELIER = 2  # So does any other code page that is this many times as likely, and more than a guess.
_WORDS = re.compile(rb"[A-Za-z \x80-\xff]+")


def encoding_of(path: Path, advice: str, among: Sequence[str] = _ENCODINGS) -> str:
    """The library's choice. If it finds other readings about as likely, the user must choose."""
    import chardet

    data = path.read_bytes()
    # File names and numbers would drown the few accented names, so it is shown only those.
    phrases = list(dict.fromkeys(found[0] for found in _WORDS.finditer(data) if not found[0].isascii()))
    sample = data if data[:2] in (codecs.BOM_LE, codecs.BOM_BE) else b"\n".join(phrases)
    guesses = partial(chardet.detect_all, sample, ignore_threshold=True, compat_names=False)
    best, *others = guesses(include_encodings=among)
    if not (encoding := best["encoding"]):
        raise BadInput(f"{path.name} is neither a workbook nor text in a usual encoding. {advice}.")
    if encoding.startswith("utf") or not phrases:
        return encoding
    rivals = [
        name
        for other in others
        if (name := other["encoding"] or "") in _CLOSE
        and other["confidence"] >= _CLOSE[name] * best["confidence"]
    ]
    rare = guesses()[0]
    if rare["encoding"] and rare["confidence"] > _LIKELIER * max(best["confidence"], _GUESSWORK):
        rivals.insert(0, rare["encoding"])
    # One or two names say too little: the Irène of Windows-1252 passes for an Irčne.
    if best["confidence"] < _GUESSWORK or (encoding in ("cp1250", "cp1254") and len(phrases) < 3):
        rivals.append("cp1252")
    if readings := _disagreement(phrases, [encoding, *rivals]):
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
