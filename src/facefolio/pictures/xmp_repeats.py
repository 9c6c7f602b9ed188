"""Which values of our own sidecar only repeat the photo's tags, and so follow a later correction."""

import re
import zlib
from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import product

from facefolio.pictures import rdf
from facefolio.pictures.rdf import Element
from facefolio.pictures.regions import (
    Source,
)
from facefolio.pictures.xmp import DATES, DETAILS, ORIGINS, PEOPLE, PLACE, TAG_LISTS, read_packet
from facefolio.pictures.xmp_writing import CATEGORIES, EMPTY

_SEAL, _UNSEALED = "facefolio:Checksum", b"crc32-00000000"
_REPEATS = "facefolio:RepeatedValues"
_OWN = "mwg-rs:Regions", ORIGINS, _REPEATS, _SEAL  # What each export writes anew.
# These follow the photo even after another program has written to the sidecar.
_FOLLOWING = {"date": DATES, "caption": ("dc:description",), "title": ("dc:title",), "place": PLACE}


def sealed(packet: bytes, keywords: str = "") -> bytes:
    """For a sidecar that is all facefolio's work.

    A checksum of the whole shows later that no other program has written to it.
    `keywords` are the photo's, before any name among them was corrected.
    """
    root = rdf.parse(with_repeats_noted(packet, keywords))
    _note(root, _SEAL, _UNSEALED.decode())
    blank = rdf.written(root)
    return blank.replace(_UNSEALED, b"crc32-%08x" % zlib.crc32(blank))


def is_sealed(packet: bytes | None) -> bool:
    found = re.search(rb"(?<=>)crc32-([0-9a-f]{8})", packet or b"")
    return bool(found and int(found[1], 16) == zlib.crc32(found.string.replace(found[0], _UNSEALED)))


def with_repeats_noted(packet: bytes, keywords: str = "") -> bytes:
    """Checksums show that its fields and names only repeat the photo's tags, which may be corrected later."""
    root, said = rdf.parse(packet), read_packet("xmp", packet, 1)
    parts = _parts(root, [key for keys in _FOLLOWING.values() for key in keys])
    repeated = " ".join([*map(_checksum, (*said.fields.values(), *said.people, keywords)), *sorted(parts)])
    _note(root, _REPEATS, repeated)
    return rdf.written(root)


def has_repeats(packet: bytes | None) -> bool:
    """Whether facefolio began this sidecar, whoever has written to it since."""
    return b"RepeatedValues" in (packet or b"")


def without_repeats(sidecar: Source, in_photo: Collection[str]) -> Source:
    """Fields that the photo has lost stay, provided that regions show which picture they are for."""
    if sidecar.is_in_the_photo or not sidecar.packet or not has_repeats(sidecar.packet):
        return sidecar
    repeated = _repeated(rdf.parse(sidecar.packet))
    people = tuple(name for name in sidecar.people if _checksum(name) not in repeated)
    repeats = frozenset(name for name, value in sidecar.fields.items() if _checksum(value) in repeated)
    # Beside a date that was corrected in it, the others are still the photo's.
    dropped = (repeats.intersection(in_photo) if sidecar.regions else repeats) | {"other dates"}
    fields = {name: value for name, value in sidecar.fields.items() if name not in dropped}
    return replace(sidecar, people=people, fields=fields, repeats=repeats - dropped)


def adds_only_regions(packet: bytes, in_photo: bytes | None) -> bool:
    """Whether a sidecar has nothing but regions and a copy of the photo's XMP, as version 0.1 wrote them."""
    own, *copied = (
        (said.fields, said.people, _copied_properties(rdf.parse(each)))
        for each in (packet, EMPTY, in_photo or EMPTY)
        for said in [read_packet("xmp", each, 1)]
    )
    return not has_repeats(packet) and own in copied


def is_behind(packet: bytes, fresh: bytes) -> bool:
    """Whether the photo says anything else than when our sidecar was made, apart from its people."""
    root, keywords = rdf.parse(packet), read_packet("xmp", fresh, 1).fields.get("keywords")
    has_new_keywords = bool(keywords and _checksum(keywords) not in _repeated(root))
    return has_new_keywords or _copied_properties(root) != _copied_properties(rdf.parse(fresh))


def with_lost(packet: bytes, earlier: bytes) -> bytes:
    """The packet with the properties that only the earlier one has, besides regions and facefolio's notes."""
    root = rdf.parse(packet)
    there = {key for holder in rdf.descriptions(root) for key in (*holder.attrib, *(c.tag for c in holder))}
    there |= set(map(rdf.tag, _OWN))
    lost = rdf.new_description(root)
    _copy(rdf.parse(earlier), lost, lambda key: key not in there)
    return rdf.written(root) if len(lost) or len(lost.attrib) > 1 else packet


