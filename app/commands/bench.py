"""roadcap bench"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import console
from . import options


def bench(
    video: Annotated[Path, typer.Argument(metavar="VIDEO")],
    gps: options.Gps = None,
    camera: options.CameraFile = None,
    start: options.Start = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Time the whole job on a video, stage by stage, beside decoding alone."""
    from ..benchmark import benchmark
    from ..config import load_settings

    settings = load_settings(config, overrides or ())
    with console.monitored(stoppable=False) as monitor:
        result = benchmark(
            video, tuple(gps or ()), camera, options.start_s(start), settings, monitor
        )
    if as_json:
        console.print_json(asdict(result))
        return
    print(f"  {'stage':<12}{'seconds':>9}{'calls':>8}{'ms each':>9}")
    for name, stage in result.stages.items():
        each_ms = 1000 * stage.seconds / stage.calls
        print(f"  {name:<12}{stage.seconds:9.2f}{stage.calls:8}{each_ms:9.2f}")
    print("  (decode and convert run beside the rest, on a thread of their own)\n")
    console.print_table(
        {
            "video": f"{result.video_s:.1f} s",
            "whole job": f"{result.job_s:.1f} s, {result.real_time_factor:.1f}x real time",
            "decoding alone": f"{result.decode_only_s:.1f} s",
            "peak memory": f"{result.peak_memory_mb:.0f} MB",
        }
    )
