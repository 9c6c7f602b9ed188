"""From bytes to upright pixels."""

from facefolio.pictures.jpeg import decode_jpeg, encode_jpeg
from facefolio.pictures.picture import Picture
from facefolio.pictures.reading import ImageLike, read_pages, read_picture

__all__ = ["ImageLike", "Picture", "decode_jpeg", "encode_jpeg", "read_pages", "read_picture"]
