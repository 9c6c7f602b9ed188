"""Verdicts and chances in plain words, the same in the terminal, the page and the reports."""

from facefolio.scoring.verdicts import STRONG, Verdict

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
SAME_PICTURE = "These are copies of one picture, which says nothing new about who is in it."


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
    return f"1 in {float(f'{1 / chance:.1g}'):,.0f}"


def of_chance(chance: float) -> str:
    """One candidate's standing, as a short sentence."""
    standing = "Strong" if chance <= STRONG else "Weak"
    return f"{standing}. Chance that a stranger scores this high: {odds(chance)}."
