"""Several clips, played as one."""

import math
from collections.abc import Generator, Sequence
from typing import Protocol

import cv2

from ...types import Array
from .clip import Clip, Decoder


class Frames(Protocol):
    """Pictures of one size, on one clock."""

    size: tuple[int, int]
    fps: float  # for showing them

    def times(self, from_s: float = 0.0, to_s: float = math.inf) -> Generator[float, None, None]:
        """To the millisecond, and always rising."""

    def picture(self, into: Array | None = None) -> Array:
        """At the time that was given last."""


class Reel:
    """Each clip comes with its start. What it repeats of the one before is left out."""

    def __init__(self, clips: Sequence[tuple[Clip, float]], is_upside_down: bool = False) -> None:
        self._is_upside_down = is_upside_down
        self._clips, self.size, self.fps = clips, clips[0][0].size, clips[0][0].fps

    def times(self, from_s: float = 0.0, to_s: float = math.inf) -> Generator[float, None, None]:
        for clip, start_s in self._clips:
            if start_s <= to_s and from_s < start_s + clip.duration_s:
                with Decoder(clip.path, clip.rate) as self._decoder:
                    for own_s in self._decoder.times(from_s - start_s, to_s - start_s):
                        yield (time_s := round(start_s + own_s, 3))
                        from_s = time_s + clip.rate / clip.fps / 2

    def picture(self, into: Array | None = None) -> Array:
        picture = self._decoder.picture(into)
        return turned(picture) if self._is_upside_down and picture is not None else picture


def turned(picture: Array) -> Array:
    """Gives it half a turn, in place."""
    return cv2.flip(picture, -1, picture)
