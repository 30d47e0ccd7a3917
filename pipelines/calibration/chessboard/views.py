"""Views of the board, gathered from pictures and videos."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from ...errors import InputError
from ...sources.photos.pictures import SUFFIXES, find_pictures, read_picture
from ...sources.video.clip import Clip, Decoder
from ...types import Array
from .board import Board, find_corners

_MOST_VIEWS = 40
_MOST_SPANS, _LEAST_SPAN_S = 150, 0.3  # the sharpest frame of each span of a video is searched
_TRIED_IN_SPAN = 4
_LEAST_MOVE = 0.02  # of the picture's diagonal; a nearer view repeats another
_SIZE_SLACK_PX = 2

OnProgress = Callable[[str, float, float], None]


@dataclass(frozen=True, eq=False)
class View:
    name: str
    size: tuple[int, int]  # of the picture
    grid: Array  # rows x columns x 2


@dataclass
class Search:
    views: list[View] = field(default_factory=list)
    searched: int = 0
    refused: list[str] = field(default_factory=list)


def search(inputs: Sequence[Path], board: Board | None, on_progress: OnProgress) -> Search:
    """Only corners are kept, so memory doesn't grow with the pictures."""
    found, paths = Search(), find_pictures(inputs)
    for number, path in enumerate(paths):
        try:
            for name, grey, share in _pictures(path):
                found.searched += 1
                if (grid := find_corners(grey, board)) is not None:
                    found.views.append(View(name, (grey.shape[1], grey.shape[0]), grid))
                on_progress("finding the board", number + share, len(paths))
        except InputError as error:
            if len(paths) == 1:
                raise
            found.refused.append(str(error))
    _keep_one_size(found)
    return found


def spread_out(views: Sequence[View]) -> list[View]:
    """Those that differ most from each other, without repeats."""
    if not views:
        return []
    outlines = np.array([view.grid[[0, 0, -1, -1], [0, -1, -1, 0]] for view in views])
    apart_px, chosen = np.full(len(views), np.inf), list[int]()
    while len(chosen) < _MOST_VIEWS and apart_px.max() > _LEAST_MOVE * math.hypot(*views[0].size):
        chosen.append(int(np.argmax(apart_px)))
        pairs = np.linalg.norm(outlines[:, :, None] - outlines[chosen[-1]], axis=3)
        apart_px = np.minimum(apart_px, pairs.min(axis=2).max(axis=1))  # in any corner order
    return [views[at] for at in sorted(chosen)]


def _keep_one_size(found: Search) -> None:
    if not found.views:
        return
    usual = Counter(view.size for view in found.views).most_common(1)[0][0]
    views, found.views = found.views, []
    for view in views:
        if np.abs(np.subtract(view.size, usual)).max() <= _SIZE_SLACK_PX:
            found.views.append(View(view.name, usual, view.grid))
        else:
            cause = "it is {}x{}, and the others are {}x{}".format(*view.size, *usual)
            remedy = "Use one camera, in one mode and one way up."
            found.refused.append(str(InputError(view.name.partition(" at ")[0], cause, remedy)))
    found.refused = list(dict.fromkeys(found.refused))


def _pictures(path: Path) -> Iterator[tuple[str, Array, float]]:
    """Each with its name, and the share of the file that is done."""
    if path.suffix.lower() in SUFFIXES:
        yield path.name, cv2.cvtColor(read_picture(path), cv2.COLOR_BGR2GRAY), 1
        return
    duration_s = Clip.probe(path).duration_s
    span_s = max(duration_s / _MOST_SPANS, _LEAST_SPAN_S) if math.isfinite(duration_s) else 1.0
    with Decoder(path) as decoder:
        ticks = groupby(decoder.times(), lambda time_s: int(time_s / span_s * _TRIED_IN_SPAN))
        tried = ((tick // _TRIED_IN_SPAN, next(times), decoder.picture()) for tick, times in ticks)
        for _, frames in groupby(tried, lambda frame: frame[0]):
            greys = ((time_s, cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)) for _, time_s, bgr in frames)
            time_s, grey = max(greys, key=lambda frame: _sharpness(frame[1]))
            yield f"{path.name} at {time_s:.1f} s", grey, time_s / duration_s


def _sharpness(grey: Array) -> float:
    return float(cv2.norm(cv2.Laplacian(grey, cv2.CV_16S)))
