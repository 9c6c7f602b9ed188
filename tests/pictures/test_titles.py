import subprocess

import pytest
from PIL import Image

from facefolio.pictures.tags import fields_of, read_sources


@pytest.mark.parametrize(("tag", "source"), [("XMP-dc:Title", "xmp"), ("IPTC:ObjectName", "iptc")])
def test_a_title_is_read_beside_the_caption(tmp_path, tag, source):
    fields = fields_of(tagged(tmp_path, f"-{tag}=Uncle Tom", "-XMP-dc:Description=In 1917"))
    assert fields == {"title": ("Uncle Tom", source), "caption": ("In 1917", "xmp")}


def tagged(tmp_path, *arguments):
    path = tmp_path / "tagged.jpg"
    Image.new("RGB", (32, 32)).save(path)
    subprocess.run(["exiftool", "-q", *arguments, path], check=True)
    return read_sources(path, path.read_bytes()).sources


@pytest.mark.parametrize(
    ("charset", "caption"),
    [
        ("Latin", "Irène Müller"),
        ("Latin", "© 1999 Ann Lee"),
        ("Latin2", "Ślub Władysławy w Łodzi"),
        ("Cyrillic", "Бабушка Мария в Москве"),
        ("MacRoman", "Renée Müller à Genève"),
    ],
)
def test_an_older_caption_is_read_in_its_code_page(tmp_path, charset, caption):
    sources = tagged(tmp_path, "-charset", f"iptc={charset}", f"-IPTC:Caption-Abstract={caption}")
    assert fields_of(sources) == {"caption": (caption, "iptc")}


def test_a_tag_that_has_people_under_it_is_no_person(tmp_path):
    tags = "People|Lee", "People|Lee|Ann Lee", "People|Bo Day"
    (source,) = tagged(tmp_path, *(f"-XMP-lr:HierarchicalSubject={tag}" for tag in tags))
    assert source.people == ("Ann Lee", "Bo Day")


@pytest.mark.parametrize(
    ("described", "expected"),
    [
        ("", {"title": "Uncle Tom", "caption": "In 1917"}),
        ("Uncle Tom", {"caption": "Uncle Tom", "comment": "In 1917"}),
    ],
)
def test_a_title_and_a_comment_from_windows_both_arrive(tmp_path, described, expected):
    sources = tagged(tmp_path, "-XPTitle=Uncle Tom", "-XPComment=In 1917", f"-ImageDescription={described}")
    assert {name: value for name, (value, _) in fields_of(sources).items()} == expected


def test_the_iptc_of_a_tiff_is_read_without_a_warning(tmp_path, recwarn):
    Image.new("RGB", (32, 32)).save(path := tmp_path / "scan.tif")
    subprocess.run(["exiftool", "-q", "-IPTC:Caption-Abstract=At the fair", path], check=True)
    assert fields_of(read_sources(path, path.read_bytes()).sources) == {"caption": ("At the fair", "iptc")}
    assert not recwarn.list


@pytest.mark.parametrize(("tag", "field"), [("XPComment", "comment"), ("XPTitle", "title")])
@pytest.mark.parametrize("caption", ["XMP-dc:Description", "IPTC:Caption-Abstract"])
def test_what_was_typed_in_windows_arrives_beside_another_programs_caption(tmp_path, tag, field, caption):
    fields = fields_of(tagged(tmp_path, f"-{tag}=Uncle Tom", f"-{caption}=In 1917"))
    assert (fields["caption"][0], fields[field]) == ("In 1917", ("Uncle Tom", "exif"))
