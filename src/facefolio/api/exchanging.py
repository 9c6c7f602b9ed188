"""Names and records in and out."""

from facefolio.api.base import GalleryBase


class Exchanging(GalleryBase):
    pass
