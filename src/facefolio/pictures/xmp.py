"""Reading XMP. Face regions come in the Metadata Working Group's form and in Microsoft's."""

from collections.abc import Sequence
from dataclasses import replace

from facefolio.pictures import rdf
from facefolio.pictures.keyword_paths import people_in_keywords
from facefolio.pictures.rdf import Element
from facefolio.pictures.regions import (
    Region,
    Source,
    is_early,
    picture_of,
    read_origins,
)

ORIGINS = "facefolio:RegionOrigins"
PEOPLE = "Iptc4xmpExt:PersonInImage", "mediapro:People"
DETAILS, DETAILED_NAME = "Iptc4xmpExt:PersonInImageWDetails", "Iptc4xmpExt:PersonName"
PLACE = "Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country"
_PLACE_SHOWN = [f"Iptc4xmpExt:{part}" for part in ("Sublocation", "City", "ProvinceState", "CountryName")]
# Beside a rough date, an exact one is only there for programs to sort by.
DATES = "Iptc4xmpExt:CircaDateCreated", "photoshop:DateCreated", "exif:DateTimeOriginal", "dc:date"
TAG_LISTS = (
    "digiKam:TagsList",
    "lr:hierarchicalSubject",
    "MicrosoftPhoto:LastKeywordXMP",
    "microsoft:LastKeywordXMP",
    "mediapro:CatalogSets",
    "dc:subject",
)


def read_regions(packet: bytes, orientation: int) -> tuple[Region, ...] | None:
    """The named faces, in the picture as displayed; None if the packet has no list of regions."""
    return read_packet("xmp", packet, orientation).regions


def read_packet(kind: str, packet: bytes, orientation: int) -> Source:
    root = rdf.parse(packet)

    def first(*names: str) -> str:
        return next((text for name in names for text in rdf.texts(root, name)), "")

    regions = _regions(root, orientation)
    tagged, not_shown = people_in_keywords(path for name in TAG_LISTS for path in rdf.texts(root, name))
    people = [
        *(text for name in PEOPLE for text in rdf.texts(root, name)),
        *map(detailed_name, rdf.items(root, DETAILS)),
        *(rdf.value(item, "MPReg:PersonDisplayName") for item in rdf.items(root, "MPRI:Regions")),
        *tagged,
    ]
    # Programs repeat a tag's last word as a person in the image, without the doubt of its group.
    people = [name for name in people if f"{name}?" not in tagged]
    boxed = {region.name for region in regions or ()}
    shown = [at for part in ("Shown", "Created") for at in rdf.items(root, f"Iptc4xmpExt:Location{part}")][:1]
    place = [*filter(None, map(first, PLACE))] or [
        rdf.value(at, part) for at in shown for part in _PLACE_SHOWN
    ]
    dates = [*filter(None, map(first, DATES))]
    date = max(dates, key=is_early, default="")  # A typed one first.
    fields = {
        "date": date,
        "other dates": "\n".join(other for other in dates if other != date and is_early(other)),
        "digitised": first("exif:DateTimeDigitized", "xmp:CreateDate"),
        "saved": first("xmp:ModifyDate"),
        "device": " ".join(filter(None, map(first, ("tiff:Make", "tiff:Model")))),
        "caption": first("dc:description"),
        "title": first("dc:title"),
        "place": ", ".join(dict.fromkeys(filter(None, place))),
        "keywords": "; ".join(dict.fromkeys([*rdf.texts(root, "dc:subject"), *not_shown])),
        "sidecar for": first("photoshop:SidecarForExtension"),
    }
    unboxed = tuple(name for name in dict.fromkeys(people) if name and name not in boxed)
    return Source(kind, regions, unboxed, {name: text for name, text in fields.items() if text}, packet)


def detailed_name(person: Element) -> str:
    """In the first of its languages."""
    return next(((name.text or "").strip() for name in rdf.items(person, DETAILED_NAME)), "")


def joined(packet: bytes, extension: bytes) -> bytes:
    """A JPEG's packet and its Extended XMP as one."""
    root = rdf.parse(packet)
    rdf.remove_value(root, "xmpNote:HasExtendedXMP")
    rdf.document(root).extend(rdf.descriptions(rdf.parse(extension)))
    return rdf.written(root)


def _regions(root: Element, orientation: int) -> tuple[Region, ...] | None:
    if rdf.first(root, "mwg-rs:Regions") is None and rdf.first(root, "MP:RegionInfo") is None:
        return None
    named: list[Region] = []
    for _, region in mwg_faces(root) + microsoft_faces(root):
        # digiKam writes each face in both forms.
        if region.name and not any(seen.name == region.name and seen.covers(region) for seen in named):
            named.append(region)
    origins = read_origins(" ".join(rdf.value(holder, ORIGINS) for holder in rdf.descriptions(root)))
    size = applied_to(root)
    return tuple(
        replace(region, picture=picture_of(region, origins), applied_to=size).as_displayed(orientation)
        for region in named
    )


def applied_to(root: Element) -> tuple[float, float] | None:
    if (dimensions := rdf.first(root, "mwg-rs:AppliedToDimensions")) is None:
        return None
    try:
        width, height = (float(rdf.value(dimensions, f"stDim:{side}")) for side in "wh")
    except ValueError:
        return None
    return (width, height) if width > 1 < height else None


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
