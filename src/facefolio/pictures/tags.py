"""All that a photo's own tags and the files beside it say: names, date, caption, place and keywords."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO, Any, TypeAlias

from PIL import ExifTags, Image

from facefolio.errors import BadInput
from facefolio.pictures.code_pages import tag_text
from facefolio.pictures.companions import PICASA, companions_of, content_of, read_picasa, read_takeout
from facefolio.pictures.formats import format_of, open_image, read_tags
from facefolio.pictures.keyword_paths import people_in_keywords
from facefolio.pictures.regions import Source, is_early
from facefolio.pictures.tag_dates import CAMERA, SCANNER, as_xmp_date, date_taken

FILE_SOURCES = "xmp", "iptc", "exif", "picasa", "takeout", CAMERA

# What cameras and programs write where a caption could be.
_FILLER = re.compile(
    r"(\w+ )*(digital (still )?camera|(scanner|mfp) image)|\w+ dsc|samsung( camera pictures)?"
    r"|default|picasa|untitled"
    r"|image|scanned (image|document)|created with (the )?gimp|screenshot|exif_jpeg_\w+|cof|dav|mde|sdr|oznor"
    r"|processed with vsco.*|<(?!(p|b|i|a|div|span|strong|em)[ >]).*"
    r"|(dcim\W|imagej=|\{|\[null|lead technologies|scanned (by|with) \w*scan).*",
    re.I | re.S,
)
_EXTENDED = b"http://ns.adobe.com/xmp/extension/\0"
_GIF_XMP = re.compile(rb"\x0bXMP DataXMP([^\x01]*)")  # What follows the packet begins with a byte of 1.
# What the boxes of a JPEG 2000 file that hold tags begin with.
_XMP_BOX = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_IPTC_BOX = b"uuid" + bytes.fromhex("33c7a4d2b81d4723a0baf1a3e097ad38")
_EXIF_BOX = b"uuidJpgTiffExif->JP2"
_IPTC_RESOURCE = b"8BIM\4\4\0\0"  # Photoshop's wrapping. A length of four bytes follows.
_IPTC = {
    "date": [55, 60],
    "digitised": [62, 63],
    "caption": [120],
    "title": [5],
    "place": [92, 90, 95, 101],
    "keywords": [25],
    "creator": [80],
    "rights": [116],
    # These are only repeated in a new sidecar, which would hide them from digiKam.
    "object name": [5],
    "location": [92],
    "city": [90],
    "state": [95],
    "country": [101],
    "country code": [100],
    "headline": [105],
    "instructions": [40],
    "credit": [110],
    "source": [115],
    "reference": [103],
    "creator's title": [85],
    "caption writer": [122],
    "urgency": [10],
    "category": [15],
    "categories": [20],
}

_Reader: TypeAlias = Callable[[], Source | None]
_Submit: TypeAlias = Callable[..., _Reader]


@dataclass
class Tags:
    sources: list[Source] = field(default_factory=list)  # The most believed first.
    problems: list[str] = field(default_factory=list)  # Why a source could not be read.
    orientation: int = 1


def read_sources(path: Path, content: bytes, *, beside: bool = True, submit: _Submit = partial) -> Tags:
    """`beside` is False where the photo is known to have no companion files.

    `submit` can hand a PDF to a worker, since a damaged one may crash whatever opens it.
    """
    return _read_sources(path, BytesIO(content), content, beside=beside, submit=submit)


def sources_of_file(path: Path) -> Tags:
    """Without reading the whole of a large scan. Pillow needs a true file, and takes no map of one."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        return _read_sources(path, file, content, beside=True, submit=partial)


def _read_sources(
    path: Path, file: IO[bytes], content: bytes | mmap, *, beside: bool, submit: _Submit
) -> Tags:
    orientation, embedded, older = _own_tags(path, file, content, submit)
    tags = Tags(orientation=orientation)
    companions = companions_of(path) if beside else []
    readers = {each.name: partial(_from_companion, each, path, orientation) for each in companions}
    for name, read in (readers | {path.name: embedded}).items():
        try:
            tags.sources += filter(None, [read()])
        except (BadInput, OSError) as error:
            tags.problems.append(f"nothing was read from the tags in {name}: {error}")
    for read_older in older:
        with suppress(Exception):  # Pillow raises all kinds for damaged tags, which are common in old files.
            tags.sources += filter(None, [read_older()])
    if any(source.packet and not source.is_in_the_photo for source in tags.sources):
        from facefolio.pictures.xmp_repeats import without_repeats

        in_photo = {name for source in tags.sources if source.is_in_the_photo for name in source.fields}
        tags.sources = [without_repeats(source, in_photo) for source in tags.sources]
    return tags


