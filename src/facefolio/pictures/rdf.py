"""The little of RDF/XML that XMP needs. A value may be written as an attribute or as an element."""

from typing import TypeAlias

from lxml import etree

from facefolio.errors import BadInput

Element: TypeAlias = "etree._Element"

NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "microsoft": "http://ns.microsoft.com/photo/1.0",  # The same, as exiftool spells it.
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "facefolio": "urn:facefolio:xmp/1/",
}


def tag(name: str) -> str:
    """'rdf:li' by its namespace, since each file chooses its own prefixes."""
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def parse(packet: bytes) -> Element:
    """Entities are never expanded and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    start = packet.lstrip()
    try:
        # Photos pad their packet with zero bytes, which in UTF-16 would be part of the text.
        root = etree.fromstring(start if 0 in start[:4] else start.rstrip(b"\0"), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(f"its XMP is damaged ({error.msg})") from error
    if root.getroottree().docinfo.doctype:
        raise BadInput("its XMP has a DOCTYPE, which XMP does not allow")
    return root


def first(node: Element, name: str) -> "Element | None":
    return next(node.iter(tag(name)), None)


def body(struct: Element) -> Element:
    """The element that holds a structure's values: itself, or the rdf:Description inside it."""
    inner = struct.find(tag("rdf:Description"))
    return struct if inner is None else inner


def descriptions(root: Element) -> list[Element]:
    """The elements that hold a packet's own properties."""
    document = first(root, "rdf:RDF")
    return [] if document is None else document.findall("*")


def texts(root: Element, name: str) -> list[str]:
    """A property of the packet itself: its value, or those in its list."""
    found = []
    for holder in descriptions(root):
        entries = holder.iterfind(f"{tag(name)}/*/{tag('rdf:li')}")
        found += [value(holder, name), *((entry.text or "").strip() for entry in entries)]
    return [text for text in found if text]


def items(root: Element, name: str) -> list[Element]:
    """The entries of every list of that name."""
    path = f"*/{tag('rdf:li')}"
    return [item for holder in root.iter(tag(name)) for item in holder.iterfind(path)]


def value(struct: Element, name: str) -> str:
    holder = body(struct)
    return (holder.get(tag(name)) or holder.findtext(tag(name)) or "").strip()


def set_value(struct: Element, name: str, text: str) -> None:
    """Write a value in the form that the structure already uses."""
    holder = body(struct)
    if (element := holder.find(tag(name))) is not None:
        element.text = text
    elif holder.get(tag("rdf:parseType")) == "Resource":
        add(holder, name).text = text
    else:
        holder.set(tag(name), text)


def remove_value(struct: Element, name: str) -> None:
    etree.strip_attributes(struct, tag(name))
    etree.strip_elements(struct, tag(name))


def add(parent: Element, name: str) -> Element:
    """With the prefix that the packet already uses: exiv2 refuses one that has two for a namespace."""
    usual = name.split(":")[0]
    holders = parent, *descriptions(parent.getroottree().getroot())
    used = (prefix for each in holders for prefix, uri in each.nsmap.items() if uri == NAMESPACES[usual])
    return etree.SubElement(parent, tag(name), nsmap={next(filter(None, used), usual): NAMESPACES[usual]})


def add_struct(parent: Element, name: str, values: dict[str, str]) -> Element:
    struct = add(parent, name)
    struct.set(tag("rdf:parseType"), "Resource")
    for key, text in values.items():
        set_value(struct, key, text)
    return struct


def written(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), encoding="utf-8")


def remove(item: Element) -> None:
    holder = next(item.iterancestors())
    holder.remove(item)
    holder.text = None  # exiftool takes the line break in an empty list for a value.


def document(root: Element) -> Element:
    if (found := first(root, "rdf:RDF")) is None:
        raise BadInput("it is XML, but not XMP")
    return found


def new_description(root: Element) -> Element:
    """XMP wants the same `about` on every description."""
    about = next((each.get(tag("rdf:about"), "") for each in descriptions(root)), "")
    description = add(document(root), "rdf:Description")
    description.set(tag("rdf:about"), about)
    return description
