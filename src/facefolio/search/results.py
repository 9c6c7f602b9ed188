"""What a search and a grouping answer with."""

from collections.abc import Mapping
from dataclasses import dataclass

from facefolio.faces.face import Box
from facefolio.profiles.description import Phrase
from facefolio.records.listing import FaceRecord
from facefolio.scoring import Verdict


@dataclass(frozen=True, kw_only=True)
class Candidate(FaceRecord):
    """A stored face and its record, as ranked for a query."""

    rank: int
    score: float  # Higher is more alike.
    chance: float | None  # That a stranger scores this high against any face searched.
    extrapolated: bool = False  # The chance lies beyond what the calibration measured.
    summary: str = ""  # The chance in plain words.


@dataclass(frozen=True)
class ScreeningReport:
    """How `geometry-1993` narrowed the gallery to its resemblance class."""

    p: int
    subgroups: Mapping[str, int]  # How many faces each feature kept.
    kept: int  # How many all of them kept.
    removed_by: Mapping[int, tuple[str, ...]]  # The features against each face that was asked about.


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    """The answer for one query face, or for a query without a picture."""

    query: str | None = None  # The picture's path, or the words asked.
    box: Box | None = None
    page: int | None = None
    id: int | None = None  # Of the query face, if it is a stored one.
    methods: tuple[str, ...]
    verdict: Verdict
    summary: str  # The verdict in plain words.
    caution: str | None = None  # To be shown wherever the verdict is.
    searched: int = 0  # Faces, after filters.
    extrapolated: bool = False
    same_picture: tuple[FaceRecord, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    ruled_out: tuple[FaceRecord, ...] = ()  # Would be candidates, had a person not decided otherwise.
    understood: tuple[Phrase, ...] = ()
    screening: ScreeningReport | None = None
    narrowed_to: int | None = None  # With `narrow`, how many of the faces searched were scored.


@dataclass(frozen=True)
class Suggestion:
    """A known person whom a group resembles."""

    person: str
    person_id: int
    face_id: int  # One of their faces that the group resembles.
    faces: int  # How many of their faces it resembles.


@dataclass(frozen=True)
class Group:
    """Unnamed faces that are likely one person."""

    group: int  # Its lowest face id, so that naming other groups does not change it.
    faces: tuple[FaceRecord, ...]
    suggestions: tuple[Suggestion, ...] = ()
