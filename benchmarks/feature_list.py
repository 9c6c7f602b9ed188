"""What `benchmarks.features` times: each feature, as each interface offers it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

import facefolio
from benchmarks import inputs
from benchmarks.tree import tree
from facefolio.analysis import comparison_report

WORDS = "long face, wide-set eyes, thin lips"


@dataclass(frozen=True)
class Feature:
    name: str
    given: Callable = lambda bench: None  # Its input, made before the clock starts.
    cli: Callable | None = None
    python: Callable | None = None
    http: Callable | None = None
    page: Callable | None = None


def adding(kind, name):
    def given(bench):
        bench.visit("photos")
        return bench.unseen(kind)

    def page(bench, path):
        with bench.visitor.page.expect_response(
            lambda answer: answer.request.method == "POST" and answer.url.endswith("/api/photos")
        ):
            bench.visitor.drop(path)

    return Feature(
        name,
        given,
        lambda b, path: b.command("add", path),
        lambda b, path: b.gallery.add(path),
        lambda b, path: b.send("photos", image=path),
        page,
    )


def searching(kind, name, method="best"):
    sketch = kind == "sketch"

    def given(bench):
        bench.unfolded("Method").select_option(method)
        return bench.pictures[kind]

    def page(bench, path):
        bench.visitor.choose("Choose a photo", path)
        bench.settle(".candidates > li")

    return Feature(
        name,
        given,
        lambda b, path: b.command("search", path, "--method", method, *["--sketch"] * sketch),
        lambda b, path: b.gallery.search(path, method=method, sketch=sketch),
        lambda b, path: b.send("search", {"method": method, "sketch": sketch}, image=path),
        None if sketch else page,
    )


def describing_on_page(bench, field):
    field.fill(WORDS)
    bench.visitor.page.keyboard.press("Enter")
    bench.settle(".candidates > li")


def pair(bench):
    return bench.pictures["JPEG"], bench.photos[0]


def first_points(bench):
    return (bench.gallery.face(1).points + 0.1).tolist()


def a_sheet(bench):
    """A new caption for every photo."""
    caption = f"Caption {next(bench.serial)}"
    (path := bench.folder / "sheet.csv").write_text(
        "file,caption\n" + "".join(f"{photo.name},{caption}\n" for photo in bench.photos)
    )
    return path


def a_tree(bench):
    (path := bench.folder / "tree.ged").write_text(tree(len(bench.photos), 1))
    return path


def a_group(bench):
    """A group photo's id, and a caption with a name for each face."""
    (added,) = bench.gallery.add(inputs.groups()[0])
    photo = bench.gallery.photo(added.path)
    return photo.photo_id, ", ".join(f"Ann {ascii_uppercase[n]}. Lee" for n in range(len(photo.faces)))


def most_suggested(bench):
    if bench.gallery.history(1)[0].action == "accept":
        bench.gallery.undo()
    return bench.gallery.suggested_people(1)[0].person_id


def someone(bench):
    return bench.gallery.people(limit=1)[0].person_id


def out(bench):
    (folder := bench.folder / f"out-{next(bench.serial)}").mkdir()
    return folder


def exporting(format):
    return Feature(
        f"export {format}" + ", one confirmed name" * (format == "xmp"),
        out,
        lambda b, folder: b.command("export", "--format", format, "--out", folder),
        lambda b, folder: b.gallery.export(format, folder),
        None
        if format == "xmp"
        else lambda b, _: b.ask("POST", f"export/{format}"),  # It writes beside the photos.
    )


