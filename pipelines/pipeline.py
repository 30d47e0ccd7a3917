"""The way of a frame: decoded, sampled, looked at, logged, mapped and committed."""

import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from .derive import Deriver
from .monitor import Monitor, Stopwatch
from .perception.perceiver import Perceiver
from .sources.video.reel import Frames
from .store.log import as_logged
from .types import Array, Fix, Observation

POOL_FRAMES = 4
Due = Callable[[float], tuple[str, ...]]  # the branches to run on the frame at a time
_Frame = tuple[Array, float, tuple[str, ...]]  # the picture, its time, and the branches due


def observe(
    frames: Frames,
    span_s: tuple[float, float],
    due: Due,
    perceiver: Perceiver,
    watch: Stopwatch,
) -> Generator[Observation, None, None]:
    with closing(_sampled_frames(frames, span_s, due, watch)) as sampled:
        for picture, time_s, branches in sampled:
            yield as_logged(perceiver.observe(picture, time_s, branches, watch))


def capture(records: Iterable[Fix | Observation], deriver: Deriver, monitor: Monitor) -> bool:
    """Logs and maps the records, committing as it goes. False if it was told to stop."""
    for record in records:
        if monitor.stop.is_set():
            return False
        deriver.add(record)
    return True


def _sampled_frames(
    frames: Frames, span_s: tuple[float, float], due: Due, watch: Stopwatch
) -> Generator[_Frame, None, None]:
    """Decodes on a thread of its own. A picture returns to the pool when the next is taken."""
    free: queue.SimpleQueue[Array | None] = queue.SimpleQueue()  # None: not yet allocated
    ready: queue.SimpleQueue[_Frame | BaseException | None] = queue.SimpleQueue()
    closed = threading.Event()
    for _ in range(POOL_FRAMES):
        free.put(None)

    def decode() -> None:
        try:
            for time_s in _timed(frames.times(*span_s), watch):
                if closed.is_set():
                    return
                if branches := due(time_s):
                    buffer = free.get()
                    with watch.timing("convert"):
                        ready.put((frames.picture(buffer), time_s, branches))
            ready.put(None)
        except BaseException as error:  # raised again on the caller's thread
            ready.put(error)

    thread = threading.Thread(target=decode, name="decode", daemon=True)
    thread.start()
    try:
        while (frame := ready.get()) is not None:
            if isinstance(frame, BaseException):
                raise frame
            yield frame
            free.put(frame[0])
    finally:
        closed.set()
        free.put(None)
        thread.join()


def _timed(times: Iterator[float], watch: Stopwatch) -> Iterator[float]:
    while True:
        with watch.timing("decode"):
            time_s = next(times, None)
        if time_s is None:
            return
        yield time_s
