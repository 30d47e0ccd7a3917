"""The one scheduler. It spreads tasks over threads, processes or a Ray cluster."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

from .errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")
_TRIES = 3  # A task whose worker dies is run again, so it must be safe to repeat.
_ANSWER_S = 5.0
_ADDRESS = "Give the head's address as HOST:PORT, as 'ray start --head' printed it."


class LostError(Exception):
    """A task's worker died each time."""


@dataclass(frozen=True)
class Where:
    jobs: int | None = None  # With None, there are as many as there are cores for.
    cluster: str | None = None
    threads: bool = False  # The tasks share this process's memory.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    count: int,
    where: Where,
    cores_each: int = 1,
    ahead: int = 4,
) -> Generator[tuple[Task, Callable[[], Result]], None, None]:
    """Yields each task in order, with a call for its result, which is to be made before the next.

    Only `ahead` tasks for each worker are taken from `tasks` before their turn.
    """
    width = min(where.jobs or max(cores() // cores_each, 1), count)
    if not count or (width == 1 and not where.cluster):
        yield from ((task, partial(function, task)) for task in tasks)
        return
    if where.cluster:
        workers: _Workers = _Cluster(where.cluster, cores_each, where.jobs)
    else:
        workers = _Threads(width) if where.threads else _Processes(width)
    begun: deque[tuple[Task, Callable[[], Result]]] = deque()
    with closing(workers):
        for task in tasks:
            begun.append((task, workers.submit(partial(function, task))))
            if len(begun) >= workers.width * (1 if where.cluster and where.jobs else ahead):
                yield begun.popleft()
        while begun:
            yield begun.popleft()


class _Workers(Protocol):
    width: int  # how many tasks go at once

    def submit(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Returns a call that waits for it, and raises what it raised, or `LostError`."""

    def close(self) -> None: ...


class _Threads:
    def __init__(self, width: int) -> None:
        self.width, self._pool = width, ThreadPoolExecutor(width, "task")

    def submit(self, work: Callable[[], Result]) -> Callable[[], Result]:
        return self._pool.submit(work).result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class _Processes:
    """One that dies breaks its whole pool, so what the pool held is then run alone, in turn."""

    def __init__(self, width: int) -> None:
        self.width, self._pool, self._spare = width, _pool(width), _pool(1)

    def submit(self, work: Callable[[], Result]) -> Callable[[], Result]:
        try:
            future = self._pool.submit(work)
        except BrokenExecutor:
            self._pool = _pool(self.width)
            future = self._pool.submit(work)
        return partial(self._result, future, work)

    def _result(self, future: Future[Result], work: Callable[[], Result]) -> Result:
        with suppress(BrokenExecutor):
            return future.result()
        for _ in range(_TRIES - 1):
            with suppress(BrokenExecutor):
                return self._spare.submit(work).result()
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


class _Cluster:
    """Workers on a Ray cluster that the user has started."""

    def __init__(self, address: str, cores_each: int, most: int | None) -> None:
        self._where = f"--cluster {address}"
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray  # noqa: PLC0415 - only once it has been told to report nothing
        except ImportError as error:
            remedy = 'Run: pip install "roadcap[ray]"'
            raise InputError(self._where, "Ray isn't installed", remedy) from error
        self._ray: Any = ray
        self._require_head(address)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError, ValueError) as error:
            cause = f"it can't be joined ({str(error).splitlines()[0]})"
            remedy = "Run this on a node of the cluster, with the same Python and Ray."
            raise InputError(self._where, cause, remedy) from error
        sizes = [int(n["Resources"].get("CPU", 0)) for n in self._ray.nodes() if n["Alive"]]
        cores_each = min(cores_each, max(sizes) or cores_each)
        self.width = most or max(sum(sizes) // cores_each, 1)
        self._remote: Any = ray.remote(num_cpus=cores_each, max_retries=_TRIES - 1)(_run)
        self._held = ExitStack()
        self._held.enter_context(redirect_stdout(sys.stderr))  # Ray prints a worker's death
        self._held.callback(ray.shutdown)

    def submit(self, work: Callable[[], Result]) -> Callable[[], Result]:
        return partial(self._result, self._remote.remote(version("roadcap"), work).future())

    def _result(self, future: Future[Result]) -> Result:
        errors = self._ray.exceptions
        try:
            return future.result()
        except errors.RayTaskError as error:
            if isinstance(error.cause, ImportError | errors.RaySystemError):
                raise _other_release(self._where) from error
            raise error.cause from error
        except errors.RayError as error:
            raise LostError from error

    def close(self) -> None:
        self._held.close()

    def _require_head(self, address: str) -> None:
        """Ray itself would wait for minutes, or take a word such as `local` to start a cluster."""
        try:
            place = urlsplit(f"//{address}")
            if not (place.hostname and place.port) or place.netloc != address:
                raise ValueError
            socket.create_connection((place.hostname, place.port), _ANSWER_S).close()
        except ValueError as error:
            raise InputError(self._where, "this isn't an address", _ADDRESS) from error
        except OSError as error:
            cause = f"nothing answers there ({error.strerror or error})"
            raise InputError(self._where, cause, _ADDRESS) from error


def _run(release: str, work: Callable[[], Result]) -> Result:
    if version("roadcap") != release:
        raise _other_release(socket.gethostname())
    return work()


def _other_release(where: str) -> InputError:
    return InputError(where, "a node lacks this release of roadcap", "Install it on every node.")