def folder_per_person(bench):
    if not (folder := bench.folder / "people").exists():
        for photo in bench.photos[:400]:
            (folder / photo.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(photo, folder / photo.parent.name)
    return folder


FEATURES = [
    searching("JPEG", "search by photo"),
    searching("TIFF", "search, 48 MP TIFF"),
    searching("HEIC", "search, 12 MP HEIC"),
    searching("sketch", "search by sketch, 7 MP PNG"),
    *(
        searching("JPEG", f"search with `{m}`", m)
        for m in ("geometry", "curves", "geometry-1993", "curves-2004")
    ),
    Feature(
        "search by description",
        lambda b: b.unfolded("What the face looks like"),
        lambda b, _: b.command("search", "--describe", WORDS),
        lambda b, _: b.gallery.search(describe=WORDS),
        lambda b, _: b.ask("POST", "search", files={"describe": (None, WORDS)}),
        describing_on_page,
    ),
    Feature(
        "faces",
        lambda b: b.pictures["JPEG"],
        lambda b, path: b.command("faces", path, gallery=False),
        lambda b, path: facefolio.find_faces(path),
        lambda b, path: b.send("find", image=path),
    ),
    Feature(
        "draw the stages",
        lambda b: b.pictures["JPEG"],
        lambda b, path: b.command("faces", path, "--draw", "drawn", gallery=False),
        http=lambda b, path: b.send("stages", image=path),
        page=lambda b, _: b.visit("study/how?face=1", "figure img"),
    ),
    Feature(
        "compare",
        pair,
        lambda b, both: b.command("compare", *both, gallery=False),
        lambda b, both: facefolio.compare(*both),
        lambda b, both: b.send("compare", a=both[0], b=both[1]),
        lambda b, _: b.visit("study/compare?face=1&other=2", ".viewer"),
    ),
    Feature(
        "comparison report",
        pair,
        lambda b, both: b.command("compare", *both, "--report", "pair.html", gallery=False),
        lambda b, both: comparison_report(*both),
        lambda b, both: b.send("compare/report", a=both[0], b=both[1]),
    ),
    Feature(
        "list (HTTP and page: one screen)",
        cli=lambda b, _: b.command("list"),
        python=lambda b, _: b.gallery.list(),
        http=lambda b, _: b.ask("GET", "faces"),
        page=lambda b, _: b.visit("review/unnamed", ".tile"),
    ),
    Feature(
        "stats",
        cli=lambda b, _: b.command("stats"),
        python=lambda b, _: b.gallery.stats(),
        http=lambda b, _: b.ask("POST", "stats", json={}),
    ),
    Feature(
        "group",
        cli=lambda b, _: b.command("group"),
        python=lambda b, _: b.gallery.group(),
        http=lambda b, _: b.ask("GET", "groups"),
        page=lambda b, _: b.visit("review/strangers"),
    ),
    Feature(
        "suggest, after a decision",
        lambda b: b.gallery.name([2], f"Sitter {next(b.serial)}"),
        lambda b, _: b.command("suggest"),
        lambda b, _: b.gallery.suggest(limit=100),
        lambda b, _: b.ask("GET", "suggestions"),
        lambda b, _: b.visit("review/suggestions"),
    ),
    Feature(
        "accept a person's suggestions",
        most_suggested,
        lambda b, person: b.command("suggest", "--person", f"#{person}", "--accept"),
        lambda b, person: b.gallery.accept(person),
        lambda b, person: b.ask("POST", "suggestions/accept", json={"person": person}),
    ),
    Feature(
        "lay a caption on a group photo",
        a_group,
        lambda b, given: b.command("name", "--photo", given[0], "--caption", given[1], "--dry-run"),
        lambda b, given: b.gallery.lay_caption(*given, dry_run=True),
        lambda b, given: b.ask(
            "POST", f"photos/{given[0]}/caption", json={"caption": given[1], "dry_run": True}
        ),
    ),
    Feature(
        "photos by date, one screen",
        cli=lambda b, _: b.command("list", "--photos", "--sort", "date"),
        python=lambda b, _: b.gallery.photos(limit=100, sort="date"),
        http=lambda b, _: b.ask("GET", "photos?sort=date"),
        page=lambda b, _: b.visit("photos?sort=date", ".tile"),
    ),
    Feature(
        "name",
        lambda b: f"Sitter {next(b.serial)}",
        lambda b, name: b.command("name", name, "--face", 1),
        lambda b, name: b.gallery.name([1], name),
        lambda b, name: b.ask("POST", "names", json={"faces": [1], "person": name}),
    ),
    Feature(
        "undo",
        lambda b: b.gallery.name([1], f"Sitter {next(b.serial)}"),
        lambda b, _: b.command("name", "--undo"),
        lambda b, _: b.gallery.undo(),
        lambda b, _: b.ask("POST", "undo", json={}),
    ),
    Feature(
        "enter points (page: open the editor)",
        first_points,
        lambda b, points: b.command("edit", "--face", 1, "--points", " ".join(f"{x},{y}" for x, y in points)),
        lambda b, points: b.gallery.set_points(1, points),
        lambda b, points: b.ask("PATCH", "faces/1", json={"points": points}),
        lambda b, _: b.visit("study/points?face=1", ".viewer"),
    ),
    Feature(
        "import a row per photo",
        a_sheet,
        lambda b, sheet: b.command("import", sheet),
        lambda b, sheet: b.gallery.import_file(sheet),
        lambda b, sheet: b.send("import", file=sheet),
    ),
    Feature(
        "import a tree again, a person per photo",
        a_tree,
        lambda b, path: b.command("import", path),
        lambda b, path: b.gallery.import_file(path),
        lambda b, path: b.send("import", file=path),
    ),
    *map(exporting, ("csv", "xmp", "archive", "questions", "key", "catalogue", "iiif")),
    Feature("check", cli=lambda b, _: b.command("check"), python=lambda b, _: b.gallery.check()),
    Feature("rebuild", cli=lambda b, _: b.command("rebuild"), python=lambda b, _: b.gallery.rebuild()),
    Feature(
        "evaluate, at most 400 photos",
        folder_per_person,
        lambda b, folder: b.command("evaluate", folder, gallery=False),
        lambda b, folder: facefolio.evaluate(folder),
    ),
    adding("JPEG", "add a photo"),
    adding("TIFF", "add, 48 MP TIFF"),
    adding("HEIC", "add, 12 MP HEIC"),
    adding("PDF", "add, 12 MP PDF"),
    Feature(
        "forget a person",
        someone,
        lambda b, person: b.command("forget", "--person", f"#{person}", "--yes"),
        lambda b, person: b.gallery.forget(person=person),
        lambda b, person: b.ask("DELETE", f"people/{person}"),
    ),
]
