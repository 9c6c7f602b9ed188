"""A face's 15 curves as SVG."""

from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.matchers.curves import CURVE_NAMES, fit_curves


def curves_svg(face: Face) -> str:
    """One named cubic path for each curve of the `curves` method. It lies exactly over the face's crop."""
    paths = []
    for name, controls in zip(CURVE_NAMES, fit_curves(face), strict=True):
        start, *rest = (f"{x:.2f},{y:.2f}" for x, y in controls)
        outline = f"M {start} C {' '.join(rest)}"
        paths.append(f'  <path id="{name.replace(" ", "-")}" d="{outline}"><title>{name}</title></path>\n')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.5 -0.5 {CROP} {CROP}" '
        f'width="{2 * CROP}" height="{2 * CROP}" fill="none" stroke="black" stroke-linecap="round">\n'
        f"{''.join(paths)}</svg>\n"
    )
