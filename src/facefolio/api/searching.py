"""Searching a gallery, and grouping its unnamed faces."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from numpy.typing import ArrayLike

from facefolio.api.base import GalleryBase
from facefolio.errors import GalleryError, NotFound, WrongCall
from facefolio.faces.face import Face
from facefolio.matchers import Matcher
from facefolio.pictures import ImageLike
from facefolio.profiles.description import understand
from facefolio.progress import Progress, silent
from facefolio.records.listing import FaceRecord
from facefolio.scoring import Probe, methods_for, path_of, read_query, wording
from facefolio.search.answering import answer_picture, answer_words
from facefolio.search.grouping.clusters import current_clusters, last_clusters
from facefolio.search.grouping.groups import Groups
from facefolio.search.index.upkeep import IN_MEMORY
from facefolio.search.question import Question
from facefolio.search.reading import count_faces, first_face
from facefolio.search.results import Group, SearchResult
from facefolio.search.snapshot import Snapshot, Snapshots
from facefolio.store.faces import is_id, load_face, load_faces

log = logging.getLogger("facefolio")


@dataclass(frozen=True)
class Answer:
    """A result with the query face behind it, which a report shows."""

    result: SearchResult
    face: Face | None = None


class Searching(GalleryBase):
    @cached_property
    def _snapshots(self) -> Snapshots:
        return Snapshots(self.database)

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
        progress: Progress = silent,
    ) -> list[SearchResult]:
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
        """
        question = Question(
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
        )
        return [answer.result for answer in self.ask(question, image, face_id, progress)]

    def ask(
        self,
        question: Question,
        image: ImageLike | Face | Probe | None = None,
        face_id: int | None = None,
        progress: Progress = silent,
    ) -> list[Answer]:
        """`search`, keeping the query faces for `search_report`."""
        if isinstance(image, Probe) and len(image.methods) == 1:
            question = replace(question, method=image.methods[0])
        description = None if question.describe is None else understand(question.describe)
        understood = description.phrases if description else ()
        # A wrong gallery or filter is reported before any picture is read.
        if question.filters or question.text or not self.database.exists:
            self._snapshots.use(lambda now: now.pool(question.filters, question.text))
        query = path_of(image)
        if face_id is not None:
            if image is not None:
                raise WrongCall("Search for a picture or for a stored face, not for both.")
            with self.database.reading() as connection:
                image = load_face(connection, face_id)
        if image is None:
            question.check_without_picture()
            result = self._snapshots.use(lambda now: answer_words(now, question, description, progress))
            return [Answer(replace(result, understood=understood))]

        def answer(probe: Probe) -> Answer:
            found = self._snapshots.use(
                lambda now: answer_picture(now, question, probe, description, face_id, progress)
            )
            return Answer(replace(found, query=query, understood=understood), probe.face)

        return [answer(probe) for probe in _probes(image, question)] or [Answer(_no_face(query, question))]

    def search_report(self, answers: Iterable[Answer]) -> str:
        """One self-contained, printable HTML page of the short lists that `ask` gave."""
        from facefolio.reports.shortlist import Entry, ShortList, shortlist_report

        def entries(records: Sequence[FaceRecord]) -> list[Entry]:
            with self.database.reading() as connection:
                faces = load_faces(connection, [record.id for record in records])
            return [
                Entry(
                    faces[r.id],
                    r.person,
                    r.provisional,
                    str(r.path),
                    getattr(r, "score", 1.0),
                    getattr(r, "chance", None),
                    r.profile,
                )
                for r in records
                if r.id in faces
            ]

        lists = [
            ShortList(
                query=(result := answer.result).query or "",
                face=answer.face,
                verdict=result.verdict,
                methods=result.methods,
                entries=entries(result.candidates),
                copies=entries(result.same_picture),
                extrapolated=result.extrapolated,
                summary=result.summary,
            )
            for answer in answers
        ]
        return shortlist_report(lists)

    def group(
        self, *, min_size: int = 2, limit: int | None = None, offset: int = 0, progress: Progress = silent
    ) -> list[Group]:
        """Unnamed faces gathered by person, largest group first, with the known people they resemble.

        A group smaller than `min_size` is listed only if it has a suggestion.
        """
        if offset < 0 or (limit or 0) < 0:
            raise WrongCall("A limit or an offset cannot be negative.")

        def page(now: Snapshot) -> list[Group]:
            def arrange() -> Groups:
                clusters = current_clusters(now, progress)
                with self.database.reading() as connection:
                    return Groups(connection, clusters)

            groups = now.remember("groups", arrange)
            with self.database.reading() as connection:
                return groups.page(connection, min_size, offset, limit)

        return self._snapshots.use(page)

    def group_faces(self, group: int) -> list[int]:
        """The ids of a group's faces as it was last shown, less those that were named since."""
        clusters = self._snapshots.use(lambda now: last_clusters(now) or current_clusters(now, silent))
        with self.database.reading() as connection:
            face_ids = Groups(connection, clusters).faces_of(group) if is_id(group + 1) else []
        if not face_ids:
            raise NotFound(f"There is no group {group}, or it has been named. `facefolio group` lists them.")
        return face_ids

    def prepare_search(self, progress: Progress = silent) -> None:
        """Bring a large gallery's index for the default method up to date, as the next search would."""
        with self.database.reading() as connection:
            if not (face_id := first_face(connection)) or count_faces(connection) <= IN_MEMORY:
                return
            probe = Probe(load_face(connection, face_id))

        def prepare(now: Snapshot) -> None:
            if space := now.space(probe.matchers, probe.weights, progress):
                now.index(space, progress)

        try:
            self._snapshots.use(prepare)
        except GalleryError as error:
            log.warning(f"The search index was not brought up to date. {error}")


def _probes(image: ImageLike | Face | Probe, question: Question) -> list[Probe]:
    if isinstance(image, Probe):
        return [image]
    faces = read_query(
        image, sketch=question.sketch, face=question.face, points=question.points, traits=question.traits
    )
    return [Probe(face, question.method) for face in faces]


def _no_face(query: str | None, question: Question) -> SearchResult:
    methods = tuple(methods_for(question.method, question.sketch))
    return SearchResult(query=query, methods=methods, verdict="no_face", summary=wording.of_search("no_face"))
