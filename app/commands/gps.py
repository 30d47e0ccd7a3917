"""roadcap gps"""

from datetime import tzinfo
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipelines.errors import InputError
from ...pipelines.sources import times
from .. import console
from . import options


def gps(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="GPS logs, or videos with GPS inside.")
    ],
    out: Annotated[
        Path, typer.Option("--output", "-o", metavar="FIXES.csv", help="Where to write.")
    ],
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="For times that state none: Europe/Berlin or +02:00."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Write the valid fixes of GPS logs and videos as CSV, in order and in UTC."""
    from ...pipelines.files import replacing
    from ...pipelines.sources.gps import GpsLog, read_gps
    from ...pipelines.sources.gps.writing import write_csv

    zone = _zone(timezone)
    _require_output(out, files)
    logs, skipped = [], []
    for file in files:
        try:
            logs.append(read_gps(file, zone))
        except InputError as error:
            skipped.append(error)
    if not logs:
        raise InputError.joined(skipped)
    log = GpsLog.joined(logs)
    with replacing(out) as part:
        write_csv(log, part)
    count, start, end = log.columns.shape[1], times.iso(log.start_s), times.iso(log.end_s)
    if as_json:
        summary = {
            "file": str(out),
            "format": log.format,
            "fixes": count,
            "start": start,
            "end": end,
        }
        console.print_json({**summary, "warnings": log.warnings, "skipped": [*map(str, skipped)]})
    else:
        for warning in (*log.warnings, *(f"Skipped {error}" for error in skipped)):
            logger.warning(warning)
        print(f"Wrote {count} fixes ({log.format}, {start} to {end}) to {out}")
    if skipped:
        raise typer.Exit(console.EXIT_SOME_SKIPPED)


def _zone(text: str | None) -> tzinfo | None:
    try:
        return None if text is None else times.parse_zone(text)
    except ValueError as error:
        remedy = "Give a name such as Europe/Berlin, or an offset such as +02:00."
        raise InputError(f"--timezone {text}", "this isn't a time zone", remedy) from error


def _require_output(out: Path, files: list[Path]) -> None:
    if out.exists() and any(file.exists() and out.samefile(file) for file in files):
        raise InputError(out, "the output is also an input", "Give it another name.")
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise InputError(out, "the fixes are written as a CSV file", "End its name in .csv.")
