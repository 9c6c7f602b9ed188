"""`facefolio stats`"""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, MethodOption, WhereOption, open_gallery
from facefolio.cli.output import print_json, print_table, say, warn
from facefolio.cli.records import TextOption, show_faces
from facefolio.errors import WrongCall

if TYPE_CHECKING:
    from facefolio.profiles.statistics import Count, Question, Statistics


def command(
    image: Annotated[Path | None, typer.Argument(help="Sum up the candidates for this picture.")] = None,
    describe: Annotated[str | None, typer.Option(help="Keep the faces that fit this description.")] = None,
    where: WhereOption = None,
    text: TextOption = None,
    method: MethodOption = "best",
    sketch: Annotated[bool, typer.Option("--sketch", help="The picture is a sketch.")] = False,
    top: Annotated[int, typer.Option(min=1, help="How many candidates for the picture to start from.")] = 50,
    ask: Annotated[
        bool, typer.Option("--ask", help="Answer question after question, to narrow the list.")
    ] = False,
    location: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Sum up a gallery or a result, and name the question that would best split those who remain."""
    from facefolio.profiles.description import understand
    from facefolio.profiles.filters import FIELD

    if ask and as_json:
        raise WrongCall("--ask is for a person. A script adds an answer's `where` to its next call.")
    filters = list(where or ())
    if describe is not None:
        for phrase in understand(describe).phrases:
            (warn if as_json else say)(f"{phrase.text}: {phrase.meaning}")
        filters.append(f"{FIELD}={describe}")
    with open_gallery(location) as gallery:
        face_ids = None
        if image:
            (result,) = gallery.search(image, method=method, sketch=sketch, top=top)
            face_ids = [candidate.id for candidate in result.candidates]
            if result.verdict == "no_face":
                warn(f"No face was found in {image}.")
        statistics = gallery.stats(filters, text, face_ids)
        if as_json:
            print_json([statistics])
            return
        if ask:
            statistics = _refine(
                statistics, lambda more, skip: gallery.stats(filters + more, text, face_ids, skip)
            )
        else:
            _print_statistics(statistics)
        if statistics.face_ids:
            say()
            show_faces(gallery.records(statistics.face_ids))


def _refine(
    statistics: "Statistics", narrowed: Callable[[list[str], list[str]], "Statistics"]
) -> "Statistics":
    answers: list[str] = []
    skipped: list[str] = []
    while (question := statistics.question) and (statistics.faces > 1):
        say(f"\n{_totals(statistics)}")
        _print_question(question)
        choices = {str(number): answer.where for number, answer in enumerate(question.answers, 1)}
        reply = typer.prompt(
            "A number, ? if you cannot tell, or Enter to stop", "", show_default=False
        ).strip()
        if not reply:
            break
        if reply == "?":
            skipped.append(question.about)
        elif reply in choices:
            answers.append(choices[reply])
        statistics = narrowed(answers, skipped)
    say(f"\n{_totals(statistics)}")
    if answers:
        say(f"Your answers, for search or list: {' '.join(map(_option, answers))}")
    return statistics


def _print_statistics(statistics: "Statistics") -> None:
    say(_totals(statistics))
    if not statistics.faces:
        return
    if statistics.sampled < statistics.faces:
        say(f"The figures below are estimated from {statistics.sampled:,} of them, picked at random.")
    if statistics.marks:
        say(f"Quality marks: {_counts(statistics.marks)}.")
    spreads = [s for s in (*statistics.fields, *statistics.traits) if any(count.faces for count in s.values)]
    rows = [(spread.name, _counts(spread.values), f"{spread.other:,}") for spread in spreads]
    print_table(["Field", "Faces by value", "Other or unknown"], rows, " ")
    print_table(
        ["Measurement", "Low", "Average", "High", "Quartiles"],
        [
            (m.name, *(f"{count.faces:,}" for count in m.values), "  ".join(f"{q:.3f}" for q in m.quartiles))
            for m in statistics.measurements
        ],
        " ",
    )
    if statistics.dependencies:
        found = [(d.first, d.second, d.observed, d.expected) for d in statistics.dependencies]
        print_table(["This", "goes with", "Together", "Expected by chance"], found, " ")
    else:
        say("\nNo values go together more often than chance would explain in so many people.")
    say()
    if statistics.question:
        _print_question(statistics.question)
    else:
        say("No question would split these faces further.")


def _print_question(question: "Question") -> None:
    rows = [(n, a.text, f"{a.faces:,}", _option(a.where)) for n, a in enumerate(question.answers, 1)]
    print_table(["", "Answer", "Faces left", "As a filter"], rows, f"Best next question: {question.text}")


def _totals(statistics: "Statistics") -> str:
    return (
        f"Faces: {statistics.faces:,} ({statistics.unnamed:,} unnamed). "
        f"Named people: {statistics.people:,}. Photos: {statistics.photos:,}."
    )


def _counts(counts: Sequence["Count"]) -> str:
    return ", ".join(f"{count.value}: {count.faces:,}" for count in counts if count.faces)


def _option(where: str) -> str:
    """Ready to paste into a shell, whatever a record holds."""
    return f"--where {shlex.quote(where)}"
