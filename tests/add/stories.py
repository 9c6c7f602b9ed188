"""Random stories of file changes, namings, imports, exports, undos and kills, beside a plain model.

    python -m tests.add.stories FOLDER STEPS [FIRST_SEED [POSTGRES_URL]]

Each print is a row of three portraits that no other print has. Every name and caption says which portrait or
print it is for, and a stored face's portrait is told from its thumbnail. So any misplaced one shows.
"""

import csv
import io
import logging
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from facefolio import Gallery, WrongCall, demo_photos, read_query
from facefolio.gallery.add import run
from tests.add.collection import row_of

PRINTS, STORY = 8, 200
PORTRAITS = [sorted(folder.iterdir())[0] for folder in sorted(demo_photos().iterdir())][: 3 * PRINTS]
PATHS = [f"{folder}/{number}.jpg" for folder in ("inbox", "filed") for number in range(1, 5)]


@dataclass(frozen=True)
class View:
    """A print as one file has it."""

    number: int
    start: int = 0
    end: int = 3
    mirrored: bool = False
    scale: float = 1
    brightness: float = 1

    @property
    def portraits(self):
        return list(range(3 * self.number + self.start, 3 * self.number + self.end))[
            :: -1 if self.mirrored else 1
        ]

    def picture(self):
        whole = row_of(*PORTRAITS[3 * self.number :][:3]).crop((160 * self.start, 0, 160 * self.end, 200))
        whole = ImageEnhance.Brightness(ImageOps.scale(whole, self.scale)).enhance(self.brightness)
        return ImageOps.mirror(whole) if self.mirrored else whole


@dataclass(frozen=True)
class File:
    view: View
    seen: tuple[str, View, int] | None = None  # Its path, view and photo at the last `add`.


def pattern(crop):
    grey = np.asarray(crop.convert("L").crop((64, 80, 192, 208)).resize((24, 24)), float)
    return ((grey - grey.mean()) / grey.std()).ravel()


@cache
def patterns():
    crops = [Image.fromarray(read_query(np.asarray(row_of(path)))[0].crop) for path in PORTRAITS]
    return np.array([[pattern(crop), pattern(ImageOps.mirror(crop))] for crop in crops])


@cache
def portrait_in(jpeg):
    return int((patterns() @ pattern(Image.open(io.BytesIO(jpeg)))).max(axis=1).argmax())


