"""Detections made elsewhere, read as the observations that perception would have given."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...geometry.camera import Lens
from ...types import Box, Observation, kind_named
from .rows import Row, read_rows

COLUMNS = ("time", "x1", "y1", "x2", "y2", "kind")
_READ = {*COLUMNS, "label", "score"}
BRANCH = ("boxes",)
_MOST_BOXES_A_FRAME = 200


@dataclass(frozen=True)
class BoxLog:
    """Boxes by their time in UTC."""

    frames: dict[float, list[Box]]
    kinds: frozenset[str]  # that were looked for
    unread: tuple[str, ...] = ()  # the columns that hold something, and mean nothing here

    def observations(self, start_s: float, end_s: float, longest_s: float) -> Iterator[Observation]:
        """Timed from `start_s`. A moment with no row was looked at, and empty."""
        last_s = -longest_s
        for time_s in sorted({end_s, *self.frames}):
            if not start_s <= time_s <= end_s:
                continue
            while (last_s := last_s + longest_s) < time_s - start_s - longest_s / 2:
                yield Observation(round(last_s, 3), BRANCH)
            last_s = round(time_s - start_s, 3)
            yield Observation(last_s, BRANCH, tuple(self.frames.get(time_s, ())))


def read_boxes(path: Path, lens: Lens) -> BoxLog:
    frames: dict[float, list[Box]] = defaultdict(list)
    kinds, unread = {"sign"}, dict[str, None]()
    for row in read_rows(path, "boxes file", COLUMNS):
        unread.update((n, None) for n, cell in row.cells.items() if cell and n not in _READ)
        kinds.add(kind_named(row.text("kind")))
        if row.text("kind") and not any(map(row.text, COLUMNS[:5])):
            continue  # The row only says that its kind was looked for.
        boxes, box = frames[round(row.time_s("time"), 3)], _box(row, lens)
        if box not in boxes:
            boxes.append(box)
        if len(boxes) > _MOST_BOXES_A_FRAME:
            cause = f"over {_MOST_BOXES_A_FRAME} boxes share one time"
            raise InputError(path, cause, "Give each frame's time to the millisecond.", row.line)
    if not frames:
        raise InputError(path, "the boxes file has no rows", "Add one for each detection.")
    if all(box.corners[2] <= 1 for boxes in frames.values() for box in boxes):
        raise InputError(path, "its corners are shares of the picture", "Give them in pixels.")
    ordered = {time: sorted(boxes, key=lambda b: b.corners) for time, boxes in frames.items()}
    return BoxLog(ordered, frozenset(kinds), tuple(unread))


def _box(row: Row, lens: Lens) -> Box:
    x1, y1, x2, y2 = (row.number(column) for column in COLUMNS[1:5])
    for axis, low, high, size in (("x", x1, x2, lens.width), ("y", y1, y2, lens.height)):
        if high <= low:
            raise row.error(f"{axis}2", f"It must be more than {axis}1: give corners, not sizes.")
        if not -size <= low < size or not 0 < high <= 2 * size:
            remedy = f"The camera file's pictures are {lens.width}x{lens.height}: check both files."
            raise row.error(f"{axis}1", remedy)
    score = row.number("score") if row.text("score") else 1.0
    if not 0 <= score <= 1:
        raise row.error("score", "Give it from 0 to 1.")
    if not (kind := kind_named(row.text("kind"))):
        raise row.error("kind", "Say what was boxed, such as 'sign'.")
    names = ((row.text("label"), 1.0),) if row.text("label") else ()
    return Box((x1, y1, x2, y2), kind, score, names)
