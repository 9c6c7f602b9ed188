"""Face regions into an XMP packet, leaving all else that it holds as it is."""

from collections.abc import Sequence

from lxml import etree

from facefolio.errors import BadInput
from facefolio.pictures.xmp import rdf
from facefolio.pictures.xmp.rdf import Element
from facefolio.pictures.xmp.reading import microsoft_faces, mwg_faces
from facefolio.pictures.xmp.regions import Region

_EMPTY = (
    f'<x:xmpmeta xmlns:x="{rdf.NAMESPACES["x"]}"><rdf:RDF xmlns:rdf="{rdf.NAMESPACES["rdf"]}"/></x:xmpmeta>'
).encode()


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
