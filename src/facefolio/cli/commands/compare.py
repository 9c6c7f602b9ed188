"""`facefolio compare`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.options import JsonOption, MethodOption, ReportOption, UnusedGalleryOption
from facefolio.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from facefolio.scoring.comparison import Comparison


def command(
    a: Annotated[Path, typer.Argument(metavar="A", show_default=False)],
    b: Annotated[Path, typer.Argument(metavar="B", show_default=False)],
    method: MethodOption = "best",
    sketch: Annotated[bool, typer.Option("--sketch", help="A is a drawing.")] = False,
    report: ReportOption = None,
    as_json: JsonOption = False,
    gallery: UnusedGalleryOption = None,
) -> None:
    """Compare the main faces of two pictures."""
    from facefolio.api.comparing import read_pair

    pair = read_pair(a, b, method, sketch)
    if as_json:
        print_json([pair.comparison])
    else:
        _show(pair.comparison)
    if report:
        from facefolio.reports.page import write_report

        write_report(pair.report(), report)
        warn(f"Wrote {report.absolute()}")


def _show(comparison: "Comparison") -> None:
    from facefolio.scoring import wording

    say(comparison.summary)
    if comparison.chance is not None:
        say(f"Score {comparison.score:.3f}. {wording.of_strangers(comparison.chance)}")
    extrapolated = wording.EXTRAPOLATED if comparison.extrapolated else None
    for note in filter(None, [comparison.caution, extrapolated, *comparison.warnings]):
        say(note)
    if comparison.evidence:
        say()
        rows = [
            (e.method, f"{e.score:.3f}", "yes" if e.method in comparison.methods else "no", e.summary)
            for e in comparison.evidence
        ]
        print_table(["method", "score", "counted", "evidence"], rows)
