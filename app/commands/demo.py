"""roadcap demo"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import console, report
from . import options


def demo(
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="DIR", help="For the drive and its results.")
    ] = Path("demo"),
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Render a simulated drive, map it, and compare the map with the truth."""
    from ...pipelines.simulator.demo import run_demo
    from ..config import load_settings

    settings = load_settings(config, overrides or ())
    with console.monitored(stoppable=False) as monitor:
        summary, scores = run_demo(out, settings, monitor)
    if as_json:
        console.print_json({**asdict(summary), "scores": scores})
        return
    report.print_summary(summary)
    print("\nAgainst the simulator's truth (a smoke test, not a measure of real roads):")
    report.print_scores(scores)
    print(f"\nLook at {out / 'map.png'} and {out / 'overlay.mp4'}.")
    print(f"Or look and review in a browser: roadcap view {summary.survey}")
    print("Next: roadcap run drive.mp4 --gps drive.gpx -o survey.gpkg, on a drive of your own.")
