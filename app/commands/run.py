"""roadcap run"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...pipelines.errors import InputError
from .. import console, report
from . import clock_options, fleet_options, options

if TYPE_CHECKING:
    from ...pipelines.run import Job
    from ...pipelines.settings import Settings


def run(
    footage: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT", show_default=False, help="Videos, photos or folders."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "-o", "--out", metavar="SURVEY.gpkg", help="The survey to make, or to add to."
        ),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only print the plan.")] = False,
    gps: options.Gps = None,
    no_gps: Annotated[bool, typer.Option("--no-gps", help="Ignore any GPS that is found.")] = False,
    camera: options.CameraFile = None,
    start: options.Start = None,
    zone: clock_options.Zone = None,
    offset_s: clock_options.Offset = 0.0,
    anchor: clock_options.Anchor = None,
    time_lapse: clock_options.TimeLapse = None,
    boxes: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Map these detections in place of a video."),
    ] = None,
    begin: Annotated[
        str | None, typer.Option("--from", metavar="M:SS", help="Start this far into a drive.")
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="M:SS", help="Stop this far into a drive.")
    ] = None,
    overlay: Annotated[
        Path | None, typer.Option(metavar="OUT.mp4", help="Also draw the map on the video.")
    ] = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Map again what the survey already holds.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=1024, metavar="N", help="Drives at once; each wants two cores."),
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="A survey for each input; -o is then a folder.")
    ] = False,
    cluster: fleet_options.Cluster = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Map the signs and lines of a drive, or of a whole memory card."""
    if bool(footage) == bool(boxes) or not (out or check):
        cause = (
            "it needs -o" if bool(footage) != bool(boxes) else "it needs either footage or --boxes"
        )
        raise InputError("run", cause, "For example: roadcap run /media/card -o survey.gpkg")
    if boxes and (start or overlay or anchor or offset_s or time_lapse):
        cause = "there is no video to draw on, or to correct the clock of"
        raise InputError("--boxes", cause, "Leave those options out.")
    if gps and no_gps:
        raise InputError("--no-gps", "--gps says the opposite", "Give one of the two.")
    if (each or cluster) and (boxes or check or overlay or start or anchor):
        cause = "--boxes, --check, --overlay, --start and --anchor are for one drive"
        raise InputError("--cluster" if cluster else "--each", cause, "Leave those options out.")
    from ...pipelines.run import Job, run_job
    from ..config import load_settings

    said = clock_options.corrections(start, anchor, offset_s, zone, time_lapse)
    inputs = (tuple(footage or ()), boxes, tuple(gps or ()), camera)
    job = Job(out, *inputs, said, no_gps, options.span_s(begin, end), overlay, redo, jobs)
    settings = load_settings(config, overrides or ())
    if check:
        _check(job, settings, as_json)
        return
    if each or cluster:
        _each(job, settings, cluster, as_json)
        return
    with console.monitored() as monitor:
        summary = run_job(job, settings, monitor)
    if as_json:
        console.print_json(asdict(summary))
    else:
        report.print_summary(summary)
        report.print_next_step(summary)
    report.finish(summary.refused, summary.interrupted)


def _each(job: "Job", settings: "Settings", cluster: str | None, as_json: bool) -> None:
    from ...pipelines.pool import Where
    from ...pipelines.run import run_each

    with console.progress() as show:
        batch = run_each(job, settings, Where(job.at_once, cluster), show)
    if as_json:
        console.print_json(asdict(batch))
    else:
        report.print_batch(batch)
    report.finish(batch.refused)


def _check(job: "Job", settings: "Settings", as_json: bool) -> None:
    from ...pipelines.jobs.check import check_job

    checked = check_job(job, settings)
    if as_json:
        console.print_json(asdict(checked))
    else:
        report.print_check(checked)
    report.finish(checked.refused)
