"""A search result, for people to read."""

from collections.abc import Sequence

from facefolio.cli.output import print_table, say
from facefolio.records.listing import FaceRecord
from facefolio.scoring import STRONG, wording
from facefolio.search.results import Candidate, ScreeningReport, SearchResult


def print_result(result: SearchResult) -> None:
    where = f", the face at {result.box.x},{result.box.y}" if result.box else ""
    page = f" on page {result.page}" if (result.page or 1) > 1 else ""
    say(f"{result.query or f'Face {result.id}'}{where}{page}")
    for phrase in result.understood:
        say(f'  "{phrase.text}" was read as: {phrase.meaning}')
    say("\n".join(filter(None, [result.summary, result.caution])))
    for copy in result.same_picture:
        say(f"The same picture is in the gallery as face {copy.id}, {_name(copy)}: {_place(copy)}")
    for record in result.ruled_out:
        say(f"Left out, as decided earlier: {_name(record)}, face {record.id}")
    if result.screening:
        _print_screening(result.screening)
    if result.candidates:
        say()
        _print_candidates(result)
    say()


def _print_candidates(result: SearchResult) -> None:
    exact = result.methods == ("records",)
    columns: dict[str, Sequence[object]] = {
        "#": [c.rank for c in result.candidates],
        "Person": [_name(c) for c in result.candidates],
        "Score": [None if exact else f"{c.score:.3f}" for c in result.candidates],
        "Chance": [_chance(c) for c in result.candidates],
        "Face": [" ".join([str(c.id), *c.marks]) for c in result.candidates],
        "Photo": [_place(c) for c in result.candidates],
        "Record": ["; ".join(f"{k}: {v}" for k, v in c.profile.items()) for c in result.candidates],
    }
    shown = {heading: cells for heading, cells in columns.items() if any(cells)}
    print_table(list(shown), zip(*shown.values(), strict=True))
    say()
    faces = f"{result.searched:,} face{'s' * (result.searched != 1)}"
    if exact:
        say(f"{faces} in all. `facefolio list` takes the same filters, and shows every one.")
    else:
        say(f"Searched {faces} with {', '.join(result.methods)}.")
    if result.narrowed_to is not None:
        say(f"Narrowing left {result.narrowed_to:,} of them to score.")
    if "Chance" in shown:
        say("Chance: how often a stranger would score this high against any of them.")
    if result.extrapolated:
        say(wording.EXTRAPOLATED)


def _print_screening(screening: ScreeningReport) -> None:
    sizes = ", ".join(f"{feature} {size:,}" for feature, size in screening.subgroups.items())
    say(f"Screening with p = {screening.p:,} kept {screening.kept:,} faces. Subgroups: {sizes}.")
    for face_id, features in screening.removed_by.items():
        say(f"Face {face_id} " + (f"was removed by {', '.join(features)}." if features else "was kept."))


def _chance(candidate: Candidate) -> str | None:
    if candidate.chance is None:
        return None
    return wording.odds(candidate.chance) + (" (strong)" if candidate.chance <= STRONG else "")


def _name(record: FaceRecord) -> str:
    return (record.person or "unnamed") + (" (provisional)" if record.provisional else "")


def _place(record: FaceRecord) -> str:
    return f"{record.path}" + (f", page {record.page}" if record.page > 1 else "")
