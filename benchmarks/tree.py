"""Times `import` of a made-up family tree: python -m benchmarks.tree [PEOPLE]"""

import random
import resource
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

SYLLABLES = ["an", "bro", "el", "gra", "har", "jo", "lee", "ma", "ro", "sa", "tay", "wil"]


def tree(size: int, numbering: int) -> str:
    """People with a birth, a death and a family, of whom every tenth has a picture. They have no UID."""
    chance, ids = random.Random(0), random.Random(numbering).sample(range(size), size)
    given, surnames = (["".join(name).title() for name in product(SYLLABLES, repeat=n)] for n in (2, 3))
    lines = ["0 HEAD", "1 CHAR UTF-8"]
    for at, xref in enumerate(ids):
        lines += [f"0 @I{xref}@ INDI", f"1 NAME {chance.choice(given)} /{chance.choice(surnames)}/"]
        born = chance.randint(1700, 1940)
        for tag, year in (("BIRT", born), ("DEAT", born + chance.randint(1, 80))):
            day, town = chance.randint(1, 28), chance.randint(1, 3000)
            lines += [f"1 {tag}", f"2 DATE {day} MAR {year}", f"2 PLAC Town {town}, Ohio, USA"]
        lines += ["1 OBJE", f"2 FILE media/{at}.jpg"] * (at % 10 == 0)
    for at in range(size // 3 - 1):
        lines += [f"0 @F{at}@ FAM", f"1 HUSB @I{ids[2 * at]}@", f"1 WIFE @I{ids[2 * at + 1]}@"]
        lines += [f"1 CHIL @I{xref}@" for xref in ids[3 * at + 2 : 3 * at + 5]]
    return "\n".join([*lines, "0 TRLR"])


def main(size: int = 30_000) -> None:
    spent = 0.0
    with TemporaryDirectory() as folder:
        for what, numbering in (("First import", 1), ("Again", 1), ("Numbered anew", 2)):
            Path(folder, "tree.ged").write_text(tree(size, numbering), encoding="utf-8")
            command = [sys.executable, "-m", "facefolio", "import", "tree.ged", "--gallery", "tree.db"]
            done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
            result = done.stdout.splitlines()[-1]
            used = resource.getrusage(resource.RUSAGE_CHILDREN)
            before, spent = spent, used.ru_utime + used.ru_stime
            print(f"{what}: {spent - before:.1f} CPU s, {used.ru_maxrss >> 10} MiB. {result}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
