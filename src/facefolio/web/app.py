"""The routes and the page, put together."""

import asyncio
import logging
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.formparsers import MultiPartParser

from facefolio.api.gallery import Gallery
from facefolio.errors import FacefolioError
from facefolio.web.answers import documented_refusal, explain_error, explain_invalid
from facefolio.web.background import BackgroundAdd
from facefolio.web.guards import STATIC
from facefolio.web.notices import NoticeHandler, NoticeHeader
from facefolio.web.routes import collection, faces, people, photos, searching, studying
from facefolio.web.routes.common import TURNS

# Windows takes this from its registry, where it may be text/plain, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")
# A query then stays in memory. Only a larger one goes through a temporary file.
MultiPartParser.spool_max_size = 32 * 2**20


def create_app(gallery: Gallery, paths: Sequence[Path]) -> FastAPI:
    """The app without its guards. `paths` are added in the background once it starts."""
    background = BackgroundAdd(gallery, paths)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
        log, handler = logging.getLogger("facefolio"), NoticeHandler(logging.WARNING)
        log.addHandler(handler)
        background.start()
        turns = {work: asyncio.Semaphore(count) for work, count in TURNS.items()}
        yield {"gallery": gallery, "background": background, "turns": turns}
        background.cancel()
        log.removeHandler(handler)

    app = FastAPI(
        title="facefolio",
        version=version("facefolio"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # These two pages load scripts from elsewhere.
        redoc_url=None,
        lifespan=lifespan,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # For the schema. The guards check it.
        responses={
            "4XX": documented_refusal("The request was refused."),
            503: documented_refusal("The server is busy, or the gallery is out of reach."),
        },
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={FacefolioError: explain_error, RequestValidationError: explain_invalid},
    )
    app.add_middleware(NoticeHeader)
    for routes in (searching, studying, faces, people, photos, collection):
        app.include_router(routes.router)
    app.add_route("/", lambda request: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app
