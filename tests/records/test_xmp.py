"""exiftool writes what we read, and reads what we write."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from facefolio import Gallery
from facefolio.errors import BadInput
from facefolio.pictures.regions import Region
from facefolio.pictures.xmp import read_regions
from facefolio.pictures.xmp_writing import with_regions
from tests.records.collection import face_in, picture, save

T = Image.Transpose
# What a camera would have stored, for each orientation to show the picture upright.
STORED = {
    1: None,
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}
LEFT_FACE = (45, 60, 155, 170)

DIGIKAM = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"
 xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:a="http://ns.adobe.com/xmp/sType/Area#"
 xmlns:MP="http://ns.microsoft.com/photo/1.2/" xmlns:MPRI="http://ns.microsoft.com/photo/1.2/t/RegionInfo#"
 xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#">
<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag>
<rdf:li><rdf:Description r:Name="{0}" r:Type="Face">
<r:Area a:x="0.23" a:y="0.36" a:w="0.28" a:h="0.42"/></rdf:Description></rdf:li>
<rdf:li><rdf:Description r:Name="Rex" r:Type="Pet">
<r:Area a:x="0.67" a:y="0.36" a:w="0.28" a:h="0.42"/></rdf:Description></rdf:li>
</rdf:Bag></r:RegionList></r:Regions>
<MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
<rdf:li MPReg:PersonDisplayName="{0}" MPReg:Rectangle="0.09, 0.15, 0.28, 0.42"/>
</rdf:Bag></MPRI:Regions></MP:RegionInfo>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


@pytest.fixture(scope="module")
def exiftool():
    if not (program := shutil.which("exiftool")):
        pytest.skip("needs exiftool, as an independent reader and writer of XMP")
    return lambda *arguments: (
        subprocess.run([program, *map(str, arguments)], check=True, capture_output=True).stdout
    )


def as_stored(image, orientation):
    return image if STORED[orientation] is None else image.transpose(STORED[orientation])


def stored_area(box, size, orientation):
    """Where a box lies in the stored pixels, found by turning a mask of it."""
    mask = Image.new("1", size)
    mask.paste(1, (box[0], box[1], box[0] + box[2], box[1] + box[3]))
    mask = as_stored(mask, orientation)
    (left, top, right, bottom), (width, height) = mask.getbbox(), mask.size
    return {
        "X": (left + right) / 2 / width,
        "Y": (top + bottom) / 2 / height,
        "W": (right - left) / width,
        "H": (bottom - top) / height,
    }


@pytest.fixture
def pair(tmp_path, orl):
    """A photo of two, of whom digiKam has named the left one."""
    photo = save(tmp_path / "photos" / "pair.jpg", orl["s5"][0], orl["s6"][0])
    tag(photo, "Ann Lee")
    return photo


def tag(photo, name):
    photo.with_name(f"{photo.name}.xmp").write_text(DIGIKAM.format(name), encoding="utf-8")


def test_all_eight_orientations_in_and_out(tmp_path, orl, exiftool):
    upright, commands = picture(orl["s5"][0], orl["s6"][0]), []
    for orientation in STORED:
        exif = Image.Exif()
        exif[0x0112] = orientation
        photo = tmp_path / f"{orientation}.jpg"
        as_stored(upright, orientation).save(photo, exif=exif)
        x, y, w, h = stored_area(LEFT_FACE, upright.size, orientation).values()
        mwg = f"-RegionInfo={{RegionList=[{{Name=Ann Lee,Type=Face,Area={{X={x},Y={y},W={w},H={h}}}}}]}}"
        corner = f"{x - w / 2}|, {y - h / 2}|, {w}|, {h}"
        microsoft = f"-RegionInfoMP={{Regions=[{{PersonDisplayName=Ann Lee,Rectangle={corner}}}]}}"
        commands += ["-overwrite_original", mwg if orientation % 3 else microsoft, photo, "-execute"]
    exiftool(*commands[:-1])
    photos = {path: path.read_bytes() for path in tmp_path.glob("*.jpg")}

    with Gallery(tmp_path / "gallery" / "g.db") as gallery:
        assert sum(added.names for added in gallery.add(sorted(photos), jobs=1)) == 8
        assert [face_in(gallery, n).person for n in STORED] == ["Ann Lee"] * 8
        gallery.name([face_in(gallery, n, 1).id for n in STORED], "Zoë <&> 김")
        assert [file.status for file in gallery.export("xmp")] == ["written"] * 8
        assert [file.status for file in gallery.export("xmp")] == ["unchanged"] * 8
        read = json.loads(exiftool("-j", "-struct", *(tmp_path / f"{n}.jpg.xmp" for n in STORED)))
        for orientation, tags in zip(STORED, read, strict=True):
            areas = {region["Name"]: region["Area"] for region in tags["RegionInfo"]["RegionList"]}
            expected = stored_area(face_in(gallery, orientation, 1).box, upright.size, orientation)
            assert areas.keys() == {"Ann Lee", "Zoë <&> 김"}
            assert {key: areas["Zoë <&> 김"][key] for key in expected} == pytest.approx(expected, abs=1e-5)
            size = tags["RegionInfo"]["AppliedToDimensions"]
            assert (size["W"], size["H"]) == as_stored(upright, orientation).size
    assert all(path.read_bytes() == content for path, content in photos.items())


def test_a_sidecar_is_updated_and_keeps_the_rest(location, pair, exiftool):
    with Gallery(location) as gallery:
        gallery.add(pair.parent, jobs=1)
        assert [face_in(gallery, "pair", at).person for at in (0, 1)] == ["Ann Lee", None]
        for name in ("Ann Gray", "Ann Day"):
            gallery.name(face_in(gallery, "pair").id, name)
            assert [file.status for file in gallery.export("xmp")] == ["written"]
        (tags,) = json.loads(exiftool("-j", f"{pair}.xmp"))
        assert (tags["RegionName"], tags["RegionPersonDisplayName"]) == (["Ann Day", "Rex"], "Ann Day")
        assert (tags["Rating"], tags["RegionAppliedToDimensionsW"]) == (4, 540)
        gallery.add(pair.parent, jobs=1)
        assert gallery.conflicts() == []

        gallery.unname(face_in(gallery, "pair").id)
        gallery.export("xmp")
        assert json.loads(exiftool("-j", f"{pair}.xmp"))[0]["RegionName"] == "Rex"
        assert sorted(path.name for path in pair.parent.iterdir()) == ["pair.jpg", "pair.jpg.xmp"]


@pytest.mark.parametrize("noticed_by", ["add", "export"])
def test_neither_side_of_a_disagreement_wins_unasked(location, pair, noticed_by):
    with Gallery(location) as gallery:
        gallery.add(pair.parent, jobs=1)
        tag(pair, "Beatrice Orr")
        if noticed_by == "add":
            assert [added.conflicts for added in gallery.add(pair.parent, jobs=1) if added.faces] == [1]
        assert [file.status for file in gallery.export("xmp")] == ["conflict"]
        assert pair.with_name("pair.jpg.xmp").read_text(encoding="utf-8") == DIGIKAM.format("Beatrice Orr")
        (conflict,) = gallery.conflicts()
        assert (conflict.person, conflict.claimed) == ("Ann Lee", "Beatrice Orr")

        gallery.resolve_conflict(conflict.id, "file")
        assert (face_in(gallery, "pair").person, gallery.conflicts()) == ("Beatrice Orr", [])
        gallery.undo()
        gallery.resolve_conflict(conflict.id, "gallery")
        gallery.export("xmp")
        assert [region.name for region in read_regions(pair.with_name("pair.jpg.xmp").read_bytes(), 1)] == [
            "Ann Lee"
        ]


def test_a_region_waits_for_its_face(tmp_path, pair):
    """Regions first and the face later, or the reverse: one named face."""
    blank = tmp_path / "photos" / "faded.png"
    Image.new("L", (540, 400), 200).save(blank)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(blank, jobs=1)
        tag(blank, "Cy Fox")
        gallery.add(blank, jobs=1)
        assert [mention.person for mention in gallery.photo(blank).appears] == ["Cy Fox"]
        gallery.mark_face(
            blank, [(75, 120), (105, 120), (140, 120), (170, 120), (122, 165), (98, 190), (147, 190)]
        )
        assert ([face.person for face in gallery.list()], gallery.photo(blank).appears) == (["Cy Fox"], ())


def test_a_forgotten_name_does_not_come_back_from_the_file(tmp_path, pair):
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(pair, jobs=1)
        gallery.forget(person="Ann Lee")
        tag(pair, "Ann  Lee")
        gallery.add(pair, jobs=1)
        assert (gallery.people(), len(gallery.list())) == ([], 1)


def test_provisional_names_and_damaged_sidecars_are_left_alone(tmp_path, orl):
    photo = save(tmp_path / "Ann Lee" / "1.jpg", orl["s1"][0])
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(photo, names="folder", jobs=1)
        assert gallery.export("xmp") == []
        assert "Ann Lee" not in gallery.export("csv", tmp_path)[0].path.read_text(encoding="utf-8")
        gallery.confirm(gallery.list()[0].id)
        photo.with_name("1.jpg.xmp").write_text("<x:xmpmeta")
        assert [file.status for file in gallery.export("xmp")] == ["failed"]
        assert photo.with_name("1.jpg.xmp").read_text() == "<x:xmpmeta"


def test_entities_reach_nothing(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    packet = (
        DIGIKAM.format("Ann")
        .replace("<x:xmpmeta", doctype + "<x:xmpmeta")
        .replace("</rdf:Bag>", "&e;</rdf:Bag>")
    )
    with pytest.raises(BadInput, match="DOCTYPE"):
        read_regions(packet.encode(), 1)


@settings(max_examples=300)
@given(
    st.integers(0, 1300),
    st.integers(0, 12),
    st.sampled_from(["", "nan", "-", "1e999", "9", '"', "<", ",", "\0", "é"]),
    st.integers(1, 8),
)
def test_a_mangled_packet_is_read_or_refused(at, cut, noise, orientation):
    whole = DIGIKAM.format("Ann")
    packet, new = (whole[:at] + noise + whole[at + cut :]).encode(), Region("Bo", 0.9, 0.9, 0.1, 0.1)
    try:
        regions = read_regions(packet, orientation) or ()
        written = with_regions(packet, [new], (540, 400), orientation)
    except BadInput:
        return
    assert all(0 < region.w <= 2 and 0 < region.h <= 2 for region in regions)
    assert sorted(region.name for region in read_regions(written, orientation)) == sorted(
        [*(r.name for r in regions), "Bo"]
    )


@pytest.fixture
def tagged_inside(tmp_path, orl):
    """The same photo of two, with its XMP in the file."""
    photo = tmp_path / "photos" / "pair.jpg"
    photo.parent.mkdir()
    picture(orl["s5"][0], orl["s6"][0]).save(photo, xmp=DIGIKAM.format("Ann Lee").encode())
    return photo


@pytest.mark.parametrize("sidecar_without_regions", [False, True])
def test_a_sidecar_hides_nothing_of_the_photos_own(
    tmp_path, tagged_inside, exiftool, sidecar_without_regions
):
    if sidecar_without_regions:
        exiftool("-Rating=4", f"{tagged_inside}.xmp")
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tagged_inside.parent, names="none", jobs=1)
        for at, name in enumerate(("Ann Gray", "Bo Day")):
            gallery.name(face_in(gallery, "pair", at).id, name)
        assert [file.status for file in gallery.export("xmp")] == ["conflict"]
        (tags,) = json.loads(exiftool("-j", f"{tagged_inside}.xmp"))
        assert (tags["Rating"], set(tags["RegionName"]) - {"Rex"}) == (4, {"Ann Lee", "Bo Day"})
        gallery.add(tagged_inside.parent, jobs=1)
        assert [(c.person, c.claimed) for c in gallery.conflicts()] == [("Ann Gray", "Ann Lee")]


def test_a_forgotten_name_is_not_copied_out_of_the_photo(tmp_path, tagged_inside):
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tagged_inside.parent, jobs=1)
        gallery.forget(person="Ann Lee")
        gallery.name(gallery.list()[0].id, "Bo Day")
        written = gallery.export("xmp")[0].path.read_bytes()
    assert (b"Bo Day" in written, b"Ann Lee" in written) == (True, False)


def test_a_region_without_a_face_follows_its_file(tmp_path):
    card = save(tmp_path / "photos" / "card.jpg")
    with Gallery(tmp_path / "g.db") as gallery:
        for name in ("Ann Lee", "Annie Gray"):
            tag(card, name)
            gallery.add(card.parent, jobs=1)
            assert [mention.person for mention in gallery.photo(card).appears] == [name]


def test_a_microsoft_rectangle_that_was_not_turned_with_the_photo_marks_no_second_face():
    packet = DIGIKAM.format("Ann Lee").replace("0.09, 0.15, 0.28, 0.42", "0.53, 0.15, 0.28, 0.42").encode()
    assert read_regions(packet, 1) == (Region("Ann Lee", 0.23, 0.36, 0.28, 0.42),)
    renamed = with_regions(packet, [Region("Bo Day", 0.23, 0.36, 0.28, 0.42)], (540, 400), 1)
    assert (renamed.count(b"Bo Day"), renamed.count(b"Ann Lee")) == (2, 0)
