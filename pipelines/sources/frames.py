"""Frames on their way from a source's thread to the one that looks at them."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..types import Array


class RawFrame(NamedTuple):
    """A frame that has arrived, and that is converted to a picture only if it is wanted."""

    time_s: float
    convert: Callable[[Array | None], Array | None]  # into a buffer if it can; None if damaged


RawFrames = Generator[RawFrame | None, None, None]  # A camera yields None while it is silent.


class Frame(NamedTuple):
    picture: Array
    time_s: float
    branches: tuple[str, ...]  # those that are due, as `model.branch`

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


class FrameQueue:
    """When it is full it makes the source wait, or if it `drops`, replaces the oldest frame."""

    def __init__(self, length: int, drops: bool) -> None:
        self._length, self._drops = length, drops
        self.dropped = 0
        self.is_sound = False  # The last frame that was wanted could be converted.
        self.is_closed = False
        self._changed = threading.Condition()
        self._frames: deque[Frame] = deque()
        self._lent: list[Array] = []
        self._spare: list[Array] = []

    def buffer(self) -> Array | None:
        """Returns one for the next picture, or None if that is to be allocated."""
        with self._changed:
            self._changed.wait_for(lambda: self._drops or self.is_closed or not self._is_full)
            return self._spare.pop() if self._spare else None

    def put(self, frame: Frame | None) -> None:
        """None stands for a damaged frame. One that is replaced hands its branches on."""
        self.is_sound = frame is not None
        with self._changed:
            if frame and self._is_full:
                older, self.dropped = self._frames.popleft(), self.dropped + 1
                self._spare.append(older.picture)
                branches = tuple(dict.fromkeys(older.branches + frame.branches))
                frame = frame._replace(branches=branches)
            self._frames.extend([frame] if frame else [])
            self._changed.notify_all()

    def take(self, within_s: float | None = None) -> Frame | None:
        """Its picture is good until the next call."""
        with self._changed:
            self._spare += self._lent
            self._changed.wait_for(lambda: self._frames or self.is_closed, within_s)
            frame = self._frames.popleft() if self._frames else None
            self._lent = [frame.picture] if frame else []
            self._changed.notify_all()
        return frame

    def filled_by(self, source: Callable[[], None]) -> Generator[Frame, None, None]:
        """Runs the source on a thread, which must end when this closes, and raises its errors."""
        with ThreadPoolExecutor(1, "decode") as thread:
            (running := thread.submit(source)).add_done_callback(lambda _: self._close())
            try:
                yield from iter(self.take, None)
                running.result()
            finally:
                self._close()

    @property
    def _is_full(self) -> bool:
        return len(self._frames) >= self._length

    def _close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()
