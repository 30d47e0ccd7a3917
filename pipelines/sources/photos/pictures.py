"""Still pictures."""

from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np

from ...errors import InputError, require_file
from ...types import Array
from ..video.clip import silence_opencv

HEIC = (".heic", ".heif")
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".ppm", ".tif", ".tiff", ".webp", *HEIC)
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
        picture = _heic(path) if is_heic(path) else _decoded(path)
    if picture is None:
        raise InputError(path, "it is damaged, too large or no picture", "Give a JPEG or a PNG.")
    return picture


def is_heic(path: Path) -> bool:
    """A phone that converts its photos as it sends them may leave their names as they were."""
    with path.open("rb") as file:
        return path.suffix.lower() in HEIC and file.read(8).endswith(b"ftyp")


def require_heic(path: Path) -> None:
    if path.suffix.lower() in HEIC and not find_spec("pi_heif"):
        remedy = 'Run: pip install "roadcap[heic]", or export the photos as JPEG.'
        raise InputError(path, "HEIC needs pi-heif", remedy)


def heic_tags(path: Path) -> BytesIO:
    """Returns its EXIF as a TIFF file. ExifRead doesn't find that in every HEIC."""
    import pi_heif  # noqa: PLC0415 - an extra

    return BytesIO((pi_heif.open_heif(path).info["exif"] or b"").removeprefix(b"Exif\0\0"))


def _decoded(path: Path) -> Array | None:
    with suppress(cv2.error):  # Unlike this, imread can't open every file name on Windows.
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    return None


def _heic(path: Path) -> Array | None:
    require_heic(path)
    import pi_heif  # noqa: PLC0415 - an extra

    with suppress(ValueError, EOFError, SyntaxError, RuntimeError):
        rgb = pi_heif.open_heif(path).to_pillow().convert("RGB")
        return cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)
    return None
