"""`facefolio faces`"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.options import JsonOption, UnusedGalleryOption
from facefolio.cli.output import print_json, print_table, say, warn
from facefolio.cli.points import PointsOption, parse_points
from facefolio.errors import BadInput, WrongCall

if TYPE_CHECKING:
    from facefolio.api.finding import FoundFace
    from facefolio.faces.face import Face


@dataclass(frozen=True)
class FileFaces:
    path: Path
    size: tuple[int, int] | None = None
    faces: Sequence["FoundFace"] = ()
    drawings: Sequence[Path] = ()
    reason: str | None = None  # Why the file could not be read.


def command(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures to look at.")],
    draw: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Picture each face's 1993 construction and 2004 stages and curves."
        ),
    ] = None,
    points: PointsOption = None,
    min_face: Annotated[int | None, typer.Option(metavar="PX", help="The smallest face to look for.")] = None,
    as_json: JsonOption = False,
    gallery: UnusedGalleryOption = None,
) -> None:
    """Show the faces in pictures, with their points, pose and measurements. Nothing is stored."""
    from facefolio.api.finding import found_face, read_faces

    if points is not None and len(images) > 1:
        raise WrongCall("--points places one face, so give one picture.")
    placed = None if points is None else parse_points(points)
    stems: set[str] = set()
    failed = False
    for path in map(Path.absolute, images):
        try:
            size, faces = read_faces(path, min_face, placed)
        except BadInput as error:
            warn(f"{path}: {error}")
            result, failed = FileFaces(path, reason=str(error)), True
        else:
            drawings = _draw(faces, draw.absolute(), _unused_stem(path, stems)) if draw else []
            result = FileFaces(path, size, [found_face(face) for face in faces], drawings)
        print_json([result]) if as_json else _show(result)
    raise typer.Exit(int(failed))


def _unused_stem(path: Path, used: set[str]) -> str:
    """Pictures from different folders often share a name, and some disks ignore its case."""
    stem, copy = path.stem, 1
    while stem.casefold() in used:
        copy += 1
        stem = f"{path.stem}({copy})"
    used.add(stem.casefold())
    return stem


def _draw(faces: Sequence["Face"], folder: Path, stem: str) -> list[Path]:
    from PIL import Image

    from facefolio.drawing.construction import draw_construction
    from facefolio.drawing.curves import curves_svg
    from facefolio.drawing.stages import stage_sheet

    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, face in enumerate(faces, 1):
            construction, stages, curves = (
                folder / f"{stem}-{number}-{kind}"
                for kind in ("construction.png", "stages.png", "curves.svg")
            )
            Image.fromarray(draw_construction(face)).save(construction)
            Image.fromarray(stage_sheet(face)).save(stages)
            curves.write_text(curves_svg(face), encoding="utf-8")
            written += [construction, stages, curves]
    except OSError as error:
        raise WrongCall(f"Cannot draw into {folder}: {error.strerror}.") from None
    return written


def _show(result: FileFaces) -> None:
    if result.size is None:
        return
    count = {0: "no face", 1: "1 face"}.get(len(result.faces), f"{len(result.faces)} faces")
    say(f"{result.path}: {result.size[0]} x {result.size[1]}, {count}")
    for number, face in enumerate(result.faces, 1):
        _show_face(number, face)
    for drawing in result.drawings:
        say(f"Drew {drawing}")


def _show_face(number: int, face: "FoundFace") -> None:
    box, pose = face.box, face.pose
    notes = [f"page {face.page}"] * (face.page > 1) + list(face.quality.marks)
    say(f"\nFace {number}: " + ", ".join([f"{box.w} x {box.h} at {box.x},{box.y}", *notes]))
    say(f"Pose: yaw {pose.yaw:.0f}, pitch {pose.pitch:.0f}, roll {pose.roll:.0f} degrees")
    say("Points: " + " ".join(f"{name}={x:.1f},{y:.1f}" for name, (x, y) in face.points.items()))
    say("Traits: " + ", ".join(f"{name} {value or 'unknown'}" for name, value in face.traits.items()))
    rows = (
        (name, f"{reading.value:.3f}", f"{reading.percentile:.0f}", f"{reading.repeatability:.2f}")
        for name, reading in face.measurements.items()
    )
    print_table(("measurement", "value", "percentile", "repeatability"), rows)
    say()
