"""Routes for searches and statistics."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi.responses import HTMLResponse
from pydantic import Field

from facefolio import MAX_CANDIDATES, Gallery, Search, SearchOptions, SearchResult, Statistics
from facefolio.web.forms import ANALYSING, MULTIPART, Filters, Id, OpenGallery, Subject, routes
from facefolio.web.responses import report_download

router = routes("Search")


class SearchForm(Subject, Filters):
    describe: str | None = None
    """Words such as "long face, thin lips"."""
    method: str = "best"
    top: int = Field(10, ge=1, le=MAX_CANDIDATES)
    by: Literal["person", "face"] = "person"
    date: str | None = None
    """When the picture was taken, to rule out those who were not alive then."""

    def answer(self, gallery: Gallery) -> Search:
        asked = self.model_dump(include={"describe", "method", "top", "by", "date", "where", "text"})
        options = SearchOptions(**asked, **self.options())
        if self.image and self.points:  # Only `read` knows the page that they lie on.
            (answer,) = gallery.ask(replace(options, points=None), self.read(gallery))
        else:
            (answer,) = gallery.ask(options, self.content(), self.face_id)
        if self.image:
            return replace(answer, result=replace(answer.result, query=self.image.filename))
        return answer


class StatsForm(Filters):
    face_ids: list[Id] | None = Field(None, max_length=MAX_CANDIDATES)
    """Sum up only these, such as a search's candidates."""
    skip: tuple[str, ...] = ()
    """What not to ask about."""


@router.post("/search", dependencies=ANALYSING)
def search(gallery: OpenGallery, form: Annotated[SearchForm, MULTIPART]) -> SearchResult:
    """Candidates for a picture, a stored face, a description or filters. The picture is not kept."""
    return form.answer(gallery).result


@router.post("/search/report", dependencies=ANALYSING, response_class=HTMLResponse)
def search_report(gallery: OpenGallery, form: Annotated[SearchForm, MULTIPART]) -> HTMLResponse:
    """The same search as a self-contained, printable page."""
    return report_download(gallery.search_report([form.answer(gallery)]), "short-list.html")


@router.post("/stats")
def stats(gallery: OpenGallery, form: StatsForm) -> Statistics:
    """How many faces fit, how their values spread, and the question that would split them best."""
    return gallery.stats(**form.model_dump())
