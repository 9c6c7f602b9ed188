"""Face regions out of an XMP packet, in the Metadata Working Group's form and in Microsoft's."""

from collections.abc import Sequence

from facefolio.pictures.xmp import rdf
from facefolio.pictures.xmp.rdf import Element
from facefolio.pictures.xmp.regions import Region


def read_regions(packet: bytes, orientation: int) -> tuple[Region, ...] | None:
    """The named faces, in the picture as displayed; None if the packet has no list of regions."""
    root = rdf.parse(packet)
    if rdf.first(root, "mwg-rs:Regions") is None and rdf.first(root, "MP:RegionInfo") is None:
        return None
    named: list[Region] = []
    for _, region in mwg_faces(root) + microsoft_faces(root):
        # digiKam writes each face in both forms.
        if region.name and not any(seen.name == region.name and seen.covers(region) for seen in named):
            named.append(region)
    return tuple(region.as_displayed(orientation) for region in named)


def mwg_faces(root: Element) -> list[tuple[Element, Region]]:
    """Each list entry that marks a face, named or not, with its region in the stored pixels."""
    faces = []
    for item in rdf.items(root, "mwg-rs:RegionList"):
        area = rdf.first(item, "mwg-rs:Area")
        if area is None or rdf.value(item, "mwg-rs:Type").casefold() not in ("", "face"):
            continue
        if shares := _shares([rdf.value(area, f"stArea:{part}") for part in "xywh"]):
            faces.append((item, Region(rdf.value(item, "mwg-rs:Name"), *shares)))
    return faces


def microsoft_faces(root: Element) -> list[tuple[Element, Region]]:
    """Where both forms have a name, MWG says where it is: programs that turn a photo may update only that."""
    faces, mwg = [], [region for _, region in mwg_faces(root) if region.name]
    for item in rdf.items(root, "MPRI:Regions"):
        if shares := _shares(rdf.value(item, "MPReg:Rectangle").split(",")):
            left, top, w, h = shares
            region = Region(rdf.value(item, "MPReg:PersonDisplayName"), left + w / 2, top + h / 2, w, h)
            twins = [twin for twin in mwg if twin.name == region.name]
            faces.append((item, next(filter(region.covers, twins), twins[0]) if twins else region))
    return faces


def _shares(texts: Sequence[str]) -> tuple[float, float, float, float] | None:
    """Four numbers that can be a rectangle. It may jut out of the picture, as a cut face does."""
    try:
        x, y, w, h = map(float, texts)
    except ValueError:
        return None
    return (x, y, w, h) if -1 < x < 2 and -1 < y < 2 and 0 < w <= 2 and 0 < h <= 2 else None