def fields_of(sources: Sequence[Source]) -> dict[str, tuple[str, str]]:
    """The date, caption, title, comment, place and keywords, each with the source that it is taken from."""
    chosen = {}
    for source in reversed(sources):
        for name in source.fields.keys() & {"caption", "title", "comment", "place"}:
            if not _FILLER.fullmatch(source.fields[name]):
                chosen[name] = source.fields[name], source.label
    for name in ("title", "comment"):  # Those of Windows stand in for a caption where there is none.
        if "caption" in chosen and chosen.get(name) == (chosen["caption"][0], "exif"):
            del chosen[name]
    if others := _other_captions(sources):
        comments = dict(filter(None, [chosen.get("comment"), *others]))
        chosen["comment"] = "; ".join(comments), next(iter(comments.values()))
    # Programs repeat each face's name as a keyword.
    names = {region.name for source in sources for region in source.regions or ()}
    tagged = [source for source in sources if "keywords" in source.fields]
    if words := [
        word for source in tagged for word in source.fields["keywords"].split("; ") if word not in names
    ]:
        chosen["keywords"] = "; ".join(dict.fromkeys(words)), tagged[0].label
    return chosen | ({"date": date} if (date := date_taken(sources)) else {})


def _other_captions(sources: Sequence[Source]) -> list[tuple[str, str]]:
    """Programs that each write one kind of tag leave several captions. A sidecar's corrects the photo's."""
    told = [s for s in sources if "caption" in s.fields and not _FILLER.fullmatch(s.fields["caption"])]
    is_corrected = any(source.label == "xmp" and not source.is_in_the_photo for source in told)
    kept: list[tuple[str, str]] = []
    for source in (source for source in told if not (is_corrected and source.is_in_the_photo)):
        caption = source.fields["caption"]
        if not any(_is_copy(caption, known) for known, _ in kept):
            kept.append((caption, source.label))
    return kept[1:]


def _is_copy(text: str, original: str) -> bool:
    """Older tags cut a text short, and put question marks or other letters for its accents."""
    plain, whole = (re.sub(r"[^a-z0-9]", "", each.casefold()) for each in (text, original))
    is_latin = 2 * len(plain) > len(re.sub(r"[\W_]", "", text))
    return plain in whole if is_latin else text.strip("? ") in original


def repeated_fields(sources: Sequence[Source]) -> dict[str, str]:
    """What the photo's IPTC and EXIF say, for a new sidecar. The dates are as XMP writes them.

    IPTC's date is `created` too: beside a scanner's in EXIF, it is the one that somebody typed.
    """
    iptc, exif = (next((s.fields for s in sources if s.kind == kind), {}) for kind in ("iptc", "exif"))
    created, taken = (as_xmp_date(fields.get("date", "")) for fields in (iptc, exif))
    fields = {**exif, **iptc, "date": taken or created, "created": created}
    return {name: value for name, value in fields.items() if value}


def _own_tags(
    path: Path, file: IO[bytes], content: bytes | mmap, submit: _Submit
) -> tuple[int, _Reader, list[_Reader]]:
    """A file's orientation, the reader of its XMP, and those of its older kinds of tags."""
    kind = format_of(file, path.name)
    if kind == "PDF":
        return 1, submit(_from_pdf, content[:]), []
    if kind == "RAW":
        from facefolio.pictures.raw import raw_picture

        orientation, exif, packet = raw_picture(content).orientation, Image.Exif(), None
        with suppress(Exception):  # Only those that are built like a TIFF have tags that Pillow finds.
            file.seek(0)
            exif.load_from_fp(file)
            packet = exif.get(ExifTags.Base.XMLPacket)
        older: list[_Reader] = [
            lambda: _from_iptc(_iptc_of(open_image(file, "TIFF", None), content)),
            partial(_from_exif, exif),
        ]
        return orientation, partial(_from_packet, packet, orientation), older
    image = open_image(file, kind, path.name)
    orientation, _, packet = read_tags(image, content)
    if kind == "JPEG2000":  # Pillow finds none of its tags.
        packet = _box(content, _XMP_BOX)
    if kind == "GIF" and (found := _GIF_XMP.search(content)):
        packet = found[1]
    older = [
        lambda: _from_iptc(_iptc_of(image, content)),
        lambda: _from_exif(_exif_of(image, content)),
    ]
    return orientation, lambda: _from_packet(_whole_packet(image, packet), orientation), older


