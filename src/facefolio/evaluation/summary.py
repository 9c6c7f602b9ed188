"""Evaluations as tables, the same in the terminal and in the report."""

from collections.abc import Callable, Sequence

from facefolio.evaluation.metrics import Rate
from facefolio.evaluation.results import Evaluation
from facefolio.evaluation.tables import Table

_PROTOCOLS = {
    "hold-one-out": "Each picture searched all the others",
    "gallery": "Probes searched a gallery",
    "pairs": "Listed pairs were compared",
}
HOW_TO_READ = "Each rate is followed by its count and its 95% confidence interval."


def overview(result: Evaluation) -> str:
    """What was measured. That is the same for every method."""
    trials, copies = (
        ("pairs", "Pairs left out as copies of one picture")
        if result.protocol == "pairs"
        else ("searches for someone in the gallery", "Probes kept from their own copy")
    )
    return (
        f"{_PROTOCOLS[result.protocol]}: {result.pictures:,} pictures of {result.people:,} people, "
        f"{result.trials:,} {trials}. Missed faces, counted as errors: {result.missed:,}. "
        f"{copies}: {result.copies:,}."
    )


def label(result: Evaluation) -> str:
    whole = result.methods in ((result.method,), ())
    return result.method if whole else f"{result.method} ({', '.join(result.methods)})"


def tables(results: Sequence[Evaluation]) -> list[Table]:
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
