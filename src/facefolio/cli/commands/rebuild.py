"""facefolio rebuild"""

from facefolio.cli.options import GalleryOption, JobsOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, progress_bars, say


def command(jobs: JobsOption = None, gallery: GalleryOption = None, json: JsonOption = False) -> None:
    """Compute every descriptor again from the stored crops. Names and entered points stay."""
    with open_gallery(gallery) as opened, progress_bars() as progress:
        rebuilt = opened.rebuild(jobs=jobs, progress=progress)
    if json:
        print_json([rebuilt])
    else:
        say(f"Faces described again: {rebuilt.faces:,}, with {', '.join(rebuilt.methods)}.")
