"""Verdicts and chances in plain words, the same in the terminal, the page and the reports."""

import math
from collections.abc import Sequence

from facefolio.scoring.chance import STRONG
from facefolio.scoring.verdicts import Verdict

CAUTION = "Relatives and children can score this high. A score is a lead to follow up, never proof."
EXTRAPOLATED = "The chances are extrapolated: this search lies beyond what the calibration measured."

_OF_SEARCH: dict[Verdict, str] = {
    "strong": "Strong candidate: an unrelated stranger would rarely score as high as the first one.",
    "ambiguous": "Ambiguous: several named people score higher than strangers do, as relatives can.",
    "weak": "No strong candidate: a stranger could score as high as any of these.",
    "no_face": "No face was found in the picture. Entering its seven points makes it searchable.",
}
_OF_PAIR: dict[Verdict, str] = {
    "strong": "Strong resemblance: two unrelated people would rarely score this high.",
    "weak": "No strong resemblance: two strangers could score this high. That does not rule out one person.",
    "no_face": "Nothing to compare: no face was found in one picture, or in both.",
}
ONLY_FORBIDDEN = "No strong candidate: the dates forbid whoever scores higher than strangers do."
SAME_PICTURE = "These are copies of one picture, which says nothing new about who is in it."
DRAWING = "Weak. This is a drawing, or as toneless as the query, so its score shows nothing about who it is."
TWO_DRAWINGS = (
    "Both are drawings or toneless. They score by their style, which shows nothing of who they are."
)


def of_scope(searched: int, gallery_size: int, where: Sequence[str], text: str | None, ruled_out: int) -> str:
    """What was searched, for every result and report."""
    filters = [*where, *([f'the words "{text}"'] if text else [])]
    faces = f"{searched:,}" if searched == gallery_size else f"{searched:,} of {gallery_size:,}"
    limits = f"Filters: {'; '.join(filters)}." if filters else "No filters."
    limits += f" Left out, as decided earlier: {ruled_out}." * bool(ruled_out)
    return f"Searched {faces} face{'s' * (gallery_size != 1)}. {limits}"


def of_search(verdict: Verdict) -> str:
    return _OF_SEARCH[verdict]


def of_pair(verdict: Verdict) -> str:
    return _OF_PAIR[verdict]


def caution(verdict: Verdict) -> str | None:
    """What must be shown beside this verdict."""
    return CAUTION if verdict in ("strong", "ambiguous") else None


def odds(chance: float) -> str:
    """A chance as "1 in 300". It keeps one figure, since the estimate has no more."""
    if chance < 1e-4:
        return "under 1 in 10,000"
    if chance > 0.5:
        return "more often than not"
    # Rounded toward the larger chance, so that a weak candidate never reads as 1 in 100.
    place = 10 ** math.floor(math.log10(1 / chance))
    return f"1 in {int(1 / chance // place * place):,}"


def of_strangers(chance: float) -> str:
    return f"A stranger would score this high {'' if chance > 0.5 else 'with a chance of '}{odds(chance)}."


def of_doubt(provisional: bool, certainty: str | None) -> str:
    """What follows a name that is provisional or in doubt. "Certain" would read as a verdict on a match."""
    certainty = None if certainty and certainty.lower() == "certain" else certainty
    remarks = ", ".join(filter(None, ("provisional" * provisional, certainty)))
    return f" ({remarks})" if remarks else ""


def of_more(count: int) -> str:
    return f"and {count:,} more photo{'s' * (count > 1)}" if count else ""


def of_chance(chance: float, drawing: bool = False, forbidden: str | None = None) -> str:
    """One candidate's standing. `forbidden` says why the dates do not allow them."""
    if drawing:
        return DRAWING
    if forbidden:
        return f"Weak. {forbidden} {of_strangers(chance)}"
    return f"{'Strong' if chance <= STRONG else 'Weak'}. {of_strangers(chance)}"
