"""Reading and writing face regions in XMP, in the Metadata Working Group's form and in Microsoft's."""

from collections.abc import Sequence

from lxml import etree

from facefolio.errors import BadInput
from facefolio.pictures import rdf
from facefolio.pictures.rdf import Element
from facefolio.pictures.regions import Region

_EMPTY = (
    f'<x:xmpmeta xmlns:x="{rdf.NAMESPACES["x"]}"><rdf:RDF xmlns:rdf="{rdf.NAMESPACES["rdf"]}"/></x:xmpmeta>'
).encode()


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


def with_regions(
    packet: bytes | None, regions: Sequence[Region], size: tuple[int, int], orientation: int
) -> bytes:
    """The packet with these regions of the displayed picture in it.

    A face that the packet already marks keeps its rectangle and takes the name. A region without a name
    takes the name off such a face.
    """
    root = rdf.parse(packet or _EMPTY)
    bag = _region_bag(root, size[::-1] if orientation >= 5 else size)
    mwg, microsoft = mwg_faces(root), microsoft_faces(root)
    for region in (region.as_stored(orientation) for region in regions):
        _rename(microsoft, region, "MPReg:PersonDisplayName")
        if not _rename(mwg, region, "mwg-rs:Name") and region.name:
            item = rdf.add_struct(bag, "rdf:li", {"mwg-rs:Name": region.name, "mwg-rs:Type": "Face"})
            area = {f"stArea:{part}": f"{getattr(region, part):.6f}" for part in "xywh"}
            rdf.add_struct(item, "mwg-rs:Area", area | {"stArea:unit": "normalized"})
    if packet is None:
        etree.cleanup_namespaces(root, top_nsmap=rdf.NAMESPACES)
        etree.indent(root)
    return etree.tostring(root.getroottree(), encoding="utf-8")


def _rename(faces: list[tuple[Element, Region]], region: Region, key: str) -> bool:
    marked = [item for item, old in faces if old.covers(region)]
    for item in marked:
        if region.name:
            rdf.set_value(item, key, region.name)
        else:
            rdf.remove_value(item, key)
    return bool(marked)


def _region_bag(root: Element, stored_size: tuple[int, int]) -> Element:
    """The packet's list of MWG regions, with whatever it lacked of the structure round it."""
    document = rdf.first(root, "rdf:RDF")
    if document is None:
        raise BadInput("it is XML, but not XMP")
    regions = rdf.first(root, "mwg-rs:Regions")
    if regions is None:
        about = document[0].get(rdf.tag("rdf:about"), "") if len(document) else ""
        description = rdf.add(document, "rdf:Description")
        description.set(rdf.tag("rdf:about"), about)  # XMP wants the same one on every description.
        regions = rdf.add_struct(description, "mwg-rs:Regions", {})
    if rdf.first(regions, "mwg-rs:AppliedToDimensions") is None:
        dimensions = {"stDim:w": str(stored_size[0]), "stDim:h": str(stored_size[1]), "stDim:unit": "pixel"}
        rdf.add_struct(rdf.body(regions), "mwg-rs:AppliedToDimensions", dimensions)
    holder = rdf.first(regions, "mwg-rs:RegionList")
    holder = rdf.add(rdf.body(regions), "mwg-rs:RegionList") if holder is None else holder
    bag = holder.find("*")
    return rdf.add(holder, "rdf:Bag") if bag is None else bag
