"""roadcap run"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...pipelines.errors import InputError
from .. import console, report
from . import options


def run(
    out: Annotated[
        Path,
        typer.Option(
            "-o", "--out", metavar="SURVEY.gpkg", help="The survey to make, or to add to."
        ),
    ],
    videos: Annotated[
        list[Path] | None, typer.Argument(metavar="VIDEO", show_default=False)
    ] = None,
    gps: options.Gps = None,
    camera: options.CameraFile = None,
    start: options.Start = None,
    boxes: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Map these detections in place of a video."),
    ] = None,
    begin: Annotated[
        str | None, typer.Option("--from", metavar="M:SS", help="Start this far into the clip.")
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="M:SS", help="Stop this far into the clip.")
    ] = None,
    overlay: Annotated[
        Path | None, typer.Option(metavar="OUT.mp4", help="Also draw the map on the video.")
    ] = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Map again what the survey already holds.")
    ] = False,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Map the signs and lines of a drive."""
    if bool(videos) == bool(boxes):
        raise InputError(
            "run",
            "it needs either a video or --boxes",
            "For example: roadcap run drive.mp4 --gps drive.gpx -o survey.gpkg",
        )
    if boxes and (start or overlay):
        raise InputError("--boxes", "there is no video for --start or --overlay", "Leave them out.")
    from ...pipelines.job import Job, run_job
    from ..config import load_settings

    span_s = options.span_s(begin, end)
    job = Job(
        out,
        tuple(videos or ()),
        boxes,
        options.gps_log(gps),
        camera,
        options.start_s(start),
        span_s,
        overlay,
        redo,
    )
    settings = load_settings(config, overrides or ())
    with console.monitored() as monitor:
        summary = run_job(job, settings, monitor)
    if as_json:
        console.print_json(asdict(summary))
    else:
        report.print_summary(summary)
        report.print_next_step(summary)
    report.finish(summary.refused, summary.interrupted)
