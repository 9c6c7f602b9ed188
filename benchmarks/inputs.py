"""The photos that speed is measured on, made from the public sets in FACEFOLIO_DATA."""

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from fitting.data import data_folder


def enlarged(folder, count, size=(3000, 4000), suffix=".jpg", **options):
    """London fronts as a camera or scanner would give them: large, with light grain."""
    pillow_heif.register_heif_opener()
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    paths = []
    for source in sorted(data_folder().glob("london/neutral_front/*.jpg"))[:count]:
        paths.append(path := (folder / source.name).with_suffix(suffix))
        if not path.exists():
            pixels = np.asarray(ImageOps.fit(Image.open(source), size, Image.Resampling.BICUBIC), np.float32)
            pixels += 3 * random.standard_normal((*pixels.shape[:2], 1), np.float32)
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path, **options)
    return paths


def portraits(folder, count=24):
    return enlarged(folder / "portraits", count, quality=90)


def scans(folder, count=4):
    return enlarged(folder / "scans", count, (6000, 8000), ".tif")


def phone_photos(folder, count=4):
    return enlarged(folder / "phone", count, suffix=".heic", quality=50, enc_params={"preset": "ultrafast"})


def resaved(source, path, size=None):
    """The same picture in the format that the path's suffix names."""
    image = Image.open(source)
    image.resize(size or image.size).save(path)
    return path


def groups():
    return sorted(data_folder().glob("groups/**/*.jpg"))


def small(count):
    """LFW photos, 250 px, spread over the set."""
    paths = sorted(data_folder().glob("lfw/*/*.jpg"))
    return paths[:: len(paths) // count][:count]