class Story:
    def __init__(self, seed, folder, location):
        self.dice, self.folder, self.location = random.Random(seed), folder, location
        self.gallery = Gallery(location)
        self.files, self.sheets, self.log = {}, [], []
        self.said = defaultdict(
            list
        )  # By ("face", id) or ("photo", id): each step, with its name or caption.
        self.undone, self.counts = set(), Counter()
        for _ in range(4):
            self.scan_another()
        self.add()

    # Files

    def write(self, path, file):
        self.files[path] = file
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.view.picture().save(self.folder / path, quality=92, comment=str(self.dice.randrange(1000, 9999)))

    def some_file(self):
        return self.dice.choice(sorted(self.files))

    def scan_another(self):
        self.write(self.dice.choice(PATHS), File(View(self.dice.randrange(PRINTS))))

    def retag(self):
        self.write(path := self.some_file(), self.files[path])

    def retouch(self):
        file = self.files[path := self.some_file()]
        change = self.dice.choice(
            [
                {"mirrored": not file.view.mirrored},
                {"scale": self.dice.choice([0.8, 1, 1.3])},
                {"brightness": self.dice.choice([0.7, 1, 1.25])},
                dict(zip(("start", "end"), self.dice.choice([(0, 3), (0, 2), (1, 3)]), strict=True)),
            ]
        )
        self.write(path, replace(file, view=replace(file.view, **change)))

    def rename(self, source, target, sidecar):
        (self.folder / target).parent.mkdir(exist_ok=True)
        (self.folder / source).replace(self.folder / target)
        self.files[target] = self.files.pop(source)
        if sidecar and (self.folder / f"{source}.xmp").exists():
            (self.folder / f"{source}.xmp").replace(self.folder / f"{target}.xmp")

    def move(self):
        self.rename(self.some_file(), self.dice.choice(PATHS), self.dice.random() < 0.5)

    def swap(self):
        if (one := self.some_file()) != (other := self.some_file()):
            sidecars = self.dice.random() < 0.3
            for source, target in ((one, "spare"), (other, one), ("spare", other)):
                self.rename(source, target, sidecars)

    def copy(self):
        if (source := self.some_file()) != (target := self.dice.choice(PATHS)):
            (self.folder / target).parent.mkdir(exist_ok=True)
            shutil.copy(self.folder / source, self.folder / target)
            self.files[target] = File(self.files[source].view)

    def delete(self):
        if len(self.files) > 2:
            (self.folder / (path := self.some_file())).unlink()
            del self.files[path]

    # The gallery

    def add(self):
        results = self.gallery.add(self.folder, jobs=1)
        assert not [added for added in results if added.status == "failed"], results
        holders = Counter(file.view.number for file in self.files.values())
        for path, file in self.files.items():
            photo = self.gallery.photo(self.folder / path)
            faces = sorted(photo.faces, key=lambda face: face.box.x)
            slots = [int((face.box.x + face.box.w / 2) / (160 * file.view.scale)) for face in faces]
            assert not photo.missing
            assert ([self.portrait(face) for face in faces], slots) == (
                file.view.portraits,
                list(range(len(faces))),
            )
            if file.seen and holders[file.view.number] == 1 and self.is_traceable(path, file):
                self.counts["photos followed"] += 1
                assert photo.photo_id == file.seen[2], (path, file)
            self.files[path] = File(file.view, (path, file.view, photo.photo_id))

    def is_traceable(self, path, file):
        """With the same pixels anywhere, or at the same path with others that the gallery has not seen."""
        was_at, view, photo_id = file.seen
        alone = [p.photo_id for p in self.gallery.photos() if self.print_of(p) == view.number] == [photo_id]
        nested = set(view.portraits) <= set(file.view.portraits) or set(view.portraits) >= set(
            file.view.portraits
        )
        return (alone or self.times_seen[view.number] == 1) and (
            view == file.view or (was_at == path and nested)
        )

    def portrait(self, face):
        return portrait_in(self.gallery.thumbnail(face.id))

    def print_of(self, photo):
        return self.portrait(photo.faces[0]) // 3

    def decide(self, thing, text, call):
        last = self.gallery.history(1)
        call(self.gallery)
        if (now := self.gallery.history(1)) != last:
            self.said[thing].append((now[0].step, text))

    def name(self, run=lambda call: call):
        face = self.dice.choice(self.gallery.list())
        name = f"Sitter {self.portrait(face)} as {len(self.log)}"
        self.decide(("face", face.id), name, run(lambda gallery: gallery.name(face.id, name)))

    def unname(self):
        face = self.dice.choice(self.gallery.list())
        self.decide(("face", face.id), None, lambda gallery: gallery.unname(face.id))

    def caption(self):
        photo = self.dice.choice(self.gallery.photos())
        text = f"Print {self.print_of(photo)} as {len(self.log)}"
        self.decide(
            ("photo", photo.photo_id), text, lambda g: g.edit_photo(photo.photo_id, fields={"caption": text})
        )

    def export_xmp(self):
        assert not [file for file in self.gallery.export("xmp") if file.status == "failed"]

    def export_sheet(self):
        """With names typed in for some faces, and without the captions, which an import would replace."""
        sheet = self.folder.parent / f"{len(self.log)}.csv"
        with self.gallery.export("csv", sheet)[0].path.open(encoding="utf-8-sig", newline="") as stream:
            rows = [row for row in csv.DictReader(stream) if row["box"]]
        faces = [face for photo in self.gallery.photos() for face in photo.faces]
        for row, face in zip(rows, faces, strict=False):
            if not row["person"] and row["box"] == str(list(face.box)) and self.dice.random() < 0.3:
                row["person"] = f"Sitter {self.portrait(face)} as {len(self.log)} in a sheet"
        with sheet.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(
                stream, [name for name in rows[0] if name != "caption"], extrasaction="ignore"
            )
            writer.writeheader()
            writer.writerows(rows)
        self.sheets.append(sheet)

    def import_sheet(self, run=lambda call: call):
        if self.sheets:
            sheet = self.dice.choice(self.sheets)
            run(lambda gallery: gallery.import_file(sheet))(self.gallery)

    def undo_or_redo(self):
        if not (steps := self.gallery.history(8)):
            return
        step, before = self.dice.choice(steps), self.gallery.photos()
        try:
            (self.gallery.redo if step.undone else self.gallery.undo)(step.step)
        except WrongCall:
            self.counts["refusals"] += 1
            assert self.gallery.photos() == before
        else:
            self.undone ^= {step.step}

    def move_by_archive(self):
        archive = self.gallery.export("archive", self.folder.parent / "all.zip")[0].path
        with Gallery(self.folder.parent / f"{len(self.log)}.db") as restored:
            restored.import_file(archive)
            assert (restored.photos(), restored.history(None)) == (
                self.gallery.photos(),
                self.gallery.history(None),
            )

    def kill(self):
        def killed(call):
            def in_a_child(_):
                if not (victim := os.fork()):
                    try:
                        call(Gallery(self.location))
                    finally:
                        os._exit(0)
                time.sleep(self.dice.uniform(0, longest))
                os.kill(victim, signal.SIGKILL)
                self.counts["kills"] += os.WIFSIGNALED(os.waitpid(victim, 0)[1])

            return in_a_child

        if (choice := self.dice.random()) < 0.3:
            longest = 0.05
            (self.name if choice < 0.15 else self.import_sheet)(killed)
        else:
            longest = 0.5
            self.retouch()
            self.swap()
            killed(lambda gallery: gallery.add(self.folder, jobs=1))(None)
            self.files = {path: File(file.view) for path, file in self.files.items()}
        assert self.gallery.check().ok

    # What must hold after every step

    def check(self):
        photos = {photo.photo_id: photo for photo in self.gallery.photos()}
        faces = {face.id: face for photo in photos.values() for face in (*photo.faces, *photo.former_faces)}
        self.times_seen = Counter(map(self.print_of, photos.values()))
        readable = set()
        for face in faces.values():
            names = {said.person for said in (face, *face.statements) if said.person}
            assert all(name.startswith(f"Sitter {self.portrait(face)} ") for name in names), face
            readable |= names
        for photo in photos.values():
            assert all(text.startswith(f"Print {self.print_of(photo)} ") for text in photo.fields.values()), (
                photo
            )
            assert all(
                int(mention.person.split()[1]) // 3 == self.print_of(photo) for mention in photo.appears
            ), photo
        for (kind, key), events in self.said.items():
            live = [text for step, text in events if step not in self.undone]
            if kind == "face":
                assert set(filter(None, live)) <= readable, (key, live)
                assert not (live and live[-1] and key in faces) or faces[key].person == live[-1], (
                    faces[key],
                    live,
                )
            elif live and key in photos:
                assert photos[key].fields["caption"] == live[-1]
            elif live:  # A rescan has taken the photo's place, and may have been captioned anew.
                assert any(
                    text.split()[1] == live[-1].split()[1]
                    for p in photos.values()
                    for text in p.fields.values()
                )

    def play(self, steps):
        weights = {
            self.add: 16,
            self.name: 16,
            self.caption: 6,
            self.unname: 3,
            self.undo_or_redo: 12,
            self.export_xmp: 6,
            self.export_sheet: 3,
            self.import_sheet: 4,
            self.retouch: 7,
            self.retag: 4,
            self.move: 6,
            self.swap: 4,
            self.copy: 2,
            self.scan_another: 4,
            self.delete: 1,
            self.kill: 4,
            self.move_by_archive: 0.5,
        }
        self.check()
        for action in self.dice.choices(list(weights), list(weights.values()), k=steps):
            self.log.append(action.__name__)
            action()
            self.check()
            self.counts["steps"] += 1
        self.counts["statements"] += sum(map(len, self.said.values()))
        self.gallery.close()
        return self.counts


def main(folder, steps, first_seed=0, server=None):
    """On a PostgreSQL database it is one story, since that is the only gallery."""
    logging.disable()
    run.BATCH_FILES = 1  # So that many kills land between two transactions of one `add`.
    length, counts = int(steps) if server else STORY, Counter()
    for seed, start in enumerate(range(0, int(steps), length), int(first_seed)):
        own = Path(folder, str(seed))
        story = Story(seed, own / "photos", server or own / "gallery.db")
        try:
            counts += story.play(min(length, int(steps) - start))
        except BaseException:
            print(f"Seed {seed}, after: {story.log[-15:]}", file=sys.stderr)
            raise
        shutil.rmtree(own)
        print(f"Seed {seed}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
