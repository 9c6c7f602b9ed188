"""`facefolio evaluate`"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from facefolio.cli.options import JsonOption, UnusedGalleryOption
from facefolio.cli.output import print_json, print_table, progress_bars, say
from facefolio.errors import NotFound, WrongCall

if TYPE_CHECKING:
    from facefolio.evaluation.tables import Table


def command(
    folder: Annotated[
        Path, typer.Argument(help="Holds a subfolder for each person. With --paper, the data sets.")
    ],
    method: Annotated[
        list[str] | None, typer.Option(help="A method to measure, or all. Repeatable. By default, best.")
    ] = None,
    enrol: Annotated[
        int | None, typer.Option(metavar="N", help="Each person's first N pictures are the gallery.")
    ] = None,
    probes: Annotated[
        Path | None, typer.Option(help="A second folder, whose pictures search the first.")
    ] = None,
    sketch: Annotated[bool, typer.Option("--sketch", help="The probes are sketches.")] = False,
    pairs: Annotated[
        Path | None, typer.Option(help="A list of pairs to compare, as LFW's pairs.txt.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Write an HTML page with plots and the worst mistakes.")
    ] = None,
    paper: Annotated[
        Literal["1993", "2004"] | None, typer.Option(help="Repeat that paper's experiments instead.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="With --paper, a folder for its figures.")] = None,
    as_json: JsonOption = False,
    gallery: UnusedGalleryOption = None,
) -> None:
    """Measure methods on pictures whose people are known. By default, each searches all the others."""
    if paper:
        if method or enrol or probes or sketch or pairs or report:
            raise WrongCall("--paper sets its own methods and protocols. It takes only --out and --json.")
        return _repeat_paper(paper, folder, out, as_json)
    if out:
        raise WrongCall("--out goes with --paper. For a page of this evaluation, give --report FILE.")

    from facefolio.evaluation import evaluate, summary

    with progress_bars() as progress:
        results = evaluate(
            folder,
            method or "best",
            enrol=enrol,
            probes=probes,
            pairs=pairs,
            sketch=sketch,
            report=report,
            progress=progress,
        )
    if as_json:
        print_json(results)
    else:
        say(summary.overview(results[0]))
        say(f"{summary.HOW_TO_READ}\n")
        _print_tables(summary.tables(results))
        if report:
            say(f"Wrote {report.absolute()}")
    raise typer.Exit(1 if results[0].unreadable else 0)


def _repeat_paper(year: str, data: Path, out: Path | None, as_json: bool) -> None:
    if not data.is_dir():
        raise NotFound(f"There is no folder {data}.")
    experiments = import_module(f"facefolio.evaluation.experiments.paper_{year}")
    with progress_bars() as progress:
        tables = experiments.run(data, out, progress)
    (print_json if as_json else _print_tables)(tables)


def _print_tables(tables: Iterable["Table"]) -> None:
    for table in tables:
        print_table(table.headings, table.rows, table.title)
        for note in table.notes:
            say(note)
        say()
