"""How a caller follows a job: its progress, and the time spent in each stage."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

Progress = Callable[[str, float, float], None]  # the task, how much is done, and the total


class Stopwatch:
    """Threads may share one, so long as each stage is timed by only one of them."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.calls: Counter[str] = Counter()

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - started
            self.calls[stage] += 1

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
