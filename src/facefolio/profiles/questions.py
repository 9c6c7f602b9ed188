"""Hypothesis refinement: ask next whatever is expected to leave the fewest faces."""

from collections.abc import Iterable

from facefolio.profiles.attributes import Attribute

_WORTH_ASKING = 0.99  # A question must be expected to rule out some faces.


def expected_share(attribute: Attribute) -> float:
    """The share of the faces left after the answer, on average.

    Having no answer counts as leaving them all, and so does an answer that loses the face sought.
    """
    return 1 - sum(value.chance * (1 - float(value.kept.mean())) for value in attribute.values)


def best_question(attributes: Iterable[Attribute]) -> Attribute | None:
    best = min(attributes, key=expected_share, default=None)
    return best if best and expected_share(best) < _WORTH_ASKING else None
