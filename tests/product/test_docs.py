"""The manual's examples run, its links lead somewhere, and its references are complete."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import make_dataclass
from pathlib import Path

import pytest

import facefolio
from docs import references
from facefolio.gallery.db.tables import metadata

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# Examples of one page share a process, as they would share a notebook.
RUN_COMMAND = """
def _run(*arguments):
    from tests.commands import run_command
    done = run_command(*arguments)
    assert done.code == 0 and "Wrote 0 photos" not in done.out, (arguments, done.out, done.err)
"""


def examples(page):
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield code
            continue
        for line in code.replace("\\\n", "").splitlines():
            if line.startswith("facefolio "):
                yield f"_run(*{shlex.split(line, comments=True)[1:]!r})"


@pytest.fixture(scope="module")
def added(orl, tmp_path_factory):
    """A folder with photos and their gallery, and a copy of it as it was."""
    folder = tmp_path_factory.mktemp("examples")
    for number in range(1, 9):
        shutil.copytree(orl[f"s{number}"][0].parent, folder / "photos" / f"s{number}")
    (folder / "photos" / "s1" / orl["s1"][-1].name).rename(folder / "unknown.pgm")
    with facefolio.Gallery(folder / "gallery.db") as gallery:
        gallery.add(folder / "photos", names="folder", jobs=1)
    return folder, shutil.copytree(folder, tmp_path_factory.mktemp("untouched") / "examples")


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, added):
    folder, untouched = added
    shutil.rmtree(folder)
    shutil.copytree(untouched, folder)
    done = subprocess.run(
        [sys.executable, "-c", "\n".join([RUN_COMMAND, *examples(page)])],
        cwd=folder,
        env={
            **os.environ,
            "FACEFOLIO_GALLERY": str(folder / "gallery.db"),
            "PYTHONPATH": os.pathsep.join(sys.path),
        },
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


@pytest.mark.parametrize("name", references.PAGES)
def test_generated_references_are_current(name):
    written = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert written == references.current(name), "run `python -m docs.references`"


def test_the_python_reference_shows_every_public_name():
    shown = re.findall(r"^(?:\*\*`|\| `|## )(\w+)\b(?!\.)", references.python(), re.MULTILINE)
    assert set(facefolio.__all__) - set(shown) == set()


def test_the_python_reference_tells_classes_of_one_name_apart():
    inner = make_dataclass("Question", [("about", str)])
    inner.__module__ = "facefolio.statistics"
    page = str(references.PythonReference({"Question": make_dataclass("Question", [("best", inner)])}))
    assert "| `Question` |  | `best` |" in page
    assert "| `facefolio.statistics.Question` |  | `about` |" in page


def test_every_public_method_says_what_it_does():
    methods = inspect.getmembers(facefolio.Gallery, inspect.isfunction)
    assert [name for name, method in methods if name[0] != "_" and not inspect.getdoc(method)] == []


def test_every_table_is_documented():
    manual = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    assert [name for name in metadata.tables if f"`{name}`" not in manual] == []
