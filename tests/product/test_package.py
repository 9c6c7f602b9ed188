"""The declared dependencies are the imported ones, and each module has a name of its own."""

import ast
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.commands import run_command

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "facefolio"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
TOOLING = ("benchmarks", "docs", "fitting", "tests")

USED_WITHOUT_IMPORT = {
    "httptools": "uvicorn parses HTTP with it",
    "pip": "it downloads the base models, as a subprocess",
    "psutil": "loky stops its workers with it",
    "psycopg": "SQLAlchemy connects to PostgreSQL with it",
    "python-multipart": "Starlette parses uploads with it",
    "uvloop": "uvicorn runs on it",
}
# Modules that may share a name: each method has a matcher, and the manual shows both construction paths.
SHARED_NAMES = ("matchers/*/matcher.py", "drawing/construction.py", "matchers/geometry_1993/construction.py")


def declared(*extras):
    requirements = PROJECT["dependencies"] + [r for e in extras for r in PROJECT["optional-dependencies"][e]]
    return {canonicalize_name(Requirement(text).name) for text in requirements} - {"facefolio"}


def imports_in(path):
    """The modules that a file names in an import statement, or as a literal given to `import_module`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, level=0) | ast.Call(
                ast.Name("import_module"), [ast.Constant(module)]
            ):
                yield module


def imported(*folders):
    """The distributions that the code in these folders imports."""
    paths = [path for folder in folders for path in folder.rglob("*.py") if "node_modules" not in path.parts]
    modules = {module.partition(".")[0] for path in paths for module in imports_in(path)}
    providers = {"dlib": ["dlib-bin"]} | packages_distributions()  # The tests run without the peers.
    foreign = modules - sys.stdlib_module_names - {"facefolio", *TOOLING}
    return {canonicalize_name(providers.get(module, [module])[0]) for module in foreign}


def test_the_package_declares_exactly_what_it_uses():
    assert declared("cluster", "postgres") == imported(PACKAGE) | USED_WITHOUT_IMPORT.keys()


def test_tests_and_scripts_import_only_what_is_declared():
    assert imported(*(ROOT / folder for folder in TOOLING)) <= declared(*PROJECT["optional-dependencies"])


def test_no_two_modules_that_do_different_things_share_a_name():
    allowed = {path for pattern in SHARED_NAMES for path in PACKAGE.glob(pattern)}
    paths_by_name = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        if not path.stem.startswith("__"):
            paths_by_name[path.stem].append(path)
    assert [paths for paths in paths_by_name.values() if len(paths) > 1 and not allowed >= set(paths)] == []


def test_the_command_line_names_the_installed_release():
    assert run_command("--version").out == f"facefolio {version('facefolio')}\n"
