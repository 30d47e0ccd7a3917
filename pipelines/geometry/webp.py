"""The pictures of the road are kept as WebP, which takes a third less room than JPEG."""

import io

import cv2
from PIL import Image, WebPImagePlugin

from ..types import Array

# Pillow would load all of its plugins, if WebPImagePlugin weren't imported.
_FORMAT = WebPImagePlugin.WebPImageFile.format
_EFFORT = 2  # The usual 4, which OpenCV can't change, takes twice as long to save a fiftieth.


def as_webp(picture: Array, quality: int) -> bytes:
    """Takes BGR or BGRA."""
    swap = cv2.COLOR_BGR2RGB if picture.shape[2] == 3 else cv2.COLOR_BGRA2RGBA
    webp = io.BytesIO()
    image = Image.fromarray(cv2.cvtColor(picture, swap))
    image.save(webp, _FORMAT, quality=quality, method=_EFFORT)
    return webp.getvalue()
