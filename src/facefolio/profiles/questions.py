"""Hypothesis refinement: ask next whatever is expected to leave the fewest faces."""

from collections.abc import Iterable

from facefolio.profiles.attributes import Attribute

_WORTH_ASKING = 0.99  # A question must be expected to rule out some faces.


def expected_share(attribute: Attribute) -> float:
    """The share of the faces that is left after the answer, on average. No answer leaves them all."""
    return 1 - sum(value.chance * (1 - float(value.kept.mean())) for value in attribute.values)


def best_question(attributes: Iterable[Attribute]) -> Attribute | None:
    best = min(attributes, key=expected_share, default=None)
    return best if best and expected_share(best) < _WORTH_ASKING else None