def with_corrections(packet: bytes, fresh: bytes) -> bytes:
    """Our sidecar after another program has written to it, with the fields that have changed in the photo.

    A field in which that program has changed, added or removed anything is left as it is.
    """
    root, photo = rdf.parse(packet), rdf.parse(fresh)
    before = _repeated(root)
    said, now = (dict(read_packet("xmp", each, 1).fields) for each in (packet, fresh))
    repeated = set(before)
    for name, keys in _FOLLOWING.items():
        old, new = said.get(name), now.get(name)
        if not before or not new or _checksum(new) in before or (old and _checksum(old) not in before):
            continue
        held, in_photo = _parts(root, keys, but=old), _parts(photo, keys)
        # A photo that has only lost something, as the typed date beside its scanner's, corrects nothing.
        if not held <= before or in_photo <= _parts(root, keys):
            continue
        for holder, key in product(rdf.descriptions(root), keys):
            rdf.remove_value(holder, key)
        _copy(photo, rdf.new_description(root), set(map(rdf.tag, keys)).__contains__)
        said[name] = new
        repeated -= held if old in said.values() else {*held, _checksum(old or "")}
        repeated |= {_checksum(new), *in_photo}
    return packet if repeated == before else _with_repeated(root, repeated)


def with_new_people(packet: bytes, fresh: bytes, is_wanted: Callable[[str], bool]) -> bytes:
    """Likewise with those whom the photo's tags have listed since. Whom that program removed stays out."""
    root, photo = rdf.parse(packet), rdf.parse(fresh)
    if not (before := _repeated(root)):
        return packet
    own = read_packet("xmp", packet, 1).people
    listed = (name for name in read_packet("xmp", fresh, 1).people if name not in own and is_wanted(name))
    if not (new := [name for name in listed if _checksum(name) not in before]):
        return packet
    for key in (*TAG_LISTS, *PEOPLE):
        held = rdf.texts(root, key)
        added = [tag for tag in rdf.texts(photo, key) if re.split("[/|]", tag)[-1] in new and tag not in held]
        if added:
            for holder in rdf.descriptions(root):
                rdf.remove_value(holder, key)
            entries = rdf.add(
                rdf.add(rdf.new_description(root), key), "rdf:Seq" if "digiKam" in key else "rdf:Bag"
            )
            for tag in held + added:
                rdf.add(entries, "rdf:li").text = tag
    return _with_repeated(root, before | set(map(_checksum, new)))


def _note(root: Element, name: str, text: str) -> None:
    holder = rdf.first(root, name)
    (rdf.add(rdf.descriptions(root)[-1], name) if holder is None else holder).text = text


def _copied_properties(root: Element) -> dict[object, object]:
    """Those that an export never changes."""
    found: dict[object, object] = {}
    for holder in rdf.descriptions(root):
        found.update(holder.items())
        for child in holder.findall("*"):
            found[child.tag] = [(each.items(), (each.text or "").strip()) for each in child.iter()]
    of_people = *TAG_LISTS, *PEOPLE, DETAILS, CATEGORIES, "MP:RegionInfo"
    changing = set(map(rdf.tag, (*_OWN, *of_people, "tiff:Orientation", "rdf:about")))
    return {key: value for key, value in found.items() if key not in changing}


def _with_repeated(root: Element, checksums: set[str]) -> bytes:
    rdf.remove_value(root, _REPEATS)
    rdf.add(rdf.descriptions(root)[-1], _REPEATS).text = " ".join(sorted(checksums))
    return rdf.written(root)


def _parts(root: Element, keys: Sequence[str], but: str | None = None) -> set[str]:
    """The checksum of each value with its key, so that a part of a place is never taken for the whole."""
    return {_checksum(f"{key} {text}") for key in keys for text in rdf.texts(root, key) if text != but}


def _repeated(root: Element) -> set[str]:
    return {each for holder in rdf.descriptions(root) for each in rdf.value(holder, _REPEATS).split()}


def _copy(root: Element, description: Element, is_wanted: Callable[[object], bool]) -> None:
    """Some of a packet's properties into another's description."""
    for holder in rdf.descriptions(root):
        description.attrib.update({key: text for key, text in holder.items() if is_wanted(key)})
        description.extend([deepcopy(child) for child in holder if is_wanted(child.tag)])


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
