"""The terminal. Results go to stdout; progress, logs and errors go to stderr."""

import json
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from loguru import logger

if TYPE_CHECKING:
    from ..pipelines.monitor import Monitor

EXIT_OTHER, EXIT_BAD_INPUT, EXIT_SOME_SKIPPED = 1, 2, 3


def set_up_logs(verbose: bool) -> None:
    # Workers' processes read the level from the environment.
    level = os.environ["LOGURU_LEVEL"] = "DEBUG" if verbose else "WARNING"
    logger.remove()
    logger.add(_log, level=level, format="{time:HH:mm:ss} {message}")


@contextmanager
def without_logs() -> Iterator[None]:
    """For a command whose result says it all."""
    logger.disable("roadcap")
    try:
        yield
    finally:
        logger.enable("roadcap")


def _log(text: str) -> None:
    sys.stderr.write(text)  # looked up each time, since a progress bar swaps the stream


def print_json(values: Mapping[str, Any]) -> None:
    print(json.dumps(values))


def print_table(rows: Mapping[str, object]) -> None:
    width = max(map(len, rows), default=0)
    for name, value in rows.items():
        print(f"  {name:<{width}}  {value}")


def print_columns(rows: Sequence[Sequence[str]], left: int) -> None:
    """The first so many are set to the left, and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{'<' if at < left else '>'}{width}}}" for at, width in enumerate(widths))
    for row in rows:
        print(f"  {line.format(*row)}".rstrip())


@contextmanager
def progress() -> Iterator[Callable[[str, float, float], None]]:
    """Shows a task's name, and how much of it is done."""
    from rich import progress
    from rich.console import Console

    terminal = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=terminal,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not terminal.is_terminal,
    )
    own = threading.local()  # each thread that reports has one bar

    def show(name: str, done: float, total: float) -> None:
        if getattr(own, "name", None) != name:
            if hasattr(own, "task"):
                bar.remove_task(own.task)
            own.name = name
            own.task = bar.add_task(name, total=total if math.isfinite(total) else None)
        bar.update(own.task, completed=done)

    with bar:
        yield show


@contextmanager
def monitored(stoppable: bool = True) -> Iterator["Monitor"]:
    """A progress bar. The first Ctrl-C asks the run to stop cleanly; a second one doesn't wait."""
    from ..pipelines.monitor import Monitor

    def stop(*_: object) -> None:
        if monitor.stop.is_set() or not stoppable:
            raise KeyboardInterrupt
        monitor.stop.set()

    monitor = Monitor()
    handlers = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with progress() as monitor.on_progress:
            yield monitor
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
