"""A thread that keeps at one job, and starts it again whenever it fails."""

import threading
import time
from collections.abc import Callable

from loguru import logger

from ..errors import InputError

_FIRST_WAIT_S = 0.25
_SETTLED_S = 10.0


class Worker:
    """`session` runs until `stopping` is set, and calls `well` whenever it has made progress."""

    def __init__(self, name: str, session: Callable[["Worker"], None], most_wait_s: float) -> None:
        self.name, self._session, self._most_wait_s = name, session, most_wait_s
        self.stopping, self.failures = threading.Event(), 0
        self.problem: str | None = "It is starting."
        self.is_starting = True
        self.alive_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def well(self) -> None:
        if self.problem:
            logger.info("{}: working", self.name)
        self.problem, self.alive_at, self.is_starting = None, time.monotonic(), False

    def ill(self, problem: str) -> None:
        """It is logged once, however often it recurs."""
        if problem != self.problem:
            logger.warning("{}: {}", self.name, problem)
        self.problem, self.alive_at, self.is_starting = problem, time.monotonic(), False

    def stop(self, within_s: float) -> None:
        self.stopping.set()
        if self._thread.is_alive():
            self._thread.join(within_s)

    def _run(self) -> None:
        wait_s = _FIRST_WAIT_S
        while not self.stopping.is_set():
            began = time.monotonic()
            try:
                self._session(self)
            except Exception as error:  # whatever it was, nobody is here to start it again
                if self.problem is None and time.monotonic() - began > _SETTLED_S:
                    wait_s = _FIRST_WAIT_S
                if not isinstance(error, InputError) and str(error) != self.problem:
                    logger.opt(exception=error).error("{} failed", self.name)
                self.failures += 1
                self.ill(str(error) or repr(error))
            self.stopping.wait(wait_s)
            wait_s = min(2 * wait_s, self._most_wait_s)
