"""Run facefolio from this folder, on a machine that has only Python.

    python run.py demo     or any other facefolio command
    python run.py test     the tests; further arguments go to pytest

The first run installs the package and what it needs into .venv.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras):
    """Install the package into .venv, unless that was done since pyproject.toml last changed."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), ROOT / ".venv" / f"installed{extras}"
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        print("Installing into .venv, which takes a minute or two.", file=sys.stderr)
        if not PYTHON.exists():
            venv.create(ROOT / ".venv", with_pip=True)
        if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
            sys.exit("The installation failed; pip's message above says why.")
        stamp.write_bytes(wanted)


def main(arguments):
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "facefolio", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
