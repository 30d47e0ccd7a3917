"""Spreads tasks over this machine's cores, or over a Ray cluster. A task may be run twice."""

import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
TRIES = 3  # for a task whose worker dies


class LostError(Exception):
    """A task's worker died each time."""


class Workers(ABC):
    width: int  # how many tasks go at once

    @abstractmethod
    def submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]: ...

    @abstractmethod
    def result(
        self, future: Future[Result], function: Callable[[Task], Result], task: Task
    ) -> Result:
        """Raises what the task raised, or `LostError`."""

    @abstractmethod
    def close(self) -> None: ...


@dataclass(frozen=True)
class Where:
    jobs: int | None = None  # None: as many as there are cores for
    cluster: str | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    count: int,
    where: Where,
    cores_each: int = 1,
    ahead: int = 4,
) -> Iterator[tuple[Task, Callable[[], Result]]]:
    """Each task in order, with a call that gives its result, and is to be made before the next.

    Only `ahead` tasks for each worker are taken from `tasks` before their turn.
    """
    width = min(where.jobs or max(cores() // cores_each, 1), count)
    if not count or (width == 1 and not where.cluster):
        yield from ((task, partial(function, task)) for task in tasks)
        return
    if where.cluster:
        from .merge.cluster import Cluster  # noqa: PLC0415 - an extra

        workers: Workers = Cluster(where.cluster, cores_each, where.jobs)
    else:
        workers = _Processes(width)
    begun: deque[tuple[Task, Callable[[], Result]]] = deque()
    with closing(workers):
        for task in tasks:
            future = workers.submit(function, task)
            begun.append((task, partial(workers.result, future, function, task)))
            if len(begun) >= workers.width * (1 if where.cluster and where.jobs else ahead):
                yield begun.popleft()
        while begun:
            yield begun.popleft()


class _Processes(Workers):
    """One that dies breaks its whole pool, so what the pool held is then run alone, in turn."""

    def __init__(self, width: int) -> None:
        self.width, self._pool, self._spare = width, _pool(width), _pool(1)

    def submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        try:
            return self._pool.submit(function, task)
        except BrokenExecutor:
            self._pool = _pool(self.width)
            return self._pool.submit(function, task)

    def result(
        self, future: Future[Result], function: Callable[[Task], Result], task: Task
    ) -> Result:
        with suppress(BrokenExecutor):
            return future.result()
        for _ in range(TRIES - 1):
            with suppress(BrokenExecutor):
                return self._spare.submit(function, task).result()
            self._spare = _pool(1)
        raise LostError

    def close(self) -> None:
        """What is running is ended too: every task can be cut off, and run again."""
        for pool in (self._pool, self._spare):
            running: Any = pool._processes or {}  # terminate_workers is new in Python 3.14
            for process in list(running.values()):
                process.kill()
            pool.shutdown(cancel_futures=True)


def _pool(width: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(width, multiprocessing.get_context("spawn"), _begin)


def _begin() -> None:
    """A worker leaves Ctrl-C to its parent, and doesn't outlive it."""

    def follow(parent: Any) -> None:
        wait([parent.sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, args=[multiprocessing.parent_process()], daemon=True).start()
