"""From bytes to upright pixels."""

from facefolio.pictures.decoding import ImageLike, read_pages, read_picture
from facefolio.pictures.jpeg import decode_jpeg, encode_jpeg
from facefolio.pictures.picture import Picture

__all__ = ["ImageLike", "Picture", "decode_jpeg", "encode_jpeg", "read_pages", "read_picture"]
