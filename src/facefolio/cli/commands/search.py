"""`facefolio search`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from facefolio.cli.options import (
    GalleryOption,
    JsonOption,
    MethodOption,
    ReportOption,
    WhereOption,
    open_gallery,
)
from facefolio.cli.output import print_json, progress_bars, warn
from facefolio.cli.points import PointsOption, parse_points
from facefolio.cli.records import TextOption, pairs_of
from facefolio.cli.threads import keep_libraries_to_one_thread
from facefolio.errors import BadInput, TooFewFaces, WrongCall

if TYPE_CHECKING:
    from facefolio.matchers import Matcher
    from facefolio.matchers.geometry_1993.construction import Rule

PUBLISHED = "The published methods"


def _option(text: str, *names: str, metavar: str | None = None) -> object:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=PUBLISHED)


def command(
    images: Annotated[list[Path] | None, typer.Argument(metavar="IMAGE", help="Photos or sketches.")] = None,
    method: MethodOption = "best",
    sketch: Annotated[bool, typer.Option("--sketch", help="The images are drawings.")] = False,
    describe: Annotated[
        str | None, typer.Option(metavar="TEXT", help='A face in words, as in "long face, thin lips".')
    ] = None,
    where: WhereOption = None,
    text: TextOption = None,
    top: Annotated[int, typer.Option(help="How many candidates to list.")] = 10,
    by: Annotated[
        str, typer.Option(metavar="person|face", help="List each person once, or each face.")
    ] = "person",
    face: Annotated[str, typer.Option(metavar="main|all|N", help="Which face of the image.")] = "main",
    face_id: Annotated[int | None, typer.Option(metavar="ID", help="Search for a stored face.")] = None,
    points: PointsOption = None,
    report: ReportOption = None,
    trait: Annotated[
        list[str] | None, _option("A qualitative value of the query, as in cut_1=1.", metavar="NAME=VALUE")
    ] = None,
    screening: Annotated[bool, _option("geometry-1993: rank only the resemblance class.")] = True,
    why: Annotated[
        list[int] | None, _option("geometry-1993: show which features removed this face.", metavar="ID")
    ] = None,
    rule: Annotated[
        Literal["table", "text", "none"], _option("geometry-1993: the yaw correction.")
    ] = "table",
    split: Annotated[bool, _option("geometry-1993: normalise widths and heights apart.", "--split")] = False,
    continuous: Annotated[bool, _option("curves-2004: the continuous distance.", "--continuous")] = False,
    narrow: Annotated[
        str | None,
        _option("geometry, curves: score only a likely part.", metavar="codes|events|hierarchy|cascade"),
    ] = None,
    graphs: Annotated[bool, _option("geometry, curves: score a person by all their photos together.")] = True,
    gallery: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find candidates for a photo, a sketch, a description or a filter."""
    keep_libraries_to_one_thread()
    from facefolio.cli.shortlist import print_result
    from facefolio.search.question import Question

    question = Question(
        method=_matcher(method, rule, split, continuous),
        sketch=sketch,
        describe=describe,
        where=where or (),
        text=text,
        top=top,
        by=by,
        face=face,
        points=None if points is None else parse_points(points),
        traits=pairs_of(trait, "nostrils=large"),
        screening=screening,
        why=why or (),
        narrow=narrow,
        graphs=graphs,
    )
    if points is not None and len(images or ()) > 1:
        raise WrongCall("Points belong to one picture. Give that one alone.")
    queries: Sequence[Path | None] = images or (None,)
    spoils_one = (BadInput, TooFewFaces) if len(queries) > 1 else (BadInput,)
    answers, failed = [], False
    with open_gallery(gallery) as opened:
        for image in queries:
            try:
                with progress_bars() as progress:
                    found = opened.ask(question, image, face_id, progress)
            except spoils_one as error:
                warn(str(error))
                failed = True
                continue
            for answer in found:
                print_json([answer.result]) if as_json else print_result(answer.result)
            answers += found if report else []
        if report and answers:
            from facefolio.reports.page import write_report

            write_report(opened.search_report(answers), report)
            warn(f"Wrote {report.absolute()}")
    if failed:
        raise typer.Exit(1)


def _matcher(method: str, rule: "Rule", split: bool, continuous: bool) -> "str | Matcher":
    """The method, with the options that its paper leaves open."""
    if continuous and method != "curves-2004":
        raise WrongCall("--continuous goes with --method curves-2004.")
    if (rule != "table" or split) and method != "geometry-1993":
        raise WrongCall("--rule and --split go with --method geometry-1993.")
    if continuous:
        from facefolio.matchers.curves_2004 import Curves2004

        return Curves2004(continuous=True)
    if rule != "table" or split:
        from facefolio.matchers.geometry_1993 import Geometry1993

        return Geometry1993(rule=rule, split=split)
    return method
