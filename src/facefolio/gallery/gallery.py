"""The `Gallery` class: everything that a program can do with a gallery."""

from __future__ import annotations

import builtins
import io
import logging
import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self, TextIO

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy import BindParameter, bindparam

from facefolio.errors import AlreadyNamed, BadInput, GalleryError, NotFound, WrongCall
from facefolio.faces.face import Face
from facefolio.gallery.add.scan import Added, Request
from facefolio.gallery.captions import CaptionName
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import count_all_faces, first_face, load_face, thumbnail
from facefolio.gallery.db.files import find_photo
from facefolio.gallery.db.rows import chunks, is_id
from facefolio.gallery.db.tables import appearances, declined_rescans, faces, person_fields
from facefolio.gallery.exchange.outcomes import Exported, Imported
from facefolio.gallery.maintenance import Checked, Rebuilt, complete_descriptors
from facefolio.gallery.records import history, naming, people, proposals
from facefolio.gallery.records.conflicts import Conflict, open_conflicts, resolve_conflict
from facefolio.gallery.records.copies import PossibleRescan, possible_rescans, unlink_copies
from facefolio.gallery.records.coverage import Companion, Coverage, coverage_of, seen_with
from facefolio.gallery.records.doubts import Doubt, doubtful_names
from facefolio.gallery.records.fields import doubts, set_fields, set_photo_fields
from facefolio.gallery.records.filters import fields_in_use, matching_faces, matching_photos
from facefolio.gallery.records.history import Decision
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.listing import (
    FaceRecord,
    Mention,
    PersonRecord,
    PhotoRecord,
    Totals,
    face_records,
    page_of_people,
    person_records,
    photo_records,
    totals,
)
from facefolio.gallery.records.naming import Grounds
from facefolio.gallery.records.people import resolve_person
from facefolio.gallery.records.proposals import Proposal
from facefolio.gallery.records.sorting import page_of
from facefolio.gallery.records.statements import PersonStatement, statements_about
from facefolio.gallery.records.text import without_doubt
from facefolio.gallery.records.tree_review import TreeMatch, decline_match, open_matches
from facefolio.gallery.search.index.updates import IN_MEMORY
from facefolio.gallery.search.snapshot import Snapshot, Snapshots
from facefolio.matchers import Matcher, matcher_named
from facefolio.pictures import ImageLike, Picture
from facefolio.pictures.folders import as_typed
from facefolio.progress import Progress, silent
from facefolio.scoring import Probe

if TYPE_CHECKING:  # What is slow to import waits for the methods that use it.
    from facefolio.gallery.forget.photos_and_people import Forgotten
    from facefolio.gallery.search.groups import Group
    from facefolio.gallery.search.queries import Search
    from facefolio.gallery.search.request import SearchOptions, SearchResult
    from facefolio.gallery.search.suggestions.reasons import SuggestedFace, SuggestedPerson
    from facefolio.statistics.overview import Statistics

PathLike = str | os.PathLike[str]

DEFAULT_NAMES = {
    "csv": "facefolio.csv",
    "archive": "facefolio-archive.zip",
    "questions": "questions.html",
    "key": "key.html",
    "catalogue": "catalogue.csv",
    "iiif": "iiif",
}
_SAME_FACE = 0.5  # Least overlap of two boxes round one face.

log = logging.getLogger("facefolio")


