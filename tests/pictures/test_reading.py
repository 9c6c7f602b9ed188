"""A picture, however it was saved, reads as the plain one does."""

import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from facefolio.errors import BadInput, NotAPicture, WrongCall
from facefolio.pictures import read_pages, read_picture
from tests.pictures.files import camera_raw, encrypted, scanned_pdf, typeset_pdf

pillow_heif.register_heif_opener()

# How a camera stores an upright picture under each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture(scope="module")
def plain(astronaut):
    return astronaut[:192, 128:288].copy()


def saved(pixels, kind, mode=None, **options):
    image, file = Image.fromarray(np.ascontiguousarray(pixels)), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def difference(image, expected):
    picture = read_picture(image)
    assert picture.size == expected.shape[1::-1]
    return np.abs(picture.pixels().astype(int) - np.atleast_3d(expected)).mean()


def tagged(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


@pytest.mark.parametrize(
    "kind", ["JPEG", "PNG", "TIFF", "HEIF", "AVIF", "WEBP", "JPEG2000", "GIF", "BMP", "PPM"]
)
def test_formats_are_told_by_content(plain, kind, tmp_path):
    path = tmp_path / "scan #1.dat"
    path.write_bytes(saved(plain, kind))
    assert difference(path, plain) < 6
    assert read_picture(path).size == (160, 192)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_is_turned_once(plain, kind, orientation):
    content = saved(STORED[orientation](plain), kind, exif=tagged(orientation))
    assert difference(content, plain) < 6
    assert difference(Image.open(io.BytesIO(content)), plain) < 6


def test_a_heic_turned_by_only_its_container_or_only_its_exif(plain):
    both = saved(STORED[6](plain), "HEIF", exif=tagged(6))
    container_only = both.replace(tagged(6)[6:], tagged(1)[6:])
    exif_only = saved(STORED[6](plain), "HEIF", exif=tagged(1)).replace(tagged(1)[6:], tagged(6)[6:])
    assert len({both, container_only, exif_only}) == 3
    assert difference(container_only, plain) < 6
    assert difference(exif_only, plain) < 6


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P"), ("TIFF", "LAB")]
)
def test_colour_modes(plain, kind, mode):
    assert difference(saved(plain, kind, mode), plain) < 16


@settings(max_examples=60)
@given(
    st.sampled_from([(37, 50), (37, 50, 3)]),
    st.sampled_from([None, "lzw", "zlib", "packbits"]),
    st.sampled_from([None, (16, 16)]),
    st.sampled_from("<>"),
    st.booleans(),
)
def test_a_scanners_tiff_has_exactly_its_pixels_however_it_is_stored(shape, compression, tile, order, deep):
    """A photo is known again by their hash."""
    pixels, file = np.random.default_rng(0).integers(0, 256, shape, np.uint8), io.BytesIO()
    samples = pixels.astype(np.uint16) * 257 if deep else pixels
    tifffile.imwrite(file, samples, compression=compression, tile=tile, byteorder=order)
    assert difference(file.getvalue(), pixels) == 0


def test_an_uncompressed_tiff_is_read_strip_by_strip_where_they_do_not_follow_each_other():
    pixels = np.random.default_rng(0).integers(0, 256, (8, 50, 3), np.uint8)
    tifffile.imwrite(file := io.BytesIO(), pixels, rowsperstrip=4)
    with pytest.raises(BadInput, match="cut-off"):
        read_picture(file.getvalue()[:-100]).pixels()
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        starts = tiff.pages[0].tags["StripOffsets"]
        starts.overwrite(starts.value[::-1])
    assert difference(file.getvalue(), np.roll(pixels, 4, axis=0)) == 0


