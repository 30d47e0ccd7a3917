"""roadcap detect"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import console, report
from . import options


def detect(
    pictures: Annotated[list[Path], typer.Argument(metavar="IMAGE_OR_FOLDER")],
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="DIR", help="For boxes.csv and masks/.")
    ],
    crops: Annotated[
        bool, typer.Option("--crops", help="Each picture is one cropped sign.")
    ] = False,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Find signs, road and paint in pictures."""
    from ...pipelines.jobs import detection
    from ...pipelines.perception.perceiver import Perceiver
    from ...pipelines.sources.photos.pictures import find_pictures
    from ..config import load_settings

    perceiver = Perceiver(load_settings(config, overrides or ()), stills=True)
    with console.monitored(stoppable=False) as monitor:
        done = detection.detect(find_pictures(pictures), out, perceiver, crops, monitor.on_progress)
    if as_json:
        console.print_json(asdict(done))
    else:
        print(f"Wrote {done.boxes} boxes from {done.pictures} pictures to {out / 'boxes.csv'}")
    report.finish(done.refused)
