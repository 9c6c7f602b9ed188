"""Measuring methods on pictures whose people are known. No gallery is read or written."""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Literal, TypeAlias

from facefolio.errors import BadInput, NotFound, WrongCall
from facefolio.evaluation.pairs import read_pairs
from facefolio.evaluation.protocols import Method, name_of, split
from facefolio.evaluation.results import Evaluation, Table
from facefolio.evaluation.samples import Sample, pictures_by_person, read_samples
from facefolio.evaluation.studies import study_pairs, study_searches
from facefolio.matchers import installed_methods
from facefolio.progress import Progress, silent
from facefolio.reports.page import check_report_path

__all__ = ["Evaluation", "evaluate", "repeat_paper"]

_Place: TypeAlias = str | PathLike[str]


def evaluate(
    folder: _Place,
    method: Method | Sequence[Method] = "best",
    *,
    enrol: int | None = None,
    probes: _Place | None = None,
    pairs: _Place | None = None,
    sketch: bool = False,
    report: _Place | None = None,
    progress: Progress = silent,
) -> list[Evaluation]:
    """Measure methods on a folder that holds a subfolder for each person. Gives one result per method.

    `method` is a name, "all", a matcher object of your own, or several of these. By default each picture
    searches all the others. At most one of these asks for another protocol:

    - `enrol`: each person's first so many pictures are the gallery, and the rest search it.
    - `probes`: the pictures of this second folder search the first. With `sketch`, they are sketches.
    - `pairs`: a file that lists pairs to compare, as LFW's pairs.txt does.

    `report` is an HTML file to write, with plots and the worst mistakes pictured.
    """
    methods = _methods(method)
    _check_call(enrol, probes, pairs, sketch, report)
    files = pictures_by_person(Path(folder))
    if pairs is not None:
        listed = read_pairs(Path(pairs), files)
        samples = read_samples(sorted({end for p in listed for end in (p.first, p.second)}), progress)
        results = study_pairs(listed, samples, methods, progress)
    elif probes is not None:
        queries = _read(probes, pictures_by_person(Path(probes)), progress, sketch)
        gallery = _read(folder, files, progress)
        samples = gallery + queries
        results = study_searches("gallery", gallery, queries, methods, progress)
    else:
        samples = _read(folder, files, progress)
        gallery, queries = split(samples, enrol) if enrol else (samples, samples)
        results = study_searches("gallery" if enrol else "hold-one-out", gallery, queries, methods, progress)
    evaluations = list(results)
    if report is not None:
        from facefolio.evaluation.report import write_evaluation_report

        write_evaluation_report(Path(folder), evaluations, samples, Path(report))
    return evaluations


def _methods(asked: Method | Sequence[Method]) -> list[Method]:
    methods: list[Method] = []
    for method in asked if isinstance(asked, Sequence) and not isinstance(asked, str) else [asked]:
        methods += ["best", *installed_methods()] if method == "all" else [method]
    if not [name_of(method) for method in methods]:
        raise WrongCall("Name at least one method to evaluate.")
    return methods


def _check_call(
    enrol: int | None, probes: _Place | None, pairs: _Place | None, sketch: bool, report: _Place | None
) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    if sum(choice is not None for choice in (enrol, probes, pairs)) > 1:
        raise WrongCall("Enrol, probes and pairs each ask for a different protocol. Give one of them.")
    if enrol is not None and enrol < 1:
        raise WrongCall(f"Enrol at least one picture of each person, not {enrol}.")
    if sketch and probes is None:
        raise WrongCall("Sketches are probes. Give the folder that holds them.")
    if report is not None:
        check_report_path(Path(report))


def _read(
    folder: _Place, files: Sequence[tuple[str, Path]], progress: Progress, sketch: bool = False
) -> list[Sample]:
    if not (samples := read_samples(files, progress, sketch=sketch)):
        raise BadInput(f"{folder} holds no pictures.")
    return samples


def repeat_paper(
    year: Literal["1993", "2004"], data: Path, out: Path | None = None, progress: Progress = silent
) -> list[Table]:
    """Repeat a paper's experiments on the public sets in `data`. Its figures go into the folder `out`."""
    if not data.is_dir():
        raise NotFound(f"There is no folder {data}.")
    tables: list[Table] = import_module(f"facefolio.evaluation.paper_{year}").run(data, out, progress)
    return tables
