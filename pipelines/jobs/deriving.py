"""Follows a drive's log on another thread, so that the frames needn't wait for the map."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from ..derive import Deriver
from ..store.passes import State
from ..store.survey import Survey


class Deriving:
    """It has its own connection to the survey. Its errors are raised by the next call."""

    def __init__(self, survey: Path, make: Callable[[Survey], Deriver]) -> None:
        self._thread, self._held = ThreadPoolExecutor(1, "derive"), ExitStack()
        self._opened = self._thread.submit(
            lambda: make(self._held.enter_context(Survey.write(survey)))
        )
        self._latest: Future[None] | Future[Deriver] = self._opened

    def follow(self, until_s: float) -> None:
        """Waits for the call before, so that the map never falls far behind the log."""
        self._latest.result()
        self._latest = self._thread.submit(self._opened.result().follow, until_s)

    def finish(self, state: State) -> Deriver:
        self._latest.result()
        self._thread.submit(self._opened.result().finish, state).result()
        return self._opened.result()

    def close(self) -> None:
        self._thread.submit(self._held.close)
        self._thread.shutdown()
