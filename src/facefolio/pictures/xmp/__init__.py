"""Named face regions in XMP, as digiKam, Lightroom, Picasa and Windows write them."""

import os
from pathlib import Path

from facefolio.errors import BadInput
from facefolio.pictures.xmp.regions import Region

__all__ = ["Region", "regions_of", "sidecar_names", "sidecars_of"]


def sidecar_names(name: str) -> tuple[str, ...]:
    """What the sidecars of a photo with this file name would be called, the most believed first."""
    stem = name.rpartition(".")[0] or name
    return f"{name}.xmp", f"{name}.XMP", f"{stem}.xmp", f"{stem}.XMP"


def sidecars_of(path: Path) -> list[Path]:
    """The sidecars that a photo has."""
    # Unlike Path.is_file, this takes a name that is too long for the disk as absent.
    return list(filter(os.path.isfile, map(path.with_name, sidecar_names(path.name))))


def regions_of(path: Path, embedded: bytes | None, orientation: int) -> tuple[Region, ...] | None:
    """The named faces of the first sidecar that lists faces, else of the photo's own packet.

    None if nothing lists any. Raises BadInput for XMP that cannot be read.
    """
    for source in [*sidecars_of(path), *([path] if embedded else [])]:
        from facefolio.pictures.xmp.reading import read_regions  # Most photos never need lxml.

        try:
            regions = read_regions(
                embedded if embedded and source == path else source.read_bytes(), orientation
            )
        except (BadInput, OSError) as error:
            raise BadInput(f"no names were read from {source.name}: {error}") from error
        if regions is not None:
            return regions
    return None
