"""Options that several commands share."""

import math
from datetime import tzinfo
from pathlib import Path
from typing import Annotated

import typer

from ...pipelines.errors import InputError
from ...pipelines.sources import times
from ..console import set_up_logs

Survey = Annotated[Path, typer.Argument(metavar="SURVEY.gpkg")]
Region = Annotated[
    str | None, typer.Option(metavar="CODE", help="For signs mapped without one, as US.")
]
Codes = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="More national sign codes.")]
Semicolons = Annotated[
    bool, typer.Option("--semicolons", help="A .csv for decimal-comma spreadsheets.")
]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings, as YAML.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="One setting; can be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as one JSON object.")]
Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", callback=set_up_logs, help="Log each step.")
]
Gps = Annotated[
    list[Path] | None,
    typer.Option(
        "--gps", metavar="FILE", help="A GPS log, if none lies with the footage; can be repeated."
    ),
]
CameraFile = Annotated[
    Path | None,
    typer.Option("--camera", metavar="FILE", help="A camera file, a calibration or a preset."),
]
Start = Annotated[
    str | None,
    typer.Option(
        "--start",
        metavar="TIME",
        help="The first frame's time in ISO 8601, if the video's own is wrong.",
    ),
]


def start_s(text: str | None, zone: tzinfo | None = None) -> float | None:
    if text is None:
        return None
    try:
        moment = times.parse_time(text)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"--start {text}", "this isn't a date and time", f"Write it as {times.EXAMPLE}."
        ) from error
    if (moment := moment.replace(tzinfo=moment.tzinfo or zone)).tzinfo is None:
        raise InputError(
            f"--start {text}",
            "this has no time zone",
            "End it in Z for UTC, or in an offset such as +02:00.",
        )
    return times.seconds(moment)


def span_s(start: str | None, end: str | None) -> tuple[float, float]:
    span = (
        clip_time_s("--from", start) if start else 0.0,
        clip_time_s("--to", end) if end else math.inf,
    )
    if span[1] <= span[0]:
        raise InputError(
            f"--to {end}", "this isn't after the start", "Give a later time than --from."
        )
    return span


def clip_time_s(option: str, text: str) -> float:
    try:
        parts = [float(part) for part in text.replace(",", ".").removesuffix("s").split(":")]
    except ValueError:
        parts = []
    if not 0 < len(parts) <= 3 or not all(0 <= part < math.inf for part in parts):
        raise InputError(
            f"{option} {text}",
            "this isn't a time in the clip",
            "Give seconds or minutes:seconds, as 90 or 1:30.",
        )
    return float(sum(part * 60**power for power, part in enumerate(reversed(parts))))
