"""roadcap doctor"""

from dataclasses import asdict
from typing import Annotated

import typer

from .. import console
from . import options


def doctor(
    wait_s: Annotated[
        float,
        typer.Option("--wait", metavar="SECONDS", min=1, max=3600, help="For a frame and a fix."),
    ] = 15.0,
    config: options.Config = None,
    overrides: options.Overrides = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a box's camera, GPS, disk, runtimes, speed and uplink, and say what to do."""
    from ...pipelines.box.checks import check_box
    from ..config import load_config
    from ..service import require_linux

    require_linux("doctor")
    own = load_config(config, overrides or ())
    with console.without_logs():
        found = check_box(own.settings, own.box, wait_s)
    is_ready = all(one.verdict != "fails" for one in found)
    if as_json:
        console.print_json({"ready": is_ready, "checks": [asdict(one) for one in found]})
    else:
        console.print_columns([(one.name, one.verdict, one.text) for one in found], 3)
    raise typer.Exit(0 if is_ready else console.EXIT_OTHER)