def test_one_bit_fax(plain):
    ink = plain.mean(axis=2) > 128
    assert difference(saved(ink, "TIFF", compression="group4"), ink * 255) == 0


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("white", [65535, 4095])
@pytest.mark.parametrize("inverted", [False, True])
def test_deep_grey(plain, order, white, inverted):
    grey, file = plain[..., 1], io.BytesIO()
    deep = np.round((255 - grey if inverted else grey) * (white / 255)).astype(np.uint16)
    tifffile.imwrite(file, deep, byteorder=order, photometric="miniswhite" if inverted else "minisblack")
    assert difference(file.getvalue(), grey) < 1


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("depth", [10, 12, 14, "float16", "float32", "float64"])
def test_packed_and_floating_tiff(plain, depth, grey):
    wanted, file = plain[..., 1] if grey else plain, io.BytesIO()
    if isinstance(depth, int):
        deep = np.round(wanted * ((2**depth - 1) / 255)).astype(np.uint16)
        tifffile.imwrite(file, deep, bitspersample=depth)
    else:
        layout = {"photometric": "minisblack" if grey else "rgb", "compression": "zlib", "predictor": True}
        tifffile.imwrite(file, (wanted / 255).astype(depth), **layout)
    assert difference(file.getvalue(), wanted) < 1


def test_rare_tiff_pages_are_turned_and_laid_on_white_paper(plain):
    ink, file = 255 - plain[..., 1], io.BytesIO()
    with tifffile.TiffWriter(file) as tiff:
        strokes = np.dstack([0 * ink, ink]).astype(np.uint16) * 257
        tiff.write(strokes, photometric="minisblack", extrasamples=["unassalpha"], compression="lzw")
        tiff.write(plain)
        planes = np.moveaxis(STORED[6](plain) / np.float32(255), 2, 0)
        tiff.write(planes, photometric="rgb", planarconfig="separate", extratags=[(274, "H", 1, 6)])
    pages = [page.pixels() for page in read_pages(file.getvalue())]
    assert [
        np.array_equal(a, b) for a, b in zip(pages, [plain[..., [1] * 3], plain, plain], strict=True)
    ] == [True] * 3


@pytest.mark.parametrize("dpi", [72, 217, 1200])
def test_a_scanned_pdf_has_the_pixels_of_its_scans(plain, dpi):
    content = scanned_pdf(plain, STORED[6](plain), dpi=dpi)
    assert [(p.page, p.pages, p.size) for p in read_pages(content)] == [
        (1, 2, (160, 192)),
        (2, 2, (192, 160)),
    ]
    assert difference(content, plain) < 3
    assert np.abs(read_picture(content, 2).pixels() - STORED[6](plain).astype(int)).mean() < 3
    with pytest.raises(WrongCall, match="no page 3"):
        read_picture(content, 3)


def test_a_typeset_pdf_is_drawn_as_finely_as_its_picture(plain):
    text, illustrated = read_pages(typeset_pdf(None, plain, inches=2))
    assert (text.is_text, illustrated.is_text) == (True, False)
    assert illustrated.size == pytest.approx((8 * 80, 10 * 80), abs=4)
    for content in (typeset_pdf(None), typeset_pdf(plain, inches=0.7)):  # The second has only a logo.
        with pytest.raises(NotAPicture, match="no scan or photo"):
            read_picture(content)


