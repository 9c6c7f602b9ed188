"""Filling, mending and emptying a gallery. Each call imports its machinery, which a search never needs."""

import os
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numpy.typing import ArrayLike

from facefolio.api.base import GalleryBase
from facefolio.enrolment.adding.request import Request
from facefolio.enrolment.results import Added, Checked, Forgotten, Rebuilt
from facefolio.errors import WrongCall
from facefolio.faces.face import Face
from facefolio.pictures import Picture
from facefolio.progress import Progress, silent
from facefolio.store import faces
from facefolio.store.database import Database
from facefolio.store.files import as_typed

PathLike = str | os.PathLike[str]


class Collecting(GalleryBase):
    def add(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        names: str = "xmp",
        person: str | int | None = None,
        jobs: int | None = None,
        min_face: int | None = None,
        dry_run: bool = False,
        cluster: str | None = None,
        again: bool = False,
        bring_back: bool = False,
        progress: Progress = silent,
    ) -> list[Added]:
        """Add files and folders, or bring the gallery up to date with them. One result per file.

        `names` is xmp, folder, file or none; `person` names every main face. `jobs` worker processes
        are used (by default one per core, and none for a few photos), or the Dask `cluster` at that
        address. `again` reads unchanged photos too and adds the faces missed before, as with a smaller
        `min_face`. `bring_back` does so for what was forgotten or removed. A `dry_run` stores nothing.
        """
        request = Request(names, person, jobs, min_face, dry_run, cluster, again, bring_back)
        return list(self.adding(paths, progress=progress, **vars(request)))

    def adding(
        self, paths: PathLike | Iterable[PathLike], *, progress: Progress = silent, **options: Any
    ) -> Generator[Added, None, None]:
        """`add`, giving each result as soon as it is stored. Closing the generator stops the work."""
        from facefolio.enrolment.adding.run import add_files

        request = Request(**options)
        typed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        if "" in typed:  # As from a shell variable that is not set.
            raise WrongCall("A path is empty. For the current folder, give a dot.")
        given = list(map(as_typed, typed))
        if request.dry_run and not self.database.exists:
            with TemporaryDirectory() as folder, closing(Database(Path(folder, "empty.db"))) as empty:
                yield from add_files(empty, given, request, progress)
        elif (yield from add_files(self.database, given, request, progress)):
            self.prepare_search(progress)

    def upload(self, name: str, content: bytes) -> Added:
        """Add a picture that has no file. The gallery keeps a copy, unless it has the picture already."""
        from facefolio.enrolment.uploading import upload

        return upload(self.database, name, content)

    def rebuild(self, *, jobs: int | None = None, progress: Progress = silent) -> Rebuilt:
        """Compute every descriptor and measurement again from the stored crops. What was entered stays."""
        from facefolio.enrolment.completing import rebuild

        rebuilt = rebuild(self.database, progress, jobs)
        self.prepare_search(progress)
        return rebuilt

    def check(self, *, progress: Progress = silent) -> Checked:
        """Look for damage, and for files that are missing."""
        from facefolio.enrolment.checking import check

        return check(self.database, progress)

    def forget(
        self,
        *,
        person: str | int | None = None,
        photo: PathLike | int | None = None,
        missing: bool = False,
        dry_run: bool = False,
    ) -> Forgotten:
        """Erase a person (name or id), a photo (path or id), or the photos whose files are `missing`.

        A `dry_run` only says what would go.
        """
        from facefolio.enrolment.erasure import forgetting

        if (person is not None) + (photo is not None) + missing != 1:
            raise WrongCall("Say what to forget: a person, a photo, or the missing photos.")
        if person is not None:
            return forgetting.forget_person(self.database, person, dry_run)
        if photo is not None:
            return forgetting.forget_photo(self.database, photo, dry_run)
        return forgetting.forget_missing(self.database, dry_run)

    def set_points(self, face_id: int, points: ArrayLike | None) -> None:
        """Enter points A to G, as seven (x, y) in picture pixels. None goes back to those that were found."""
        from facefolio.enrolment.entering import set_points

        with self.database.writing() as connection:
            set_points(connection, face_id, points)

    def set_traits(self, face_id: int, traits: Mapping[str, str | None]) -> None:
        """Enter qualitative values, such as {"nostrils": "large"}. None goes back to the estimate."""
        from facefolio.enrolment.entering import set_traits

        with self.database.writing() as connection:
            set_traits(connection, face_id, traits)

    def mark_face(self, photo: PathLike | int, points: ArrayLike, page: int = 1) -> int:
        """Make a searchable face from points A to G, where none was found. Returns its id."""
        from facefolio.enrolment.entering import mark_face

        return mark_face(self.database, photo, points, page)

    def remove_face(self, face_id: int) -> None:
        """Remove a detection that is no face. A later `add` leaves it out."""
        from facefolio.enrolment.entering import remove_face

        with self.database.writing() as connection:
            remove_face(connection, face_id)

    def face(self, face_id: int) -> Face:
        """A stored face, with its entered points and values. It can be searched with, or compared."""
        with self.database.reading() as connection:
            return faces.load_face(connection, face_id)

    def thumbnail(self, face_id: int) -> bytes:
        """The face's crop as a JPEG file. It is in the gallery, so the photo may be out of reach."""
        with self.database.reading() as connection:
            return faces.thumbnail(connection, face_id)

    def picture(self, photo_id: int, page: int = 1) -> Picture:
        """A whole page of a photo, upright. Raises BadInput if the file is out of reach."""
        from facefolio.enrolment.originals import open_photo

        return open_photo(self.database, photo_id, page)