class Gallery:
    """A collection of photos and what is known of the people in them. Threads may share one.

    `Gallery(path_or_url)` opens it. A gallery that does not exist yet is created by the first `add`.

    A person is given by name, alias or id. `where` holds filters such as "date=1860..1870", and `text` words
    to find in records and paths. For the next page, pass the last id of this one as `after`. `by` says who
    decided, and is your login name by default.
    """

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(location)
        self._snapshots = Snapshots(self.database)

    @property
    def location(self) -> str:
        """The gallery's file, or its URL without a password."""
        return self.database.label

    def create(self) -> bool:
        """Make an empty gallery, unless one is there. Returns whether it is new."""
        is_new = not self.database.exists
        self.database.create()
        return is_new

    def close(self) -> None:
        """Let go of the database connections."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.database.label!r})"

    # Adding photos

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
    ) -> builtins.list[Added]:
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
        from facefolio.gallery.add.run import add_files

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

    def upload(
        self,
        name: str,
        content: bytes,
        *,
        sidecars: Mapping[str, bytes] | None = None,
        bring_back: bool = False,
    ) -> Added:
        """Add a picture that has no file. The gallery keeps a copy, unless it has the picture already.

        Folders in the name, as in "Album/1920/a.jpg", are kept. `sidecars` are the files that lay beside it,
        by name: those that speak of it are read. `bring_back` adds it even if it was forgotten.
        """
        from facefolio.gallery.add.uploads import upload

        return upload(self.database, name, content, sidecars, bring_back)

    def take_back(self, photos: Iterable[int]) -> builtins.list[int]:
        """Undo the upload of these photos, but for those of which something was decided since.

        Unlike `forget`, it lets them be added again. Returns the ids of those that went.
        """
        from facefolio.gallery.forget.photos_and_people import take_back

        return take_back(self.database, photos)

    def keep_face(self, name: str, content: bytes, face: Face, *, bring_back: bool = False) -> int:
        """Upload the picture that `face` was read from, with its points and values. Returns its id."""
        added = self.upload(name, content, bring_back=bring_back)
        if added.photo_id is None:
            raise BadInput(f"{name} was not kept: {added.reason}")
        stored = self.photo(added.photo_id).faces
        overlaps = {each.id: each.box.overlap(face.box) for each in stored if each.page == face.page}
        if max(overlaps.values(), default=0) < _SAME_FACE:
            face_id = self.mark_face(added.photo_id, face.points, face.page)
        else:
            face_id = max(overlaps, key=overlaps.__getitem__)
            if face.entered:
                self.set_points(face_id, face.points)
        if face.sketch:
            from facefolio.gallery.records.points import keep_drawing

            with self.database.writing() as connection:
                keep_drawing(connection, face_id, face)
        if face.traits:
            self.set_traits(face_id, face.traits)
        return face_id

    # Searching

    def search(
        self,
        image: ImageLike | Face | Probe | None = None,
        *,
        face_id: int | None = None,
        method: str | Matcher = "best",
        sketch: bool = False,
        describe: str | None = None,
        where: Sequence[str] = (),
        text: str | None = None,
        top: int = 10,
        by: str = "person",
        face: str | int = "main",
        points: ArrayLike | None = None,
        traits: Mapping[str, str] | None = None,
        screening: bool = True,
        why: Sequence[int] = (),
        narrow: str | None = None,
        graphs: bool = True,
        date: str | None = None,
        progress: Progress = silent,
    ) -> builtins.list[SearchResult]:
        """Candidates for a picture, a stored face, a description or filters: one result per query face.

        image: a photo, or with `sketch` a drawing. A `Probe` is a face already described by its own method.
        face_id: a stored face to search for, instead of an image.
        method: a method's name, or a matcher such as `Geometry1993(rule="text")`.
        describe: words such as "long face, thin lips". They rank, alone or together with the image.
        where, text: filters on the records. They apply before the list is cut.
        top, by: how many candidates, and whether each "person" is listed once or each "face".
        face: "main", "all", or a number from 1 in the order of `find_faces`.
        points, traits: the query's points A to G in picture pixels, and its qualitative values.
        screening, why: for geometry-1993, whether to screen, and face ids whose screening to explain.
        narrow: for geometry and curves, score only what "codes", "events", "hierarchy" or "cascade" keeps.
        graphs: for geometry and curves, score a named person by all their photos, not by the nearest.
        date: when the picture was taken. By default, what its record in the gallery, or else its tags, say.
        """
        from facefolio.gallery.search.request import SearchOptions

        options = SearchOptions(
            method=method,
            sketch=sketch,
            describe=describe,
            where=where,
            text=text,
            top=top,
            by=by,
            face=face,
            points=points,
            traits=traits,
            screening=screening,
            why=why,
            narrow=narrow,
            graphs=graphs,
            date=date,
        )
        return [answer.result for answer in self.ask(options, image, face_id, progress)]

    def ask(
        self,
        options: SearchOptions,
        image: ImageLike | Face | Probe | None = None,
        face_id: int | None = None,
        progress: Progress = silent,
    ) -> builtins.list[Search]:
        """`search`, keeping the query faces for `search_report`."""
        from facefolio.gallery.search.queries import ask

        return ask(self._snapshots, self.database, options, image, face_id, progress)

    def search_report(self, answers: Iterable[Search]) -> str:
        """One self-contained, printable HTML page of the short lists that `ask` gave."""
        from facefolio.gallery.search.queries import report_of

        return report_of(self.database, answers)

    def group(
        self, *, min_size: int = 2, limit: int | None = None, offset: int = 0, progress: Progress = silent
    ) -> builtins.list[Group]:
        """Unnamed faces gathered by person, largest group first, with the known people they resemble.

        A group smaller than `min_size` is listed only if it has a suggestion.
        """
        from facefolio.gallery.search.groups import groups_of

        _check_page(limit, offset)

        def page(now: Snapshot) -> builtins.list[Group]:
            if (groups := groups_of(now, progress)) is None:
                return []
            with self.database.reading() as connection:
                return groups.page(connection, min_size, offset, limit)

        return self._snapshots.use(page)

    def group_faces(self, group: int) -> builtins.list[int]:
        """The ids of a group's faces as it was last shown, less those that were named since."""
        from facefolio.gallery.search.groups import groups_of
        from facefolio.gallery.search.suggestions.graph import last_graph

        groups = self._snapshots.use(lambda now: groups_of(now, silent, last_graph(now)))
        if not (groups and is_id(group) and (face_ids := groups.faces_of(group))):
            raise NotFound(f"There is no group {group}, or it has been named. `facefolio group` lists them.")
        return face_ids

    def suggest(
        self,
        *,
        person: str | int | None = None,
        where: Sequence[str] = (),
        text: str | None = None,
        faces: Iterable[int] | None = None,
        limit: int | None = None,
        offset: int = 0,
        progress: Progress = silent,
    ) -> builtins.list[SuggestedFace]:
        """Unnamed faces with the people they may be, the most certain first. It names nobody.

        `person` keeps the faces whose first suggestion that is, and `faces` those with these ids. The filters
        choose which faces are listed; the evidence is always the whole gallery.
        """
        from facefolio.gallery.search.suggestions import suggestions_of

        _check_page(limit, offset)
        person_id = None if person is None else self._id_of(person)
        wanted = None if faces is None else np.array([*filter(is_id, faces)], np.int64)
        filters = (where,) if isinstance(where, str) else tuple(where)

        def page(now: Snapshot) -> builtins.list[SuggestedFace]:
            pool = now.pool(filters, text)
            if (suggestions := suggestions_of(now, progress)) is None:
                return []
            most = None if limit is None else offset + limit
            rows = suggestions.rows(person_id, wanted, pool.face_ids if pool else None, most=most)[offset:]
            with self.database.reading() as connection:
                return suggestions.explainer.faces(connection, rows)

        return self._snapshots.use(page)

    def suggested_people(
        self, limit: int | None = None, *, progress: Progress = silent
    ) -> builtins.list[SuggestedPerson]:
        """Those who are likely to be on unnamed faces, the one with the most `sure` suggestions first."""
        from facefolio.gallery.search.suggestions import suggestions_of

        _check_page(limit)
        suggestions = self._snapshots.use(lambda now: suggestions_of(now, progress))
        with self.database.reading() as connection:
            return suggestions.explainer.people(connection, limit) if suggestions else []

    def accept(
        self,
        person: str | int,
        faces: Iterable[int] | None = None,
        *,
        refuse: Iterable[int] = (),
        by: str | None = None,
    ) -> builtins.list[int]:
        """Name these faces, by default all that are `sure` to be this person, and rule out those to `refuse`.

        It is one step of the history. A face that was named or ruled out meanwhile is left as it is. If the
        person is only named with doubt, so are these faces. Returns the ids of those that it named.
        """
        from facefolio.gallery.search.suggestions import suggestions_of

        person_id, refused = self._id_of(person), set(refuse)
        if faces is None:
            suggestions = self._snapshots.use(lambda now: suggestions_of(now, silent))
            faces = suggestions.sure_of(person_id) if suggestions else ()
        with self._step("accept", by) as step:
            connection = step.connection
            grounds = _grounds(step, naming.ACCEPTED, naming.doubt_about(connection, person_id))
            named = [
                face
                for face in dict.fromkeys(faces)
                if is_id(face)
                and face not in refused
                and not (
                    naming.name_row(connection, face) or naming.is_ruled_out(connection, face, person_id)
                )
            ]
            naming.name_faces(step, named, person_id, grounds)
            unnamed = [face for face in refused if not (is_id(face) and naming.name_row(connection, face))]
            naming.rule_out_faces(step, unnamed, person_id, _grounds(step, None, None))
        return named

    def stats(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        face_ids: Iterable[int] | None = None,
        skip: Iterable[str] = (),
    ) -> Statistics:
        """Sum up the faces that fit, and name the question that would split them best.

        `face_ids` limits it to a result, such as a search's candidates. To answer the question, add the
        answer's `where` to `where`. To pass over it, add its `about` to `skip`.
        """
        from facefolio.gallery.stats import statistics_of

        where = [where] if isinstance(where, str) else where
        complete_descriptors(self.database, [matcher_named("geometry")])  # Codes are renewed with these.
        with self.database.reading() as connection:
            matching = matching_faces(connection, where, text)
            if face_ids is not None:
                # Written into the statement, since there may be too many to bind.
                listed: BindParameter[Any] = bindparam(
                    None, sorted(map(int, face_ids)), expanding=True, literal_execute=True
                )
                matching = matching.where(faces.c.id.in_(listed))
            return statistics_of(connection, matching, where, skip)

    # Reading records

    def listing(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
        *,
        sort: str = "id",
    ) -> Iterator[FaceRecord]:
        """`list`, read bit by bit so that a slow reader holds up no writer."""
        filters = (where,) if isinstance(where, str) else tuple(where)
        for some in chunks(self._snapshots.use(lambda now: now.listed(filters, text, limit, after, sort))):
            with self.database.reading() as connection:
                records = face_records(connection, some)
            yield from (records[face_id] for face_id in some if face_id in records)

    def list(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
        *,
        sort: str = "id",
    ) -> builtins.list[FaceRecord]:
        """The faces that fit, sorted by "id", "path" or "date". The undated come last."""
        return [*self.listing(where, text, limit, after, sort=sort)]

    def records(self, faces: Iterable[int]) -> builtins.list[FaceRecord]:
        """The records of those of these faces that exist, by id."""
        with self.database.reading() as connection:
            return [record for _, record in sorted(face_records(connection, filter(is_id, faces)).items())]

    def people(
        self,
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
        *,
        with_photos: bool = False,
    ) -> builtins.list[PersonRecord]:
        """People by name. The beginnings of words are enough to find them.

        `with_photos` leaves out those who are in no photo, as most of a family tree is.
        """
        with self.database.reading() as connection:
            ids = page_of_people(connection, text, limit, after, with_photos)
            return [*map(person_records(connection, ids).__getitem__, ids)]

    def person(self, person: str | int) -> PersonRecord:
        """One person, by name, alias or id."""
        with self.database.reading() as connection:
            person_id = resolve_person(connection, person)
            return person_records(connection, [person_id])[person_id]

    def nearly_called(self, name: str) -> builtins.list[Mention]:
        """Whom a new name may mean: those whose name differs only in accents, punctuation or spaces.

        Each has the `certainty` that was typed with the name, as in "Jose Ruiz?".
        """
        bare, doubt = without_doubt(name)
        with self.database.reading() as connection:
            alike = people.people_nearly_called(connection, bare)
            return [Mention(people.name_of(connection, one), one, doubt) for one in alike]

    def photos(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
        *,
        sort: str = "id",
    ) -> builtins.list[PhotoRecord]:
        """The photos that fit, also those without a face, sorted as in `list`."""
        with self.database.reading() as connection:
            ids = page_of(connection, matching_photos(connection, where, text), limit, after, sort)
            return [*map(photo_records(connection, ids).__getitem__, ids)]

    def photo(self, photo: int | str | os.PathLike[str]) -> PhotoRecord:
        """One photo, by id or path."""
        with self.database.reading() as connection:
            photo_id = find_photo(connection, photo)
            return photo_records(connection, [photo_id])[photo_id]

    def statements(
        self, person: str | int, limit: int | None = None, offset: int = 0
    ) -> builtins.list[PersonStatement]:
        """All that was said of where a person is and is not, with its source, newest first."""
        with self.database.reading() as connection:
            return statements_about(connection, resolve_person(connection, person), limit, offset)

    def captioned_photos(
        self, limit: int | None = None, after: int | None = None
    ) -> builtins.list[PhotoRecord]:
        """The photos, by id, whose record has a caption that `lay_caption` could name more faces from."""
        from facefolio.gallery.captions.waiting import captioned_photos

        with self.database.reading() as connection:
            ids = captioned_photos(connection, limit, after)
            return [*map(photo_records(connection, ids).__getitem__, ids)]

    def coverage(self, where: Sequence[str] = (), text: str | None = None) -> Coverage:
        """How many of the faces that fit are named: in all, by folder and by decade."""
        with self.database.reading() as connection:
            return coverage_of(connection, matching_faces(connection, where, text))

    def seen_with(self, person: str | int) -> builtins.list[Companion]:
        """The people who share photos with this one, most often first."""
        with self.database.reading() as connection:
            return seen_with(connection, resolve_person(connection, person))

    def totals(self) -> Totals:
        """How many people, photos, faces, unnamed faces and open conflicts there are."""
        with self.database.reading() as connection:
            return totals(connection)

    def fields(self) -> builtins.list[str]:
        """The names of the free fields that some person or photo has."""
        with self.database.reading() as connection:
            return fields_in_use(connection)

    def face(self, face_id: int) -> Face:
        """A stored face, with its entered points and values. It can be searched with, or compared."""
        with self.database.reading() as connection:
            return load_face(connection, face_id)

    def thumbnail(self, face_id: int) -> bytes:
        """The face's crop as a JPEG file. It is in the gallery, so the photo may be out of reach."""
        with self.database.reading() as connection:
            return thumbnail(connection, face_id)

    def picture(self, photo_id: int, page: int = 1) -> Picture:
        """A whole page of a photo, upright. Raises BadInput if the file is out of reach."""
        from facefolio.gallery.db.files import open_photo

        return open_photo(self.database, photo_id, page)

    # Naming and editing. Each call is one step of the history

    def name(
        self,
        faces: int | Iterable[int],
        person: str | int,
        *,
        new: bool = False,
        replace: bool = True,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Name or confirm faces. An unknown name makes a new person; with `new`, so does a known one.

        A name whose `certainty` expresses doubt does not replace a surer one, and is kept as its alternative.
        Without `replace`, nothing is named if one of the faces has a confirmed name: that is AlreadyNamed.
        """
        face_ids = _ids(faces)
        with self._step("name", by) as step:
            for face in [] if replace else filter(is_id, face_ids):
                if (name := naming.name_row(step.connection, face)) and name["confirmed"]:
                    called = people.name_of(step.connection, name["person_id"])
                    raise AlreadyNamed(f"Nothing was named: a face has been named {called} meanwhile.")
            if isinstance(person, str) and not people.people_called(step.connection, person):
                person, doubt = without_doubt(person)
                certainty = certainty or doubt
            known = None if new else people.find_person(step.connection, person)
            for alike in [] if known or new else people.people_nearly_called(step.connection, str(person)):
                called = people.name_of(step.connection, alike)
                log.warning(f"{person} is a new person. If you meant {called}, undo this or merge the two.")
            person_id = known or people.create_person(step, str(person))
            naming.name_faces(step, face_ids, person_id, _grounds(step, source, certainty))
        return self.person(person_id)

    def lay_caption(
        self,
        photo: PathLike | int,
        caption: str | None = None,
        *,
        page: int | None = None,
        certainty: str | None = None,
        other_words: bool = False,
        dry_run: bool = False,
        by: str | None = None,
    ) -> builtins.list[CaptionName]:
        """Name a photo's faces from a caption, by default its record's. One result per name.

        No confirmed name is replaced. A name whose face is in doubt is kept as "appears in this photo".
        A `dry_run` stores nothing. `page` is needed if several pages have faces. With `other_words`, what
        was not taken for a name follows, with the status "other". A `certainty` holds for each name that
        the caption does not doubt more, so "certain" confirms a reading that is "unclear".
        """
        from facefolio.gallery.captions.laying import lay_caption
        from facefolio.gallery.captions.likenesses import likenesses

        recognise = partial(likenesses, self)
        results = lay_caption(self.database, photo, caption, page, recognise, certainty or None, dry_run, by)
        return [result for result in results if other_words or result.status != "other"]

    def confirm(
        self,
        faces: int | Iterable[int],
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> int:
        """Confirm the provisional names among these faces. Returns how many there were."""
        with self._step("confirm", by) as step:
            return naming.confirm_faces(step, _ids(faces), source, certainty)

    def unname(self, faces: int | Iterable[int], *, by: str | None = None) -> None:
        """Take the name off faces. The faces, the person and their record all stay."""
        with self._step("unname", by) as step:
            naming.unname_faces(step, _ids(faces))

    def rule_out(
        self,
        faces: int | Iterable[int],
        person: str | int,
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Record that these faces are not this person. Searches and groups respect it."""
        with self._step("rule out", by) as step:
            person_id = people.resolve_person(step.connection, person)
            naming.rule_out_faces(step, _ids(faces), person_id, _grounds(step, source, certainty))
        return self.person(person_id)

    def tell_apart(self, face_id: int, others: int | Iterable[int], *, by: str | None = None) -> None:
        """Record that a face is not the person of those other faces, who need have no name."""
        with self._step("tell apart", by) as step:
            naming.tell_apart(step, face_id, _ids(others), _grounds(step, None, None))

    def not_ruled_out(self, faces: Iterable[int], person: str | int) -> builtins.list[int]:
        """Those of these faces that may still be this person: the ones to name when naming in bulk."""
        with self.database.reading() as connection:
            person_id = people.find_person(connection, person)
            return [
                face for face in faces if not (person_id and naming.is_ruled_out(connection, face, person_id))
            ]

    def merge(self, person: str | int, into: str | int, *, by: str | None = None) -> PersonRecord:
        """Make two people one. The first one's name becomes an alias, and their id leads to the other."""
        with self._step("merge", by) as step:
            kept = people.resolve_person(step.connection, into)
            naming.merge_people(step, people.resolve_person(step.connection, person), kept)
        return self.person(kept)

    def split(
        self,
        faces: int | Iterable[int],
        name: str | None = None,
        *,
        source: str | None = None,
        certainty: str | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Move some of one person's faces to a new person, by default a namesake, and return that one."""
        with self._step("split", by) as step:
            person_id = naming.split_person(step, _ids(faces), name, _grounds(step, source, certainty))
        return self.person(person_id)

    def edit_person(
        self,
        person: str | int,
        *,
        name: str | None = None,
        aliases: Iterable[str] | None = None,
        drop_aliases: Iterable[str] = (),
        fields: Mapping[str, str | None] | None = None,
        by: str | None = None,
    ) -> PersonRecord:
        """Rename a person, replace their aliases, or set some fields. An empty value removes its field."""
        with self._step("edit", by) as step:
            person_id = people.resolve_person(step.connection, person)
            if name is not None:
                people.rename_person(step, person_id, name)
            if aliases is not None:
                people.set_aliases(step, person_id, aliases)
            people.drop_aliases(step, person_id, drop_aliases)
            naming.settle_claims(step, person_id)
            set_fields(step, person_fields, {"person_id": person_id}, fields or {})
        for doubt in doubts(fields or {}):
            log.warning(doubt)
        return self.person(person_id)

    def edit_photo(
        self,
        photo: int | str | os.PathLike[str],
        *,
        fields: Mapping[str, str | None] | None = None,
        page: int | None = None,
        absent: Iterable[str | int] = (),
        not_copy_of: PathLike | int | None = None,
        by: str | None = None,
    ) -> PhotoRecord:
        """Set some fields of a photo or of one `page`, take people off its "appears", or unlink a copy."""
        with self._step("edit", by) as step:
            photo_id = find_photo(step.connection, photo)
            set_photo_fields(step, photo_id, page, fields or {})
            if not_copy_of is not None:
                unlink_copies(step, photo_id, find_photo(step.connection, not_copy_of))
            for person in absent:
                step.remove(
                    appearances, photo_id=photo_id, person_id=people.resolve_person(step.connection, person)
                )
        for doubt in doubts(fields or {}):
            log.warning(doubt)
        return self.photo(photo_id)

    def edit_photos(
        self, photos: Iterable[int | PathLike], fields: Mapping[str, str | None], *, by: str | None = None
    ) -> None:
        """Set the same fields of many photos, as one step."""
        with self._step("edit", by) as step:
            for photo in photos:
                set_photo_fields(step, find_photo(step.connection, photo), None, fields)
        for doubt in doubts(fields):
            log.warning(doubt)

    def conflicts(self) -> builtins.list[Conflict]:
        """The faces that a file names otherwise than the gallery does."""
        with self.database.reading() as connection:
            return open_conflicts(connection)

    def resolve_conflict(self, faces: int | Iterable[int], keep: str, *, by: str | None = None) -> None:
        """Settle conflicts: `keep` is "gallery" or "file"."""
        with self._step("resolve", by) as step:
            for face_id in _ids(faces):
                resolve_conflict(step, face_id, keep)

    def remove_person(self, person: str | int, *, by: str | None = None) -> None:
        """Take someone who was entered by mistake off every face and photo. This can be undone."""
        with self._step("remove person", by) as step:
            naming.remove_person(step, people.resolve_person(step.connection, person))

    def link_rescan(self, photo: PathLike | int, of: PathLike | int, *, by: str | None = None) -> PhotoRecord:
        """Say that a photo is a new scan of a missing one. It takes that one's place, and all its records."""
        from facefolio.gallery.add.rescans import link_rescan

        with self.database.reading() as connection:
            new_id, old_id = find_photo(connection, photo), find_photo(connection, of, former=True)
        link_rescan(self.database, new_id, old_id, by, asked=True)
        return self.photo(new_id)

    def possible_rescans(self, limit: int | None = None) -> builtins.list[PossibleRescan]:
        """The photos that may be new scans of missing ones. `link_rescan` accepts one."""
        with self.database.reading() as connection:
            return possible_rescans(connection, limit)

    def decline_rescan(self, photo: PathLike | int, of: PathLike | int, *, by: str | None = None) -> None:
        """Say that a photo does not take the place of this missing one. It is not offered again."""
        with self._step("decline rescan", by) as step:
            new_id, old_id = find_photo(step.connection, photo), find_photo(step.connection, of, former=True)
            step.put(declined_rescans, photo_id=new_id, other_id=old_id)

    def doubts(self) -> builtins.list[Doubt]:
        """The names that are probably mistakes, as `check` reports them."""
        with self.database.reading() as connection:
            return doubtful_names(connection)

    def tree_matches(self, limit: int | None = None) -> builtins.list[TreeMatch]:
        """The people of family trees who may be someone else in the gallery. `merge` accepts one."""
        with self.database.reading() as connection:
            return open_matches(connection, limit)

    def decline_tree_match(self, person: str | int, other: str | int, *, by: str | None = None) -> None:
        """Say that the two people of a match are not one. No later import offers them again."""
        with self._step("decline match", by) as step:
            decline_match(step, *(resolve_person(step.connection, one) for one in (person, other)))

    def set_points(self, face_id: int, points: ArrayLike | None, *, by: str | None = None) -> None:
        """Enter points A to G, as seven (x, y) in picture pixels. None goes back to those that were found."""
        from facefolio.gallery.records.points import set_points

        with self._step("points", by) as step:
            set_points(step, face_id, points)

    def set_traits(self, face_id: int, traits: Mapping[str, str | None], *, by: str | None = None) -> None:
        """Enter qualitative values, such as {"nostrils": "large"}. None goes back to the estimate."""
        from facefolio.gallery.records.points import set_traits

        with self._step("values", by) as step:
            set_traits(step, face_id, traits)

    def mark_face(
        self, photo: PathLike | int, points: ArrayLike, page: int = 1, *, by: str | None = None
    ) -> int:
        """Make a searchable face from points A to G, where none was found. Returns its id."""
        from facefolio.gallery.records.points import mark_face

        return mark_face(self.database, photo, points, page, by)

    def remove_face(self, face_id: int, *, by: str | None = None) -> None:
        """Remove a detection that is no face. A later `add` leaves it out."""
        from facefolio.gallery.records.points import remove_face

        with self._step("remove face", by) as step:
            remove_face(step, face_id)

    def history(
        self, limit: int | None = 20, before: int | None = None, face_id: int | None = None
    ) -> builtins.list[Decision]:
        """The steps, newest first: those before a step, or those that concern one face."""
        with self.database.reading() as connection:
            return history.decisions(connection, limit, before, face_id)

    def undo(self, step: int | None = None) -> Decision:
        """Take back a step, by default your last. If a later step is in the way, WrongCall names it."""
        with self.database.writing() as connection:
            return history.undo(connection, step)

    def redo(self, step: int | None = None) -> Decision:
        """Make an undone step again, by default the one that was undone last."""
        with self.database.writing() as connection:
            return history.redo(connection, step)

    # Import and export

    def import_file(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        dry_run: bool = False,
        archives: bool = True,
        by: str | None = None,
        progress: Progress = silent,
    ) -> builtins.list[Imported]:
        """Read a spreadsheet, a GEDCOM tree or a file of answers, or restore an archive into a new gallery.

        `columns` says what other headers mean, as in {"Image": "file"}. The files that a sheet names are
        looked up in the gallery, never opened. An archive brings its own folders; `archives` allows that.
        """
        from facefolio.gallery.importing import import_file

        results = import_file(
            self.database, as_typed(path), columns or {}, encoding, sheet, dry_run, archives, by, progress
        )
        if results and results[0].status == "restored":
            self.prepare_search(progress)
        return results

    def export(
        self,
        format: str,
        out: str | os.PathLike[str] | None = None,
        *,
        where: Sequence[str] = (),
        text: str | None = None,
        base_url: str | None = None,
        living: bool = False,
        suggestions: bool = False,
        limit: int | None = None,
        progress: Progress = silent,
    ) -> builtins.list[Exported]:
        """Write the records as "csv", confirmed names as "xmp" sidecars, or everything as an "archive".

        `out` is a file, by default in the working folder; for sidecars a folder, by default each photo's own.

        To share, write "questions" about unknown people, a "key" to group photos, a "catalogue", or a folder
        of "iiif" to be served at `base_url`. These hold at most `limit` people or photos, and leave out the
        `living` and `suggestions` unless asked. The first result sums up; any others are unreadable photos.
        """
        from facefolio.gallery.exchange import archive, sidecars
        from facefolio.gallery.exchange.outcomes import replacing

        path = None if out is None else as_typed(out).absolute()
        if format in ("questions", "key", "catalogue", "iiif"):
            from facefolio.gallery.sharing.export import Sharing, share

            if path is None or (format != "iiif" and path.is_dir()):
                path = (path or Path.cwd()) / DEFAULT_NAMES[format]
            request = Sharing(format, where, text, base_url, living, suggestions, limit, progress)
            return share(
                self.database, self._safe_target(path, where, text), request, self.group, self.suggest
            )
        if base_url or living or suggestions or limit:
            raise WrongCall(f"The options for sharing do not apply to {format}, which leaves nobody out.")
        if format == "xmp":
            return list(sidecars.write_sidecars(self.database, path, where, text, progress))
        if format not in DEFAULT_NAMES:
            raise WrongCall(f"There is no format {format!r}. Choose xmp, {', '.join(DEFAULT_NAMES)}.")
        path = path or Path.cwd()
        path = self._safe_target(path / DEFAULT_NAMES[format] if path.is_dir() else path, where, text)
        if format == "archive":
            if where or text:
                raise WrongCall("An archive holds the whole gallery, so it takes no filter.")
            return [archive.write_archive(self.database, path, progress)]
        with replacing(path) as file:
            # The byte order mark is what tells Excel that this is UTF-8.
            stream = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
            count = self.write_csv(stream, where=where, text=text, progress=progress)
            stream.detach()
        return [Exported(path, "written", count)]

    def write_csv(
        self,
        stream: TextIO,
        *,
        where: Sequence[str] = (),
        text: str | None = None,
        progress: Progress = silent,
    ) -> int:
        """The CSV export, into an open stream. Returns the number of rows."""
        from facefolio.gallery.exchange.sheet_export import write_csv

        return write_csv(self.database, stream, where, text, progress)

    # Other people's answers

    def face_of_code(self, code: str) -> FaceRecord:
        """The face that a code on a page of questions, or on a key, stands for."""
        from facefolio.gallery.sharing.face_codes import face_of_code

        with self.database.reading() as connection:
            face_id = face_of_code(connection, code)
        return self.records([face_id])[0]

    def answer(
        self,
        code: str,
        name: str | None,
        *,
        certainty: str | None = None,
        remark: str | None = None,
        by: str | None = None,
    ) -> Proposal:
        """Enter an answer from paper as a proposal. `by` is who answered. A mistyped code is a WrongCall.

        The codes of the question's further faces may follow its own, after commas.
        """
        from facefolio.gallery.sharing.answer_files import enter_answer

        with self._step("answer", by) as step:
            return enter_answer(step, code, name, certainty, remark)

    def proposals(
        self,
        face_id: int | None = None,
        *,
        status: str | None = "open",
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> builtins.list[Proposal]:
        """Answers that are "open", "accepted" or "declined", or with None all, by face and oldest first."""
        with self.database.reading() as connection:
            return proposals.find_proposals(connection, face_id, status, where, text, limit, offset)

    def accept_proposal(
        self,
        proposal: int,
        *,
        person: str | int | None = None,
        new: bool = False,
        faces: Iterable[int] = (),
        by: str | None = None,
    ) -> PersonRecord:
        """Name a proposal's face, and any further `faces`, as `name` does, on the word of whoever answered.

        `person` says whom the answer means, where its name is a nickname or fits two people. A further face
        that was ruled out for them is passed over. The proposal's `shown_with` has those of its question.
        """
        with self._step("accept", by) as step:
            person_id = proposals.accept_proposal(step, proposal, person, new, faces)
        return self.person(person_id)

    def decline_proposal(self, proposal: int, *, by: str | None = None) -> Proposal:
        """Put a proposal aside. It stays readable, and importing it again does not bring it back."""
        with self._step("decline", by) as step:
            proposals.decline_proposal(step, proposal)
            return proposals.proposal_records(step.connection, [proposal])[0]

    # Maintenance

    def check(self, *, progress: Progress = silent) -> Checked:
        """Look for damage, for files that are missing, and for names that are probably mistakes."""
        from facefolio.gallery.maintenance import check

        return check(self.database, progress)

    def rebuild(self, *, jobs: int | None = None, progress: Progress = silent) -> Rebuilt:
        """Compute every descriptor and measurement again from the stored crops. What was entered stays."""
        from facefolio.gallery.maintenance import rebuild

        rebuilt = rebuild(self.database, progress, jobs)
        self.prepare_search(progress)
        return rebuilt

    def prepare_search(self, progress: Progress = silent) -> None:
        """Bring a large gallery's index for the default method up to date, as the next search would."""
        with self.database.reading() as connection:
            if not (face_id := first_face(connection)) or count_all_faces(connection) <= IN_MEMORY:
                return
            probe = Probe(load_face(connection, face_id))
        try:
            self._snapshots.use(lambda now: now.prepare(probe, progress))
        except GalleryError as error:
            log.warning(f"The search index was not brought up to date. {error}")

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
        from facefolio.gallery.forget.photos_and_people import forget_missing, forget_person, forget_photo

        if (person is not None) + (photo is not None) + missing != 1:
            raise WrongCall("Say what to forget: a person, a photo, or the missing photos.")
        if person is not None:
            return forget_person(self.database, person, dry_run)
        if photo is not None:
            return forget_photo(self.database, photo, dry_run)
        return forget_missing(self.database, dry_run)

    @contextmanager
    def _step(self, action: str, by: str | None) -> Iterator[Step]:
        with self.database.writing() as connection:
            yield Step(connection, action, by)

    def _id_of(self, person: str | int) -> int:
        with self.database.reading() as connection:
            return resolve_person(connection, person)

    def _safe_target(self, path: Path, where: Sequence[str], text: str | None) -> Path:
        with self.database.reading() as connection, suppress(NotFound):
            if path.resolve() == Path(self.database.label) or find_photo(connection, path, former=True):
                raise WrongCall(f"{path} is the gallery or one of its photos, and is not overwritten.")
        # A mistyped filter must not empty an earlier export.
        if (where or text) and (path.is_file() or any(path.glob("*"))) and not self.photos(where, text, 1):
            raise BadInput(f"No photo fits the filters, so {path} is left as it is.")
        return path


def _grounds(step: Step, source: str | None, certainty: str | None) -> Grounds:
    return Grounds(source or "typed", step.by, certainty)


def _check_page(limit: int | None, offset: int = 0) -> None:
    if offset < 0 or (limit or 0) < 0:
        raise WrongCall("A limit or an offset cannot be negative.")


def _ids(faces: int | Iterable[int]) -> list[int]:
    ids = [faces] if isinstance(faces, int) else list(dict.fromkeys(map(int, faces)))
    if not ids:
        raise WrongCall("No face was given.")
    return ids
