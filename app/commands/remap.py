"""roadcap remap"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import console, report
from . import clock_options, options


def remap(
    survey: Annotated[Path, typer.Argument(metavar="SURVEY.gpkg")],
    camera: options.CameraFile = None,
    gps: Annotated[
        list[Path] | None,
        typer.Option("--gps", metavar="FILE", help="A better GPS log; can be repeated."),
    ] = None,
    offset_s: clock_options.Offset = 0.0,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Make a survey's elements again from its log, without the video."""
    from ...pipelines.jobs.remap import Changes
    from ...pipelines.jobs.remap import remap as again
    from ..config import changes

    said = clock_options.corrections(None, None, offset_s, None, None)
    wanted = Changes(camera, gps or (), said.offset_s, changes(config, overrides or ()))
    with console.monitored(stoppable=False) as monitor:
        summary = again(survey, wanted, monitor)
    if as_json:
        console.print_json(asdict(summary))
    else:
        report.print_summary(summary)
    report.finish(summary.refused)
