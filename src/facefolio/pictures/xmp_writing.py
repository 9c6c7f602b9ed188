"""Changing the regions, names and fields of an XMP packet, and leaving all else in it as it is."""

import html
import re
from collections.abc import Collection, Mapping, Sequence

from facefolio.pictures import rdf
from facefolio.pictures.rdf import Element
from facefolio.pictures.regions import (
    Origin,
    Region,
    write_origins,
)
from facefolio.pictures.xmp import (
    DETAILED_NAME,
    DETAILS,
    ORIGINS,
    PEOPLE,
    PLACE,
    TAG_LISTS,
    applied_to,
    detailed_name,
    microsoft_faces,
    mwg_faces,
)

EMPTY = (
    f'<x:xmpmeta xmlns:x="{rdf.NAMESPACES["x"]}"><rdf:RDF xmlns:rdf="{rdf.NAMESPACES["rdf"]}"/></x:xmpmeta>'
).encode()
CATEGORIES = "acdsee:categories"  # The same tags once more, as XML within a text.
_CATEGORY = re.compile(r"(<Category[^<>]*>)([^<>]*)</Category>")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PARTIAL_DATE = re.compile(r"\d{4}(?:-\d\d)?")
# A field of the older tags, and the property and kind of list that XMP has for it.
_REPEATED = {
    "caption": ("dc:description", "rdf:Alt"),
    "user comment": ("exif:UserComment", "rdf:Alt"),
    "keywords": ("dc:subject", "rdf:Bag"),
    "creator": ("dc:creator", "rdf:Seq"),
    "rights": ("dc:rights", "rdf:Alt"),
    "date": ("exif:DateTimeOriginal", None),
    "created": ("photoshop:DateCreated", None),
    "orientation": ("tiff:Orientation", None),
    "object name": ("dc:title", "rdf:Alt"),
    **{name: (key, None) for name, key in zip(("location", "city", "state", "country"), PLACE, strict=True)},
    "country code": ("Iptc4xmpCore:CountryCode", None),
    "headline": ("photoshop:Headline", None),
    "instructions": ("photoshop:Instructions", None),
    "credit": ("photoshop:Credit", None),
    "source": ("photoshop:Source", None),
    "reference": ("photoshop:TransmissionReference", None),
    "creator's title": ("photoshop:AuthorsPosition", None),
    "caption writer": ("photoshop:CaptionWriter", None),
    "urgency": ("photoshop:Urgency", None),
    "category": ("photoshop:Category", None),
    "categories": ("photoshop:SupplementalCategories", "rdf:Bag"),
}


def with_regions(
    packet: bytes | None,
    regions: Sequence[Region],
    size: tuple[int, int],
    orientation: int,
    dropped: Sequence[Region] = (),
) -> bytes:
    """The packet with these regions of the displayed picture in it, and without the `dropped` ones.

    A face that the packet already marks keeps its rectangle and takes the name. A region without a name
    takes the name off such a face. Each region's `picture` is noted beside the list.
    """
    root = rdf.parse(packet or EMPTY)
    _drop(root, [region.as_stored(orientation) for region in dropped])
    bag = _region_bag(root, size[::-1] if orientation >= 5 else size)
    mwg, microsoft = mwg_faces(root), microsoft_faces(root)
    stored = [region.as_stored(orientation) for region in regions]
    for region in stored:
        _rename(microsoft, region, "MPReg:PersonDisplayName")
        if not _rename(mwg, region, "mwg-rs:Name") and region.name:
            item = rdf.add_struct(bag, "rdf:li", {"mwg-rs:Name": region.name, "mwg-rs:Type": "Face"})
            area = {f"stArea:{part}": f"{getattr(region, part):.6f}" for part in "xywh"}
            rdf.add_struct(item, "mwg-rs:Area", area | {"stArea:unit": "normalized"})
    _note_origins(root, [region for region in stored if region.name and region.picture])
    return rdf.written(root)


def with_names(packet: bytes, renamed: Mapping[str, str]) -> bytes:
    """The packet with people renamed in its tags and keywords too. An empty new name removes the entry."""
    root = rdf.parse(packet)
    for person in rdf.items(root, DETAILS):
        if renamed.get(detailed_name(person)) == "":
            rdf.remove(person)
    for item in (item for name in (*TAG_LISTS, *PEOPLE, DETAILED_NAME) for item in rdf.items(root, name)):
        name = re.split(r"[/|]", (item.text or "").strip())[-1]
        if renamed.get(name):
            item.text = (item.text or "").strip().removesuffix(name) + renamed[name]
        elif name in renamed:
            rdf.remove(item)

    def category(found: re.Match[str]) -> str:
        new = renamed.get(html.unescape(found[2]))
        return found[0] if new is None else new and f"{found[1]}{html.escape(new, quote=False)}</Category>"

    for holder in rdf.descriptions(root):
        if categories := rdf.value(holder, CATEGORIES):
            rdf.set_value(holder, CATEGORIES, _CATEGORY.sub(category, categories))
    return rdf.written(root)


