"""The pages of a PDF file, each drawn by PDFium at the resolution of its scan."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from PIL.PdfParser import PdfParser

from facefolio.errors import BadInput, NotAPicture
from facefolio.pictures.formats import ONLY_TEXT, check_size, decoding
from facefolio.pictures.picture import Level, Picture

_LEAST_COVER = 0.02  # Of a page. A passport photo on A4 covers more, and most logos less.
_LEAST_PIXELS = 80 * 80
_TEXT_SIDE = 1000  # Pixels, for a page without a picture.
_AMPLE = 32_000_000  # Pixels. A small, fine picture does not make its page larger than this.

_pdfium = Lock()  # PDFium allows one thread at a time, even for different files.


class _Parser(PdfParser):
    """Passes over the older properties. exiftool overwrites those of a file that miscounts its objects."""

    def read_trailer(self) -> None:
        super().read_trailer()
        self.trailer_dict.pop(b"Info", None)


def pdf_pages(content: bytes, first: int) -> Iterator[Picture]:
    """From the page numbered `first`. The file is opened anew for each, so that PDFium keeps none."""
    with _opened(content) as document:
        count = len(document)
        if not any(_layout(document, index)[1] for index in range(count)):
            raise NotAPicture(ONLY_TEXT)
    for index in range(first - 1, count):
        with _opened(content) as document:
            size, has_pictures = _layout(document, index)
        check_size(size)
        yield Picture(size, partial(_draw, content, index, size), index + 1, count, is_text=not has_pictures)


def pdf_tags(content: bytes) -> tuple[bytes | None, dict[str, str]]:
    """The document's own XMP packet, not that of a picture in it, and its older properties."""
    with _opened(content) as document:
        return _packet(document) if b"/Metadata" in content else None, document.get_metadata_dict()


def _packet(document: Any) -> bytes | None:
    """PDFium does not hand it out, and Pillow parses only the plain form in which PDFium saves a file."""
    with TemporaryFile() as plain:
        document.save(plain, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
        plain.flush()
        with _Parser(f=plain) as parser:
            stream = parser.root.get(b"Metadata")
            return bytes(parser.read_indirect(stream).decode()) if stream else None


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    with _pdfium, decoding("PDF"):
        # PDFium would mend such a file, and draw blanks for what is lost.
        if b"%%EOF" not in content[-(2**20) :].rstrip(b"\0")[-2048:]:
            raise ValueError("its end is missing")
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise BadInput("an encrypted PDF file: save a copy without its password") from error
            raise
        with closing(document):
            yield document


def _layout(document: Any, index: int) -> tuple[tuple[int, int], bool]:
    """A page's size in pixels, and whether it shows pictures."""
    with closing(document[index]) as page:
        width, height = page.get_size()
        images = [
            (math.prod(image.get_px_size()), _area(image))
            for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        ]
    pixels, covered = (sum(image[part] for image in images) for part in (0, 1))
    has_pictures = pixels >= _LEAST_PIXELS and covered > _LEAST_COVER * width * height
    scale = _TEXT_SIDE / max(width, height)
    if has_pictures:
        # Scanners may store a coarse ground under a fine layer of ink. The finest large one counts.
        largest = max(area for _, area in images)
        finest = max(count / area for count, area in images if area >= largest / 10)
        scale = math.sqrt(min(finest, max(_AMPLE, 2 * pixels) / (width * height)))
    return (max(1, round(width * scale)), max(1, round(height * scale))), has_pictures


def _area(part: Any) -> float:
    """Of an image on its page. Its matrix places a unit square, and so do those of the forms that hold it."""
    matrix = part.get_matrix()
    area: float = abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return area * _area(part.container) if part.container else area


def _draw(content: bytes, index: int, size: tuple[int, int], reduction: int) -> Level:
    """At full size whatever the `reduction`, since PDFium decodes the whole scan either way."""
    raw, pixels = pdfium.raw, np.full((size[1], size[0], 3), 255, np.uint8)
    buffer = np.ctypeslib.as_ctypes(pixels.reshape(-1))
    with (
        _opened(content) as document,
        closing(document[index]) as page,
        closing(pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR, buffer=buffer)) as bitmap,
    ):
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    return Level(pixels)
