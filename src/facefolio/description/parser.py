"""From the text of a description to its phrases: each a subject, and the terms said of it."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches

from facefolio.description import vocabulary as words
from facefolio.errors import WrongCall
from facefolio.matchers.geometry import MEASUREMENTS

LONGEST = 1000  # Characters.
EXAMPLE = "long face, wide-set eyes, thin lips"

SUBJECTS = {*words.MEANINGS, *words.OTHER_NAMES, *MEASUREMENTS}
KNOWN = {
    *SUBJECTS,
    *(word for entries in words.MEANINGS.values() for word in entries),
    *(*words.DIRECTIONS, *words.DEGREES, *words.NEGATIONS, *words.BREAKS, *words.FILLERS),
    *(*words.OVER, *words.UNDER, *words.THROUGH, *words.PERCENTILE, *words.UNITS),
}
_NUMBER = re.compile(r"-?(?:[0-9]*\.)?[0-9]+")
_TOKEN = re.compile(rf"\.\.|{_NUMBER.pattern}|[^\W0-9]+(?:'t)?|[<>]=?|[%,]")
_SPELLINGS = [
    (r"[‐‑‒–—−]", "-"),
    (r"’", "'"),
    (r"_", " "),
    (r"(?<=[0-9]),(?=[0-9])", "."),  # A decimal comma.
    (r"(?<=[0-9])(?:st|nd|rd|th)\b", ""),
    (r"(?<=[0-9%m])\s*(?:-|\band\b)\s*(?=-?\.?[0-9])", " to "),
    (r"[;\n&]|(?<!\.)\.(?![.0-9])", ","),
]


@dataclass
class Clause:
    subject: str
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def is_number(term: str) -> bool:
    return _NUMBER.fullmatch(term) is not None


def parse(text: str) -> list[Clause]:
    """Terms go with the subject that follows ("long, thin face"), unless it came first ("face is long")."""
    clauses: list[Clause] = []
    waiting: list[str] = []
    for run in _runs(_terms(text)):
        following = run[0] in SUBJECTS and not waiting
        if not SUBJECTS.intersection(run):
            follows_last = clauses and not clauses[-1].before and not waiting
            (clauses[-1].after if follows_last else waiting).extend(run)
            continue
        for term in run:
            if term in SUBJECTS:
                clauses.append(Clause(term, waiting))
                waiting = []
            else:
                (clauses[-1].after if following else waiting).append(term)
        clauses[-1].after += waiting
        waiting = []
    if not clauses:
        raise WrongCall(f"The description names no part of the face. Try one like {EXAMPLE!r}.")
    clauses[-1].after += waiting
    return clauses


def _terms(text: str) -> list[str]:
    """Known words and numbers, taking the longest term at each place."""
    if len(text) > LONGEST:
        raise WrongCall(f"A description has at most {LONGEST:,} characters, and this one has {len(text):,}.")
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    tokens, terms, unknown = _TOKEN.findall(text), [], []
    while tokens:
        length = next((n for n in (3, 2) if " ".join(tokens[:n]) in KNOWN), 1)
        term, tokens = " ".join(tokens[:length]), tokens[length:]
        if term not in KNOWN and not is_number(term):
            unknown.append(term)
        elif term not in words.FILLERS:
            terms.append(term)
    if unknown:
        complaints = " ".join(map(_complaint, list(dict.fromkeys(unknown))[:5]))
        raise WrongCall(
            f"{complaints} A description tells the shape of the {', '.join(words.MEANINGS)}. "
            "Search the records for anything else."
        )
    return terms


def _complaint(word: str) -> str:
    known = sorted(term for term in KNOWN - words.FILLERS - words.BREAKS if term[0].isalpha())
    nearest = get_close_matches(word, known, cutoff=0.7) or get_close_matches(word, known, cutoff=0)
    return f"The word {word!r} is not known (nearest: {', '.join(nearest)})."


def _runs(terms: list[str]) -> list[list[str]]:
    """The stretches between commas, "and" and their like."""
    runs: list[list[str]] = [[]]
    for term in terms:
        if term in words.BREAKS:
            runs.append([])
        else:
            runs[-1].append(term)
    return [run for run in runs if run]