def without_people(packet: bytes, names: Sequence[str]) -> bytes:
    """The packet without these people's regions, tags and keywords."""
    root = rdf.parse(with_names(packet, dict.fromkeys(names, "")))
    for holder, key in (("mwg-rs:RegionList", "mwg-rs:Name"), ("MPRI:Regions", "MPReg:PersonDisplayName")):
        for item in rdf.items(root, holder):
            if rdf.value(item, key) in names:
                rdf.remove(item)
    return rdf.written(root)


def with_fields(packet: bytes | None, fields: Mapping[str, str]) -> bytes:
    """The packet, or a new one, with those of the photo's fields that it lacks.

    Once there is a sidecar, digiKam and immich no longer read them from the photo.
    """
    root = rdf.parse(packet or EMPTY)
    lacking = [name for name in _REPEATED if name in fields and not rdf.texts(root, _REPEATED[name][0])]
    words = rdf.texts(root, "dc:subject")
    more = [word for word in fields.get("keywords", "").split("; ") if word and word not in words]
    if words and more:
        fields, lacking = {**fields, "keywords": "; ".join(words + more)}, [*lacking, "keywords"]
    description = rdf.new_description(root) if lacking else root
    for name in lacking:
        key, kind = _REPEATED[name]
        rdf.remove_value(root, key)
        holder, text = rdf.add(description, key), _NOT_XML.sub(" ", fields[name])
        if kind is None:
            holder.text = text
            continue
        entries = rdf.add(holder, kind)
        for entry in [text] if kind == "rdf:Alt" else text.split("; "):
            rdf.add(entries, "rdf:li").text = entry
        if kind == "rdf:Alt":
            entries[0].set("{http://www.w3.org/XML/1998/namespace}lang", "x-default")
    _move_partial_date(root)
    return rdf.written(root)


def with_orientation(packet: bytes, former: Collection[int | None], present: int) -> bytes:
    """Other programs let a sidecar's orientation win, so it must follow a photo that has been turned."""
    root, key = rdf.parse(packet), _REPEATED["orientation"][0]
    for holder in rdf.descriptions(root):
        if rdf.value(holder, key) in map(str, former):
            rdf.set_value(holder, key, str(present))
    return rdf.written(root)


def _move_partial_date(root: Element) -> None:
    """exiv2 turns a `DateCreated` of 1910 into 30 November 1909, but leaves `DateTimeOriginal` as it is."""
    created, taken = _REPEATED["created"][0], _REPEATED["date"][0]
    for date in filter(_PARTIAL_DATE.fullmatch, rdf.texts(root, created)):
        rdf.remove_value(root, created)
        rdf.remove_value(root, taken)  # If it differs, it is the day of the scan.
        rdf.add(rdf.descriptions(root)[-1], taken).text = date


def _drop(root: Element, regions: Sequence[Region]) -> None:
    for item, old in mwg_faces(root) + microsoft_faces(root):
        if any(old.name == region.name and old.covers(region) for region in regions):
            rdf.remove(item)


def _note_origins(root: Element, regions: Sequence[Region]) -> None:
    """By area alone, so that the note outlasts a name that is corrected in another program."""
    rdf.remove_value(root, ORIGINS)
    origins = [
        Origin(region.picture, area=marked.area)
        for _, marked in mwg_faces(root)
        for region in regions
        if marked.covers(region)
    ]
    if origins:
        rdf.add(rdf.descriptions(root)[-1], ORIGINS).text = write_origins(origins)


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
    regions = rdf.first(root, "mwg-rs:Regions")
    if regions is None:
        regions = rdf.add_struct(rdf.new_description(root), "mwg-rs:Regions", {})
    if applied_to(root) != stored_size:
        rdf.remove_value(regions, "mwg-rs:AppliedToDimensions")
        dimensions = {"stDim:w": str(stored_size[0]), "stDim:h": str(stored_size[1]), "stDim:unit": "pixel"}
        rdf.add_struct(rdf.body(regions), "mwg-rs:AppliedToDimensions", dimensions)
    holder = rdf.first(regions, "mwg-rs:RegionList")
    holder = rdf.add(rdf.body(regions), "mwg-rs:RegionList") if holder is None else holder
    bag = holder.find("*")
    return rdf.add(holder, "rdf:Bag") if bag is None else bag
