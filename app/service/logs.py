"""The service's logs: words for the journal, and a line of JSON for each event in its folder."""

import json
import os
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from loguru import logger

from ...pipelines.box.folder import next_number, numbered

if TYPE_CHECKING:
    from loguru import Message, Record

_MOST_BYTES, _KEPT_FILES = 2_000_000, 10


def log_to_terminal(verbose: bool) -> None:
    """With no variables in tracebacks, since they hold positions and passwords."""
    logger.remove()
    form = (
        "{level: <7} {message}" if "JOURNAL_STREAM" in os.environ else "{time:HH:mm:ss} {message}"
    )
    logger.add(sys.stderr, level="DEBUG" if verbose else "INFO", format=form, diagnose=False)


def log_to_folder(folder: Path) -> None:
    logger.add(partial(_append, folder), level="INFO", diagnose=False)


def _append(folder: Path, message: "Message") -> None:
    """loguru's own files rotate by a date that may be 1970, and fail loudly on a full disk."""
    path = folder / "roadcap.jsonl"
    with suppress(OSError):  # which shows among the box's problems
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(_as_json(message.record) + "\n")
        if path.stat().st_size > _MOST_BYTES:
            older = numbered(folder, ".jsonl")
            path.replace(folder / f"{next_number(older):06}.jsonl")
            for old in older[: 1 - _KEPT_FILES]:
                old.unlink()


def _as_json(record: "Record") -> str:
    event = {
        "time": record["time"].isoformat(timespec="milliseconds"),
        "uptime_s": round(time.monotonic(), 3),
        "level": record["level"].name,
        "part": record["name"],
        "message": record["message"],
    }
    if failure := record["exception"]:
        event["traceback"] = "".join(traceback.format_exception(failure.value))
    return json.dumps(event)