def test_a_pdf_that_cannot_be_opened_is_named_with_its_cause(plain):
    whole = scanned_pdf(plain, plain)
    for content, cause in (
        (encrypted(whole), "encrypted"),
        (whole[: len(whole) // 2], "cut-off PDF"),
        (b"%PDF-1.7 nothing %%EOF", "damaged"),
    ):
        with pytest.raises(BadInput, match=cause) as error:
            read_picture(content)
        assert not isinstance(error.value, NotAPicture)


@pytest.mark.parametrize("orientation", STORED)
def test_camera_raw_is_developed_and_turned_once(plain, orientation):
    content = camera_raw(np.ascontiguousarray(STORED[orientation](plain)), orientation)
    assert (read_picture(content).size, read_picture(content).orientation) == ((160, 192), orientation)
    for scale in (1, 0.5):
        wanted = cv2.resize(plain, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        assert np.corrcoef(read_picture(content).scaled(scale).ravel(), wanted.ravel())[0, 1] > 0.95


def test_a_raw_file_is_never_taken_for_its_preview(plain):
    assert read_picture(camera_raw(plain, dng=False)).size == (160, 192)
    whole = camera_raw(plain)
    with pytest.raises(BadInput, match="camera raw"):
        read_picture(whole[: len(whole) // 2]).pixels()


def test_deep_grey_is_scaled_by_its_brightest_pixel_wherever_that_lies():
    night = np.full((1024, 8), 3000, np.uint16)
    night[501] = 60_000
    assert difference(saved(night, "PNG"), np.round(night / 257)) == 0


def test_floating_point_grey_may_be_brighter_than_white(plain):
    assert difference(saved(plain[..., 1] / np.float32(235), "TIFF"), plain[..., 1]) < 10


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_48_bit_colour_stored_plane_by_plane(plain, order, compression):
    file, planes = io.BytesIO(), plain.transpose(2, 0, 1).astype(np.uint16) * 256
    tifffile.imwrite(
        file, planes, byteorder=order, compression=compression, planarconfig="separate", photometric="rgb"
    )
    assert difference(file.getvalue(), plain) == 0


def test_a_jpeg_may_lack_its_end_marker_or_go_on_after_it(plain):
    whole = saved(plain, "JPEG")
    for content in (whole[:-2], whole[:-1], whole + b"a phone's notes"):
        assert difference(content, read_picture(whole).pixels()) == 0
    with pytest.raises(BadInput, match="cut-off"):
        read_picture(whole[:-200]).pixels()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damaged_tags_do_not_cost_the_picture(plain, kind):
    assert difference(saved(plain, kind, exif=b"Exif\0\0not what it should be"), plain) < 6


def test_a_png_may_have_its_tags_after_its_pixels(plain):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    bare = saved(STORED[6](plain), "PNG")
    tags = chunk(b"eXIf" + tagged(6)[6:]) + chunk(b"iTXtXML:com.adobe.xmp\0\0\0\0\0<packet/>")
    content = bare[:-12] + tags + bare[-12:]
    assert difference(content, plain) == 0
    assert read_picture(content).xmp == b"<packet/>"


def test_32_bit_grey(plain):
    grey, file = plain[..., 1].copy(), io.BytesIO()
    grey[0, 0] = 255
    tifffile.imwrite(file, grey.astype(np.uint32) * 0x01010101)
    assert difference(file.getvalue(), grey) < 1


def test_compressed_48_bit_colour(plain):
    file = io.BytesIO()
    tifffile.imwrite(file, plain.astype(np.uint16) * 257, compression="zlib")
    assert difference(file.getvalue(), plain) == 0


@pytest.mark.parametrize("white", [1023, 4095, 16383])
@pytest.mark.parametrize("layout", [".png", ".ppm", ".tif", "planes"])
def test_fewer_bits_of_colour_in_a_16_bit_file(plain, white, layout):
    deep, file = np.round(plain * (white / 255)).astype(np.uint16), io.BytesIO()
    if layout == "planes":
        tifffile.imwrite(file, deep.transpose(2, 0, 1), planarconfig="separate", photometric="rgb")
    else:
        file.write(cv2.imencode(layout, deep[..., ::-1])[1])
    assert difference(file.getvalue(), plain) == 0


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_strokes_on_a_transparent_ground_are_on_white_paper(mode):
    drawing = np.zeros((40, 50, 4), np.uint8)
    drawing[10:12, :, 3] = 255
    assert difference(saved(drawing, "PNG", mode), 255 - drawing[..., 3]) == 0


def test_a_tiff_has_pages_and_its_preview_is_not_one(plain):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as tiff:
        tiff.write(plain)
        tiff.write(plain[::4, ::4], subfiletype=1)
        tiff.write(plain[:100, :, 0])
    pages = list(read_pages(file.getvalue()))
    assert [(page.page, page.pages, page.size) for page in pages] == [(1, 2, (160, 192)), (2, 2, (160, 100))]
    assert (pages[1].pixels()[..., 0] == plain[:100, :, 0]).all()
    with pytest.raises(WrongCall, match="no page 3"):
        read_picture(file.getvalue(), page=3)


@pytest.mark.parametrize("orientation", STORED)
def test_a_patch_from_a_reduced_jpeg_lies_where_it_should(orientation):
    sheet = np.zeros((3001, 4003), np.uint8)
    sheet[2000:2160, 3000:3160] = 255
    patch = read_picture(saved(STORED[orientation](sheet), "JPEG", exif=tagged(orientation))).patch(
        np.array([[8.0, 0, 2880], [0, 8, 1880]]), 50
    )[..., 0]
    rows, columns = np.indices(patch.shape)
    middle = [np.average(axis, weights=patch) * 8 for axis in (columns, rows)]
    assert middle == pytest.approx([3079.5 - 2880, 2079.5 - 1880], abs=0.6)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.jpg", b"", "empty"),
        ("notes.jpg", b"Aunt Ada, 1880", "no known format"),
        ("shot.NEF", b"II*\0\x08\0\0\0", "camera raw"),
        ("layers.psd", b"8BPS", "cannot be read"),
    ],
)
def test_what_claims_to_be_a_picture_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=cause) as error:
        read_picture(tmp_path / name)
    assert not isinstance(error.value, NotAPicture)


@pytest.mark.parametrize("content", [b"", b"BMW dealers, 1931", b"P1 is the first page"])
def test_other_files_are_not_pictures(tmp_path, content):
    (tmp_path / "notes.txt").write_bytes(content)
    with pytest.raises(NotAPicture):
        read_picture(tmp_path / "notes.txt")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_half_a_file_is_refused(plain, kind):
    content = saved(plain, kind)
    with pytest.raises(BadInput, match="cut-off"):
        read_picture(content[: len(content) // 2]).pixels()


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


def test_the_size_limit_is_read_from_the_header():
    assert read_picture(png_header(25_000, 20_000)).size == (25_000, 20_000)
    with pytest.raises(BadInput, match="600 megapixels"):
        read_picture(png_header(30_000, 30_000))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP"])
def test_pillows_own_limit_refuses_nothing_and_is_left_as_it_was(kind, monkeypatch):
    content = saved(np.zeros((24, 16, 3), np.uint8), kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert read_picture(content).pixels().shape == (24, 16, 3)
    assert Image.MAX_IMAGE_PIXELS == 100


def test_a_108_megapixel_scan_takes_bounded_memory(astronaut, tmp_path):
    resource = pytest.importorskip("resource", reason="measures memory as Unix reports it")
    scan = ImageOps.pad(Image.fromarray(astronaut), (12_000, 9_000), Image.Resampling.NEAREST)
    scan.save(tmp_path / "scan.tif")
    program = (
        "import sys, resource, facefolio; from PIL import Image; limit = Image.MAX_IMAGE_PIXELS;"
        "faces = facefolio.find_faces(sys.argv[1]); assert Image.MAX_IMAGE_PIXELS == limit;"
        f"print(len(faces), resource.getrusage({resource.RUSAGE_SELF}).ru_maxrss)"
    )
    # Through a shell, since a process inherits its parent's peak.
    command = ["sh", "-ec", '"$@"; true', "sh", sys.executable, "-W", "error", "-c", program]
    count, peak = subprocess.check_output([*command, tmp_path / "scan.tif"]).split()
    assert int(count) == 1
    assert int(peak) * (1 if sys.platform == "darwin" else 1024) < 1.5e9


@settings(max_examples=150)
@given(
    st.sampled_from(["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF"]), st.integers(8, 150), st.binary(max_size=2)
)
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_header_gives_pixels_or_a_cause(kind, at, damage):
    content = saved(np.random.default_rng(0).integers(0, 256, (24, 16, 3), np.uint8), kind)
    try:
        picture = read_picture(content[:at] + damage + content[at + len(damage) :])
        if max(picture.size) < 2000:
            assert picture.pixels().shape == (*picture.size[::-1], 3)
    except BadInput as error:
        assert str(error)


def test_an_array_must_be_eight_bit_pixels():
    with pytest.raises(WrongCall, match="float64"):
        read_picture(np.zeros((10, 10, 3)))


def test_files_that_real_programs_wrote(data):
    for path in data.glob("formats/*"):
        pixels = read_picture(path).pixels()
        assert pixels.shape[1::-1] == ImageOps.exif_transpose(Image.open(path)).size
        assert pixels.std() > 10
