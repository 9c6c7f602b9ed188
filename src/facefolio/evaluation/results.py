"""What `evaluate` returns, and the same as tables for the terminal and the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from facefolio.evaluation.metrics import Rate


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()


Protocol: TypeAlias = Literal["hold-one-out", "gallery", "pairs"]


@dataclass(frozen=True)
class RankRate:
    """A point of the CMC curve: how often the right person is at this rank or before it."""

    rank: int
    found: Rate


@dataclass(frozen=True)
class PairErrors:
    """A point of the DET curve."""

    threshold: float
    false_match: Rate  # Pairs of two people that score above the threshold.
    false_non_match: Rate  # Pairs of one person that do not.


@dataclass(frozen=True)
class OpenSet:
    threshold: float | None  # None where the verdict decides, since its threshold differs by query.
    strangers_passed: Rate  # Searches for someone absent whose first candidate passes.
    members_found: Rate  # Searches for someone present who comes first, and passes.


@dataclass(frozen=True)
class Mistake:
    """The scores are None where there was no face to score."""

    kind: Literal["missed face", "wrong person first", "false match", "false non-match"]
    person: str
    path: Path
    rank: int | None = None
    own: Path | None = None  # The best-scoring other picture of the same person.
    own_score: float | None = None
    rival_person: str | None = None
    rival: Path | None = None
    rival_score: float | None = None


@dataclass(frozen=True)
class Evaluation:
    """One method under one protocol. What the protocol or the number of pictures cannot give is empty."""

    method: str
    methods: tuple[str, ...]  # Those that `method` used.
    protocol: Protocol
    people: int
    pictures: int
    trials: int  # Searches for a member, or pairs.
    missed: int  # Pictures in which no face was found.
    unreadable: tuple[Path, ...]  # The files among those that are damaged.
    copies: int  # Probes that were kept from their own copy, or pairs left out as copies.
    first_place: Rate | None = None
    accuracy: Rate | None = None  # Pairs decided rightly.
    cmc: tuple[RankRate, ...] = ()
    equal_error: PairErrors | None = None
    det: tuple[PairErrors, ...] = ()
    open_set: tuple[OpenSet, ...] = ()
    verdicts: OpenSet | None = None  # What passes as a strong candidate.
    mistakes: tuple[Mistake, ...] = ()  # The worst first.


_PROTOCOLS = {
    "hold-one-out": "Each picture searched all the others",
    "gallery": "Probes searched a gallery",
    "pairs": "Listed pairs were compared",
}


def evaluation_overview(result: Evaluation) -> str:
    """What was measured. That is the same for every method."""
    trials, copies = (
        ("pairs", "Pairs left out as copies of one picture")
        if result.protocol == "pairs"
        else ("searches for someone in the gallery", "Probes kept from their own copy")
    )
    return (
        f"{_PROTOCOLS[result.protocol]}: {result.pictures:,} pictures of {result.people:,} people, "
        f"{result.trials:,} {trials}. Missed faces, counted as errors: {result.missed:,}. "
        f"{copies}: {result.copies:,}.\n"
        "Each rate is followed by its count and its 95% confidence interval."
    )


def label(result: Evaluation) -> str:
    whole = result.methods in ((result.method,), ())
    return result.method if whole else f"{result.method} ({', '.join(result.methods)})"


def evaluation_tables(results: Sequence[Evaluation]) -> list[Table]:
    if results[0].protocol == "pairs":
        accuracy = _table("Pairs", results, {"Decided rightly": lambda result: result.accuracy})
        return [accuracy, _errors(results)]
    return [_ranks(results), _errors(results), _open_set(results)]


def _ranks(results: Sequence[Evaluation]) -> Table:
    def within(rank: int) -> Callable[[Evaluation], Rate]:
        return lambda result: result.cmc[rank - 1].found

    ranks = {"First": 1, "In the top 5": 5, "In the top 10": 10}
    columns = {heading: within(rank) for heading, rank in ranks.items() if rank <= len(results[0].cmc)}
    return _table("The right person's place (CMC)", results, dict(columns))


def _errors(results: Sequence[Evaluation]) -> Table:
    def rejected(share: float) -> Callable[[Evaluation], Rate | None]:
        return lambda result: _at(share, [(p.false_match, p.false_non_match) for p in result.det])

    return _table(
        "Pairs of one person that fail the threshold (DET)",
        results,
        {
            "At equal error": lambda r: r.equal_error.false_non_match if r.equal_error else None,
            "At 1% false matches": rejected(0.01),
            "At 0.1% false matches": rejected(0.001),
        },
    )


def _open_set(results: Sequence[Evaluation]) -> Table:
    def found(result: Evaluation) -> Rate | None:
        return _at(0.01, [(point.strangers_passed, point.members_found) for point in result.open_set])

    return _table(
        "Open set: each probe also searches as a stranger, with its own person taken out",
        results,
        {
            "Members found when 1% of strangers pass": found,
            "Members first and strong": lambda r: r.verdicts.members_found if r.verdicts else None,
            "Strangers called strong": lambda r: r.verdicts.strangers_passed if r.verdicts else None,
        },
    )


def _at(share: float, points: Sequence[tuple[Rate, Rate]]) -> Rate | None:
    """The second rate where the first is as near this share as it can be from below, given enough trials."""
    within = [second for first, second in points if first.value <= share and share * first.total >= 1]
    return within[-1] if within else None


def _table(
    title: str, results: Sequence[Evaluation], columns: dict[str, Callable[[Evaluation], Rate | None]]
) -> Table:
    rows = [[label(result), *(str(cell(result) or "–") for cell in columns.values())] for result in results]
    lacking = any("–" in row[1:] for row in rows)
    notes = ["– Too few trials for this rate, or a matcher that has no verdicts."] if lacking else []
    return Table(title, ["Method", *columns], rows, notes)
