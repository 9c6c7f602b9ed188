"""A query of any kind from start to end, and the report of its answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from facefolio.errors import WrongCall
from facefolio.faces.face import Face
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import load_face, load_faces
from facefolio.gallery.records.anachronisms import tagged_date
from facefolio.gallery.records.listing import FaceRecord
from facefolio.gallery.search.answers import answer_picture, answer_words
from facefolio.gallery.search.request import SearchOptions, SearchResult
from facefolio.gallery.search.snapshot import Snapshots
from facefolio.pictures import ImageLike
from facefolio.progress import Progress
from facefolio.scoring import Probe, methods_for, path_of, read_query, wording


@dataclass(frozen=True)
class Search:
    """A search's result together with its query face, which a report shows."""

    result: SearchResult
    face: Face | None = None


def ask(
    snapshots: Snapshots,
    database: Database,
    options: SearchOptions,
    image: ImageLike | Face | Probe | None,
    face_id: int | None,
    progress: Progress,
) -> list[Search]:
    if isinstance(image, Probe) and len(image.methods) == 1:
        options = replace(options, method=image.methods[0])
    understood = description.phrases if (description := options.description) else ()
    # A wrong gallery or filter is reported before any picture is read.
    if options.filters or options.text or not database.exists:
        snapshots.use(lambda now: now.pool(options.filters, options.text))
    query = path_of(image)
    if face_id is not None:
        if image is not None:
            raise WrongCall("Search for a picture or for a stored face, not for both.")
        with database.reading() as connection:
            image = load_face(connection, face_id)
    if image is None:
        options.check_without_picture()
        result = snapshots.use(lambda now: answer_words(now, options, progress))
        return [Search(replace(result, understood=understood))]

    tagged = None if options.date else tagged_date(image)

    def answer(probe: Probe) -> Search:
        found = snapshots.use(lambda now: answer_picture(now, options, probe, face_id, tagged, progress))
        return Search(replace(found, query=query, understood=understood), probe.face)

    return [answer(probe) for probe in _probes(image, options)] or [Search(_no_face(query, options))]


def _probes(image: ImageLike | Face | Probe, options: SearchOptions) -> list[Probe]:
    if isinstance(image, Probe):
        return [image]
    faces = read_query(
        image, sketch=options.sketch, face=options.face, points=options.points, traits=options.traits
    )
    return [Probe(face, options.method) for face in faces]


def _no_face(query: str | None, options: SearchOptions) -> SearchResult:
    methods = tuple(methods_for(options.method, options.sketch))
    summary = wording.of_search("no_face")
    return SearchResult(
        query=query,
        methods=methods,
        verdict="no_face",
        summary=summary,
        where=options.conditions,
        text=options.text,
    )


def report_of(database: Database, answers: Iterable[Search]) -> str:
    from facefolio.reports.search_report import ListedFace, ShortList, shortlist_report

    def entries(records: Sequence[FaceRecord]) -> list[ListedFace]:
        with database.reading() as connection:
            faces = load_faces(connection, [record.id for record in records])
        return [
            ListedFace(
                faces[r.id],
                r.person,
                r.provisional,
                r.certainty,
                str(r.path),
                getattr(r, "score", 1.0),
                getattr(r, "chance", None),
                r.profile,
                getattr(r, "forbidden", None),
                len(getattr(r, "more", ())),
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
            scope=result.scope,
        )
        for answer in answers
    ]
    return shortlist_report(lists)
