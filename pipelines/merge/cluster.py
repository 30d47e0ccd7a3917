"""Workers on a Ray cluster that the user has started."""

import logging
import os
import socket
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, redirect_stdout
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from ..errors import InputError
from ..pool import TRIES, LostError, Result, Task, Workers

_ANSWER_S = 5.0
_ADDRESS = "Give the head's address as HOST:PORT, as 'ray start --head' printed it."


class Cluster(Workers):
    def __init__(self, address: str, cores_each: int, most: int | None) -> None:
        self._where = f"--cluster {address}"
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray  # noqa: PLC0415 - only once it has been told to report nothing
        except ImportError as error:
            raise InputError(
                self._where, "Ray isn't installed", 'Run: pip install "roadcap[ray]"'
            ) from error
        self._ray: Any = ray
        self._require_head(address)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError, ValueError) as error:
            cause = f"it can't be joined ({str(error).splitlines()[0]})"
            remedy = "Run this on a node of the cluster, with the same Python and Ray."
            raise InputError(self._where, cause, remedy) from error
        sizes = [
            int(node["Resources"].get("CPU", 0)) for node in self._ray.nodes() if node["Alive"]
        ]
        cores_each = min(cores_each, max(sizes) or cores_each)
        self.width = most or max(sum(sizes) // cores_each, 1)
        self._remote: Any = ray.remote(num_cpus=cores_each, max_retries=TRIES - 1)(_run)
        self._held = ExitStack()
        self._held.enter_context(redirect_stdout(sys.stderr))  # Ray prints a worker's death
        self._held.callback(ray.shutdown)

    def submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        future: Future[Result] = self._remote.remote(version("roadcap"), function, task).future()
        return future

    def result(
        self, future: Future[Result], function: Callable[[Task], Result], task: Task
    ) -> Result:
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


def _run(release: str, function: Callable[[Task], Result], task: Task) -> Result:
    if version("roadcap") != release:
        raise _other_release(socket.gethostname())
    return function(task)


def _other_release(where: str) -> InputError:
    return InputError(
        where, "a node lacks this release of roadcap", "Install the same one on each."
    )