def _box(content: bytes | mmap, start: bytes) -> bytes:
    """The rest of the JPEG 2000 box that begins so. Its length stands before that."""
    if (at := content.find(start)) < 4:
        return b""
    return content[at + len(start) : at - 4 + int.from_bytes(content[at - 4 : at])]


def _from_companion(companion: Path, photo: Path, orientation: int) -> Source | None:
    written, changed = (max(path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in (companion, photo))
    source = _read_companion(companion, photo, orientation)
    return source and replace(source, is_newer_than_the_photo=written > changed)


def _read_companion(companion: Path, photo: Path, orientation: int) -> Source | None:
    if companion.name in PICASA:
        return read_picasa(companion, photo.name, orientation)
    if companion.suffix == ".json":
        return read_takeout(companion, photo.name)
    from facefolio.pictures.xmp import read_packet  # Most photos never need lxml.

    is_short = companion.stem != photo.name
    source = read_packet("xmp short" if is_short else "xmp", content_of(companion), orientation)
    # A raw file's sidecar has the same short name.
    owner = source.fields.get("sidecar for", photo.suffix[1:]).casefold().replace("jpeg", "jpg")
    return None if is_short and owner != photo.suffix[1:].casefold().replace("jpeg", "jpg") else source


def _from_packet(packet: object, orientation: int) -> Source | None:
    if not (isinstance(packet, bytes) and packet):
        return None
    from facefolio.pictures.xmp import read_packet

    return read_packet("xmp embedded", packet, orientation)


def _from_pdf(content: bytes) -> Source | None:
    """Its title and later dates tell of the scanning, and a box would have no page: these are left out."""
    from facefolio.pictures.pdf import pdf_tags

    packet, properties = pdf_tags(content)
    xmp = _from_packet(packet, 1) or Source("xmp embedded")
    listed = xmp.fields.get("keywords", "").split("; ")
    # Programs repeat the list in the properties, where a comma within a keyword parts it.
    parts = {part.strip() for word in listed for part in word.split(",")}
    further = (word for word in map(str.strip, re.split("[;,]", properties["Keywords"])) if word not in parts)
    fields = {
        "caption": properties["Subject"].strip(),
        "keywords": "; ".join(filter(None, [*listed, *further])),
    }
    fields |= {name: xmp.fields[name] for name in xmp.fields.keys() & {"caption", "place"}}
    fields["date"] = date if is_early(date := xmp.fields.get("date", "")) else ""
    people = *xmp.people, *(region.name for region in xmp.regions or () if region.name)
    return _source(xmp.kind, fields, people)


def _whole_packet(image: Image.Image, packet: bytes | None) -> bytes | None:
    if not packet:
        return None
    from facefolio.pictures.xmp import joined

    # What does not fit a JPEG's segment follows in parts: each has an id, the whole length, and its offset.
    segments = (
        data[len(_EXTENDED) :] for _, data in getattr(image, "applist", ()) if data.startswith(_EXTENDED)
    )
    parts = sorted((part[36:40], part[40:]) for part in segments if part[:32] in packet)
    return joined(packet, b"".join(data for _, data in parts)) if parts else packet


def _iptc_of(image: Any, content: bytes | mmap) -> Mapping[Any, Any]:
    """The value or values of each pair of record and dataset."""
    if image.format == "JPEG2000":
        return _datasets(_box(content, _IPTC_BOX))
    if profile := image.info.get("Raw profile type iptc"):  # A PNG's: three lines, then hex digits.
        data = bytes.fromhex(profile.split("\n", 3)[3])
        return _datasets(data[12:] if data.startswith(_IPTC_RESOURCE) else data)
    if "photoshop" not in image.info and image.format != "TIFF":
        return {}
    from PIL.IptcImagePlugin import getiptcinfo

    return getiptcinfo(image) or {}


def _datasets(data: bytes) -> Mapping[Any, Any]:
    record, stream = defaultdict(list), BytesIO(data)
    while len(head := stream.read(5)) == 5:
        record[head[1], head[2]].append(stream.read(int.from_bytes(head[3:])))
    return record


def _from_iptc(record: Mapping[Any, Any]) -> Source | None:
    def values(numbers: list[int]) -> Iterator[str]:
        for number in numbers:
            given = record.get((2, number)) or []
            yield from filter(None, map(tag_text, given if isinstance(given, list) else [given]))

    fields = {
        name: (", " if name == "place" else "; ").join(values(numbers)) for name, numbers in _IPTC.items()
    }
    for name in ("date", "digitised"):
        fields[name] = re.sub(r"^(\d{4})(\d\d)(\d\d); (\d\d)(\d\d)", r"\1-\2-\3T\4:\5:", fields[name])
    return _source("iptc", fields)


def _exif_of(image: Image.Image, content: bytes | mmap) -> Image.Exif:
    if image.format != "JPEG2000":
        return Image.Image.getexif(image)
    exif = Image.Exif()
    exif.load(_box(content, _EXIF_BOX))
    return exif


def _from_exif(exif: Image.Exif) -> Source | None:
    names = ExifTags.Base
    tags = ChainMap(exif.get_ifd(ExifTags.IFD.Exif), exif)  # Pillow warns if a TIFF's IPTC is decoded too.

    def text(tag: int) -> str:
        value = tags.get(tag, "")
        return tag_text(value.encode("latin-1") if isinstance(value, str) else value)

    def typed_in_windows(tag: int) -> str:
        value = tags.get(tag)
        return value.decode("utf-16-le", "replace").strip("\0 ") if isinstance(value, bytes) else ""

    windows = {"comment": typed_in_windows(names.XPComment), "title": typed_in_windows(names.XPTitle)}
    comment = _user_comment(tags.get(names.UserComment))
    # Cameras keep notes of their own in the user's comment.
    captions = text(names.ImageDescription), *windows.values(), "" if names.ExposureTime in tags else comment
    caption = next((each for each in captions if each and not _FILLER.fullmatch(each)), "")
    is_scan = tags.get(names.FileSource) in (1, 2, b"\1", b"\2")
    software = text(names.Software) if SCANNER.search(text(names.Software)) else ""
    fields = {
        "date": text(names.DateTimeOriginal),
        "digitised": text(names.DateTimeDigitized),
        "saved": text(names.DateTime),
        "device": "scanner" if is_scan else f"{text(names.Make)} {text(names.Model)} {software}".strip(),
        "caption": caption,
        "user comment": comment,
        **windows,
        "keywords": "; ".join(filter(None, map(str.strip, typed_in_windows(names.XPKeywords).split(";")))),
        "creator": text(names.Artist),
        "rights": text(names.Copyright),
    }
    return _source("exif", fields)


def _user_comment(value: object) -> str:
    """Eight bytes name its encoding. Programs write UTF-16 in either order, whatever the file's own is."""
    if not isinstance(value, bytes):
        return ""
    if value.startswith(b"UNICODE"):
        is_big = len(set(value[8::2])) < len(set(value[9::2]))  # The high bytes of one script vary little.
        text = value[8:].decode("utf-16-be" if is_big else "utf-16-le", "replace").strip("\0\ufeff ")
    else:
        text = tag_text(value[8:]) if value.startswith((b"ASCII", bytes(8))) else ""
    return text if "".join(text.split()).isprintable() and "\ufffd" not in text else ""


def _source(kind: str, fields: Mapping[str, str], people: tuple[str, ...] = ()) -> Source | None:
    filled = {name: value for name, value in fields.items() if value}
    people = tuple(dict.fromkeys([*people, *people_in_keywords(filled.get("keywords", "").split("; "))[0]]))
    return Source(kind, people=people, fields=filled) if filled or people else None
