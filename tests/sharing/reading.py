"""Reading what was exported, and answering it."""

import csv
import json
import re

from lxml import html

HOSTILE = "<img src=x onerror=alert(1)> O'Day & <b>Sons</b>"


def in_group(gallery):
    """The group photo's faces: the top row from the left, then the bottom row."""
    return sorted(gallery.list(["file=group"]), key=lambda face: (face.box.y > 800, face.box.x))


def page_of(gallery, format, folder, **options):
    return html.fromstring(gallery.export(format, folder, **options)[0].path.read_bytes())


def codes_in(page):
    return [element.text for element in page.find_class("code")]


def catalogue_of(gallery, folder, **options):
    with gallery.export("catalogue", folder, **options)[0].path.open(encoding="utf-8", newline="") as stream:
        return {row["identifier"]: row for row in csv.DictReader(stream)}


def answer_file(path, page, by, *answers):
    """As the page saves it. Each answer is a name, a certainty and a remark, for its questions in turn."""
    rows = [
        dict(zip(("code", "name", "certainty", "remark"), (code, *answer), strict=True))
        for code, answer in zip(codes_in(page), answers, strict=False)
    ]
    saved = {"facefolio_answers": 1, "gallery": page.body.get("data-gallery"), "by": by, "answers": rows}
    path.write_text(json.dumps(saved))
    return path


def all_text(folder):
    """Of every file but the pictures."""
    files = [path for path in folder.rglob("*.*") if path.suffix != ".jpg"]
    texts = [f"{path.name} {path.read_text(encoding='utf-8')}" for path in files]
    return re.sub(r"base64,[^\"]*", "", "".join(texts))
