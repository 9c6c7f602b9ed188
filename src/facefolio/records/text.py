"""Names, field names and numbers as people type them."""

import re
import unicodedata

from facefolio.errors import WrongCall
from facefolio.store.words import words_of

LONGEST_NAME = 200
LONGEST_VALUE = 32_000  # What a spreadsheet's cell can hold.

# Databases and XML refuse control codes and the stand-ins for undecodable bytes.
_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u200b\ufeff]")
_NOBODY = re.compile(
    r" ((unknown|unidentified|unnamed)( (person|people|sitter|man|men|woman|women|male|female|child|boy|girl))?"
    r"|unk|not known|name unknown|anonymous|n a|n n|none|null|nan|) "
)
_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d+|,\d{1,2}|,\d{4,})?|[+-]?\.\d+", re.ASCII)


def clean_value(text: str) -> str:
    """As typed, but for the space round it and what cannot be stored."""
    if len(text) > LONGEST_VALUE:
        raise WrongCall(f"A value may have {LONGEST_VALUE:,} characters; {text[:30]!r}... has {len(text):,}.")
    lines = "\n".join(_INVISIBLE.sub("", text).splitlines())
    return unicodedata.normalize("NFC", _UNSTORABLE.sub("\ufffd", lines)).strip()


def clean_name(text: str) -> str:
    name = " ".join(clean_value(text).split())
    if len(name) > LONGEST_NAME:
        raise WrongCall(f"A name may have {LONGEST_NAME} characters; {name[:30]!r}... has {len(name)}.")
    return name


def listed(text: str) -> list[str]:
    """The names in one text. A comma parts nothing, since 'Lee, Ann' is one person."""
    return [clean_name(name) for name in re.split(r"[;|\n]", text) if name.strip()]


def field_name(text: str) -> str:
    return clean_name(text).lower()


def is_name(text: str) -> bool:
    """'Unknown' and '?' say that nobody knows the name."""
    return len(text) <= LONGEST_NAME and not _NOBODY.fullmatch(words_of(text))


def same_name(a: str, b: str) -> bool:
    """Case does not tell two people apart; an accent does."""
    return clean_name(a).casefold() == clean_name(b).casefold()


def as_number(text: str) -> float | None:
    """A plain number, also with a decimal comma. '1,234' could mean two things, so it is only text."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_id(text: str) -> int | None:
    """'7' or '#7'."""
    return int(found[1]) if (found := re.fullmatch(r"#?([0-9]{1,9})", text.strip())) else None
