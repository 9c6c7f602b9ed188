"""What every part of `Gallery` stands on."""

import os
from typing import Self

from facefolio.progress import Progress, silent
from facefolio.store.database import Database


class GalleryBase:
    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(location)

    def prepare_search(self, progress: Progress = silent) -> None:
        """Called after faces were stored, so that the next search does not have to catch up."""

    def close(self) -> None:
        """Let go of the database connections."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.database.label!r})"
