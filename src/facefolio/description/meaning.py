"""Turns a description into claims about measurements, which score the stored faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from statistics import NormalDist

from facefolio.arrays import Floats
from facefolio.description import codes
from facefolio.description import vocabulary as words
from facefolio.description.likelihood import (
    THIRD,
    Claim,
    evidence_table,
    goes_unsaid,
    is_among,
    lies_between,
)
from facefolio.description.parser import Clause, is_number, parse
from facefolio.errors import WrongCall
from facefolio.matchers.geometry import MEASUREMENTS, TRAITS, norms

FIELD = "looks"  # The filter that leaves out the faces that contradict a description.
PREFER = "prefer"  # The one that leaves nobody out, and moves up those who fit.

_IMPLAUSIBLE = 8  # Standard deviations. A number that far out is in some other unit.
_ROUGHEST = 1.0  # Standard deviations on either side of a round number.
# People name what stands out. From this many phrases on, a striking feature that they left out counts a
# little against a face.
_THOROUGH_FROM = 4
_NORMAL = NormalDist()


@dataclass(frozen=True)
class Phrase:
    """How one phrase was understood."""

    text: str
    meaning: str


@dataclass(frozen=True, eq=False)
class Description:
    phrases: tuple[Phrase, ...]
    claims: tuple[Claim, ...]
    conditions: tuple[Claim, ...]  # Those of the claims that a face must not contradict, to pass as a filter.

    def score(self, stored: codes.Codes) -> Floats:
        """For each code, a log-likelihood ratio in nats. At 0 the description says nothing of that face."""
        return codes.total(stored, evidence_table(self.claims))


_Reading = tuple[str, Claim]  # A claim, and the same in words.


def parse_description(text: str) -> Description:
    """Read a description such as "long face, wide-set eyes, nose width about 0.4".

    Raises `WrongCall`, naming the nearest known words, rather than pass over what it cannot read.
    """
    phrases: list[Phrase] = []
    claims: list[Claim] = []
    conditions: list[Claim] = []
    for clause in parse(text):
        for phrase, readings in _read(clause):
            meanings, claimed = zip(*readings, strict=True)
            phrases.append(Phrase(phrase, "; ".join(meanings)))
            claims += claimed
            # A class may have been entered by a person, so it outranks the measurement behind it.
            conditions += [claim for claim in claimed if claim.attribute >= len(MEASUREMENTS)] or claimed
    if len(phrases) >= _THOROUGH_FROM:
        thoroughness = 0.5 if len(phrases) == _THOROUGH_FROM else 0.9
        told = {codes.ATTRIBUTES[claim.attribute] for claim in claims}
        claims += [goes_unsaid(name, thoroughness) for name in MEASUREMENTS if name not in told]
    return Description(tuple(phrases), tuple(claims), tuple(conditions))


def combined(descriptions: Sequence[Description]) -> Description | None:
    """What several descriptions say together. None if there are none."""
    if not descriptions:
        return None
    return Description(
        tuple(phrase for each in descriptions for phrase in each.phrases),
        tuple(claim for each in descriptions for claim in each.claims),
        tuple(claim for each in descriptions for claim in each.conditions),
    )


def _read(clause: Clause) -> Iterator[tuple[str, list[_Reading]]]:
    subject, terms = words.OTHER_NAMES.get(clause.subject, clause.subject), clause.before + clause.after
    if any(map(is_number, terms)):
        yield " ".join([subject, *terms]), [_numeric(subject, terms)]
        return
    modifiers: list[str] = []
    for term in terms:
        if term in words.DEGREES or term in words.NEGATIONS:
            modifiers.append(term)
        else:
            yield " ".join([*modifiers, term, subject]), _verbal(subject, term, modifiers)
            modifiers = []
    if modifiers or not terms:
        raise WrongCall(f"Say what {subject!r} is like. {_choices(subject)}")


def _choices(subject: str) -> str:
    if subject in MEASUREMENTS:
        return "It can be low, average or high, or have a number."
    return f"The known words for it: {', '.join(words.MEANINGS[subject])}."


def _verbal(subject: str, word: str, modifiers: list[str]) -> list[_Reading]:
    negated = bool(words.NEGATIONS.intersection(modifiers))
    degree = next((words.DEGREES[term] for term in modifiers if term in words.DEGREES), words.PLAINLY)
    if subject in MEASUREMENTS and word in words.DIRECTIONS:
        return [_directed(subject, words.DIRECTIONS[word], degree, negated)]
    if word not in words.MEANINGS.get(subject, ()):
        raise WrongCall(f"{word!r} is not said of {subject!r}. {_choices(subject)}")
    readings = []
    for says in words.MEANINGS[subject][word]:
        if says[0] in "+-":
            readings.append(_directed(says[1:], 1 if says[0] == "+" else -1, degree, negated))
        else:
            trait, value = says.split("=")
            values = [other for other in TRAITS[trait] if (other == value) != negated]
            readings.append((f"{trait} classed as {' or '.join(values)}", is_among(trait, values)))
    return readings


def _directed(measurement: str, direction: int, degree: tuple[float, float], negated: bool) -> _Reading:
    if not direction and negated:
        raise WrongCall(f"Say whether {measurement} is low or high, rather than not average.")
    near, far = (-inf, degree[0]) if negated else degree
    low, high = sorted((direction * near, direction * far)) if direction else (-THIRD, THIRD)
    if high == inf:
        where = f"in the highest {1 - _NORMAL.cdf(low):.0%} of faces"
    elif low == -inf:
        where = f"in the lowest {_NORMAL.cdf(high):.0%} of faces"
    else:
        where = f"higher than in {_NORMAL.cdf(low):.0%} to {_NORMAL.cdf(high):.0%} of faces"
    return f"{measurement} {where}", lies_between(measurement, low, high)


def _numeric(measurement: str, terms: list[str]) -> _Reading:
    if measurement not in MEASUREMENTS:
        raise WrongCall(f"A number goes with the name of a measurement: {', '.join(MEASUREMENTS)}.")
    place = MEASUREMENTS.index(measurement)
    mean, spread = float(norms().mean[place]), float(norms().spread[place])
    numbers = [float(term) for term in terms if is_number(term)]
    if words.PERCENTILE.intersection(terms):
        if not all(0 <= number <= 100 for number in numbers):
            raise WrongCall(f"A percentile of {measurement} lies between 0 and 100.")
        points = [_NORMAL.inv_cdf(min(max(number, 0.1), 99.9) / 100) for number in numbers]
        rounding = 0.0
    else:
        unit = next((words.UNITS[term] for term in terms if term in words.UNITS), 1)
        points = [(number * unit - mean) / spread for number in numbers]
        # "About 0.4" is anything that rounds to it.
        decimals = max(len(term.partition(".")[2]) for term in terms)
        rounding = min(0.5 * 10.0**-decimals * unit / spread, _ROUGHEST)
    if max(map(abs, points)) > _IMPLAUSIBLE:
        raise WrongCall(
            f"No face has {' '.join([measurement, *terms])}. Most lie between {mean - 2 * spread:.3f} and "
            f"{mean + 2 * spread:.3f}, in the unit that `facefolio faces` prints. Or write 80%, or 35 mm."
        )
    shown = [f"{mean + spread * point:.3f} (percentile {100 * _NORMAL.cdf(point):.0f})" for point in points]
    match [t for t in terms if not (is_number(t) or t in words.PERCENTILE or t in words.UNITS)], points:
        case [], [point]:
            reach = max(rounding, codes.STEP / 2)
            where, low, high = f"near {shown[0]}", point - reach, point + reach
        case [term], [point] if term in words.OVER:
            where, low, high = f"over {shown[0]}", point, inf
        case [term], [point] if term in words.UNDER:
            where, low, high = f"under {shown[0]}", -inf, point
        case [term], [_, _] if term in words.THROUGH:
            where = f"between {shown[0]} and {shown[1]}"
            low, high = min(points) - codes.STEP / 4, max(points) + codes.STEP / 4
        case _:
            raise WrongCall(
                f"Give {measurement} one number, a range with 'to', or a limit with 'over' or 'under'."
            )
    return f"{measurement} {where}", lies_between(measurement, low, high)
