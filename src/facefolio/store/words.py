"""Text in the form in which it is searched: the same on every database, whatever its case and accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_GAPS = re.compile(r"[\W_]")


def words_of(text: str) -> str:
    """'Zoë O'Hara' becomes ' zoe o hara ', so that LIKE '% zoe %' finds a whole word."""
    bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())
    return f" {' '.join(_GAPS.sub(_gap, bare).split())} "


def _gap(sign: re.Match[str]) -> str:
    """Vowel marks, and symbols such as +, belong to their word."""
    return sign[0] if unicodedata.category(sign[0])[0] in "MS" else " "
