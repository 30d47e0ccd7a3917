"""How a caller follows a job: its progress, and the time spent in each stage."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

Progress = Callable[[str, float, float], None]  # the task, how much is done, and the total
_inner = threading.local()  # It holds the seconds of the stages inside the one that is being timed.


class Stopwatch:
    """Threads may share one. A stage that runs inside another counts only as itself."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.calls: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started, before, _inner.seconds = time.perf_counter(), getattr(_inner, "seconds", 0.0), 0.0
        try:
            yield
        finally:
            spent = time.perf_counter() - started
            with self._lock:
                self.seconds[stage] += spent - _inner.seconds
                self.calls[stage] += 1
            _inner.seconds = before + spent

    def add(self, other: "Stopwatch") -> None:
        self.calls.update(other.calls)
        for stage, seconds in other.seconds.items():
            self.seconds[stage] += seconds


@dataclass
class Monitor:
    """How a caller follows a run, and stops it cleanly."""

    on_progress: Progress = lambda task, done_s, total_s: None
    stop: threading.Event = field(default_factory=threading.Event)
    watch: Stopwatch = field(default_factory=Stopwatch)
