"""The object that programs hold."""

from facefolio.api.collecting import Collecting
from facefolio.api.curating import Curating
from facefolio.api.exchanging import Exchanging
from facefolio.api.searching import Searching
from facefolio.api.summarising import Summarising


class Gallery(Collecting, Searching, Curating, Exchanging, Summarising):
    """A collection of photos and what is known of the people in them. Threads may share one.

    `Gallery(path_or_url)` opens it. A gallery that does not exist yet is created by the first `add`.
    """
