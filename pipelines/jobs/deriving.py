"""Follows a drive's log on another thread, so that the frames needn't wait for the map."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ..store.passes import State
from ..store.survey import Survey

if TYPE_CHECKING:
    from ..derive import Deriver

_MOST_AHEAD_S = 300.0  # Until they are mapped, every box keeps its crop in the survey.


class Deriving:
    """It has its own connection to the survey. Its errors are raised by the next call."""

    def __init__(self, survey: Path, make: Callable[..., "Deriver"]) -> None:
        """`make` takes the survey, and the deriver's `pause`."""
        self._thread, self._held = ThreadPoolExecutor(1, "derive"), ExitStack()
        self._is_closed = False
        self._opened = self._thread.submit(
            lambda: make(self._held.enter_context(Survey.write(survey)), pause=self._carry_on)
        )
        self._latest: Future[None] | Future[Deriver] = self._opened
        self._followed_s = -math.inf

    def follow(self, until_s: float) -> None:
        """Does nothing while the call before is at work, unless the log has run far ahead."""
        if not self._latest.done() and until_s < self._followed_s + _MOST_AHEAD_S:
            return
        self._latest.result()
        self._followed_s = until_s
        self._latest = self._thread.submit(self._opened.result().follow, until_s)

    def finish(self, state: State) -> "Deriver":
        self._latest.result()
        self._thread.submit(self._opened.result().finish, state).result()
        return self._opened.result()

    def close(self) -> None:
        """What is under way is given up. The log is whole, so the next run maps it."""
        self._is_closed = True
        with self._thread:
            self._thread.submit(self._held.close).result()

    def _carry_on(self) -> None:
        if self._is_closed:
            raise CancelledError
