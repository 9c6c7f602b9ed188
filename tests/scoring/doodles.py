"""Faces as someone draws them on a sketch pad: a few thin strokes on a transparent ground."""

import numpy as np
from PIL import Image, ImageDraw


def doodle(seed: int) -> tuple[Image.Image, np.ndarray]:
    """The drawing, and where its points A to G are."""
    rng = np.random.default_rng(seed)
    image = Image.new("RGBA", (640, 640))
    pen = ImageDraw.Draw(image)
    size, centre, width = rng.uniform(130, 250), rng.uniform(290, 350, 2), int(rng.integers(2, 6))

    def stroke(x, y, across, down, start=0, stop=360):
        angles = np.radians(np.linspace(start, stop, 30))
        wobble = rng.normal(0, 0.002, (30, 2)).cumsum(axis=0)
        path = np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]) + wobble
        pen.line((centre + size * path).ravel().tolist(), "black", width, "curve")

    eye, nose, mouth, lips = rng.uniform([0.27, 0.2, 0.46, 0.2], [0.35, 0.28, 0.58, 0.3])
    stroke(0, 0, rng.uniform(0.68, 0.85), 1)
    for side in (-1, 1):
        stroke(side * eye, -0.15, 0.13, rng.uniform(0.05, 0.08))
        if seed % 2:
            stroke(side * eye, -0.15, 0.035, 0.035)
        if seed % 3:
            stroke(side * eye, -0.28, 0.18, 0.07, 190, 350)
    stroke(0, nose - 0.06, 0.12, 0.06, 0, 180)
    stroke(0, mouth, lips, 0.06, 0, 180 if seed % 4 else 360)
    corners = [(x, -0.15) for x in (-eye - 0.13, 0.13 - eye, eye - 0.13, eye + 0.13)]
    return image, centre + size * np.array([*corners, (0, nose), (-lips, mouth), (lips, mouth)])
