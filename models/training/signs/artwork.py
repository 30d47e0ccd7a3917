"""The faces that signs are learnt from: each country's official ones, and Mapillary's icons."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import resvg_py
import yaml
from PIL import Image

from ..augment import Picture
from ..faces import Face
from .vocabulary import label_of_face

FACE_PX = 112
TYPES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
# Some limits are drawn only on the Nordic yellow, and warnings in a lemon that few really have.
_FIELDS = {"--maximum-speed-limit": (1.0, 1.0, 1.0), "warning--": (0.08, 0.74, 1.0)}
_PAPER_LEVEL = 215  # The American faces lie on paper that is lighter than this.


def load_faces(data: Path) -> list[Face]:
    return [*_official(data), *_icons(data)]


def load_logos(data: Path) -> list[Picture]:
    return [read_drawing(path) for path in sorted((data / "faces/package_logo").glob("*.svg"))]


def read_drawing(path: Path, with_fonts: bool = False) -> Picture:
    """Returns BGRA, trimmed. A picture's plain, light surround is taken for paper, and cut off."""
    if path.suffix.lower() == ".svg":
        png = resvg_py.svg_to_bytes(
            svg_path=str(path),
            width=FACE_PX,
            height=FACE_PX,
            dpi=96,
            skip_system_fonts=not with_fonts,
        )
        return _trimmed(np.asarray(cv2.imdecode(np.array(bytearray(png)), cv2.IMREAD_UNCHANGED)))
    with Image.open(path) as image:
        image.thumbnail((4 * FACE_PX, 4 * FACE_PX))
        picture = np.asarray(cv2.cvtColor(np.array(image.convert("RGBA")), cv2.COLOR_RGBA2BGRA))
    paper = (picture[..., :3].min(axis=2) > _PAPER_LEVEL) | (picture[..., 3] < 128)
    parts = cv2.connectedComponents(np.pad(paper, 1, constant_values=True).view(np.uint8), None, 4)
    picture[parts[1][1:-1, 1:-1] == parts[1][0, 0], 3] = 0
    return _trimmed(picture)


def _official(data: Path) -> Iterator[Face]:
    for country, types in TYPES.items():
        if country == "US":
            files = {path.stem: path for path in (data / "mutcd/images/mutcd").glob("*.gif")}
        else:
            paths = data.glob(f"official/packages/internal_svgs/src/data-svgs/{country}/svgs/*")
            files = {re.sub("_+", "-", path.stem[3:]).strip("-"): path for path in paths}
        for label, codes in types.items():
            for code in codes.split():
                yield Face(read_drawing(files[code]), label, country)


def _icons(data: Path) -> Iterator[Face]:
    for path in sorted((data / "faces/package_signs").glob("*.svg")):
        if label := label_of_face(path.stem):
            yield Face(picture := read_drawing(path), label)
            for name, gains in _FIELDS.items():
                if name in path.stem and (other := _recoloured(picture, gains)) is not None:
                    yield Face(other, label)


def _trimmed(picture: Picture) -> Picture:
    x, y, width, height = cv2.boundingRect((picture[..., 3] > 64).astype(np.uint8))
    return picture[y : y + height, x : x + width].copy()


def _recoloured(picture: Picture, gains: tuple[float, float, float]) -> Picture | None:
    """The face with its yellow field in another colour, or None if it has no such field."""
    blue, green, red = (picture[..., channel].astype(int) for channel in range(3))
    yellow = (green - blue > 30) & (red >= green)
    if yellow.mean() < 0.1:
        return None
    other = picture.copy()
    other[yellow, :3] = np.minimum(np.outer(red[yellow], gains), 255)
    return other
