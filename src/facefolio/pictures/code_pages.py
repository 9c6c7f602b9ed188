"""The encoding of text that does not state it, in a tag, a sheet or a tree."""

import codecs
import re
from collections.abc import Sequence

WINDOWS = (*(f"cp{number}" for number in (*range(1250, 1258), 874, 932, 949, 950)), "gb18030")
ENCODINGS = "utf-8", "utf-16", *WINDOWS, "mac-roman", "cp850", "koi8-r", "iso8859-2"
# The share of the best guess's confidence at which another casts doubt on it. Most text is Windows-1252.
_CLOSE = dict.fromkeys(WINDOWS, 0.9) | {"cp1252": 0.25}
_WORDS = re.compile(rb"[A-Za-z \x80-\xff]+")
# The signs of Windows-1252 beside a number, as in 3½ × 5 or £2. The library would take them for words.
_SIGNS = re.compile(
    (r"(?<=\d)[¢°¼½¾×]+(?![\x80-\xff])|(?<=\d )[¼½¾](?= )|(?<![A-Za-z\x80-\xff])[£§©±×](?= ?\d)").encode(
        "cp1252"
    )
)


def telling_phrases(data: bytes) -> list[bytes]:
    """Those with a letter beyond ASCII. File names and numbers would drown the few accented names."""
    return list(dict.fromkeys(found[0] for found in _WORDS.finditer(data) if not found[0].isascii()))


def likely_encodings(data: bytes, among: Sequence[str] = ENCODINGS) -> list[str]:
    """The library's choice, then those that it finds about as likely. Empty if it is no text."""
    import chardet

    sample, signs = data, b""
    if data[:2] not in (codecs.BOM_LE, codecs.BOM_BE):
        sample, signs = b"\n".join(telling_phrases(_SIGNS.sub(b"\n", data))), b" ".join(_SIGNS.findall(data))
    if signs and not sample:
        return ["cp1252"]
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=among
    )
    close = (g for g in others if g["confidence"] >= _CLOSE.get(g["encoding"] or "", 2) * best["confidence"])
    likely = [guess["encoding"] for guess in (best, *close) if guess["encoding"]]
    return [name for name in likely if signs.decode(name, "replace") == signs.decode("cp1252")] or likely


def tag_text(value: bytes) -> str:
    """UTF-8 where it is valid, as the Metadata Working Group says, and in doubt Windows-1252."""
    try:
        return value.decode().strip("\0 ")
    except UnicodeDecodeError:
        likely = likely_encodings(value) or ["cp1252"]
        return value.decode("cp1252" if "cp1252" in likely else likely[0], "replace").strip("\0 ")
