"""Still pictures."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from ...errors import InputError, require_file
from ...types import Array
from ..video.clip import silence_opencv

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".ppm", ".tif", ".tiff", ".webp")
MOST_MB = 500


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """The files as given, and each folder's pictures by name."""
    found = []
    for path in paths:
        inside = [path]
        if path.is_dir():
            visible = (file for file in path.iterdir() if not file.name.startswith("."))
            inside = sorted(file for file in visible if file.suffix.lower() in SUFFIXES)
        if not inside:
            raise InputError(path, "the folder has no pictures", "Name one with JPEGs or PNGs.")
        found += inside
    return list(dict.fromkeys(found))


def read_picture(path: Path) -> Array:
    """Upright 8-bit BGR."""
    require_file(path, "picture")
    silence_opencv()
    picture = None
    if path.stat().st_size <= MOST_MB * 1_000_000:
        try:  # not imread, which can't open every file name on Windows
            picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
        except cv2.error:
            picture = None
    if picture is None:
        raise InputError(path, "it is damaged, too large or no picture", "Give a JPEG or a PNG.")
    return picture
