"""roadcap calibrate"""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...pipelines.errors import InputError
from .. import console, report
from . import options

_SIDES = range(3, 100)


def calibrate(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT", help="A chessboard's video, pictures or folder; or a survey."
        ),
    ],
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="FILE", help="The camera file to write.")
    ],
    board: Annotated[
        str | None,
        typer.Option("--board", metavar="9x6", help="Inner corners each way; found if left out."),
    ] = None,
    fisheye: Annotated[
        bool, typer.Option("--fisheye", help="For a lens wider than about 110 degrees.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Write a camera file, from a chessboard or from the drives in a survey."""
    from ...pipelines.calibration.chessboard.calibrating import calibrate as measure

    if out.suffix.lower() not in (".yaml", ".yml") or out.is_dir():
        raise InputError(out, "a camera file is YAML", "Name a file that ends in .yaml.")
    if out.exists() and not overwrite:
        raise InputError(out, "this file exists", "Choose another name, or add --overwrite.")
    if any(path.suffix.lower() == ".gpkg" for path in inputs):
        if len(inputs) > 1 or board or fisheye:
            cause = "a survey is used alone, with no other input, --board or --fisheye"
            raise InputError("calibrate", cause, "For example: roadcap calibrate s.gpkg -o c.yaml")
        _from_survey(inputs[0], out, as_json)
        return
    size = _board(board) if board else None
    with console.monitored(stoppable=False) as monitor:
        done = measure(inputs, out, size, "fisheye" if fisheye else "pinhole", monitor.on_progress)
    if as_json:
        console.print_json(asdict(done))
    else:
        print(f"Wrote {out}")
        console.print_table(
            {
                "lens": f"{done.lens.model}, {done.horizontal_fov_deg:.0f} deg across",
                "board": f"{done.board} inner corners",
                "views": f"{done.views} of {done.searched} pictures",
                "outliers": ", ".join(done.outliers) or "none",
                "reprojection error": f"{done.error_px:.2f} px",
                "coverage": f"{done.coverage:.0%} of the picture",
            }
        )
        for warning in done.warnings:
            print(f"Warning: {warning}")
    report.finish(done.refused)


def _from_survey(survey: Path, out: Path, as_json: bool) -> None:
    from ...pipelines.calibration.describing import described
    from ...pipelines.calibration.saving import best_in, save

    source, calibration = best_in(survey)
    save(calibration, out)
    camera = described(calibration)
    camera["estimated"].pop("clock", None)  # each trip has its own
    camera["defaulted"] = [name for name in camera["defaulted"] if name != "clock"]
    if as_json:
        console.print_json({"source": source, **camera})
    else:
        print(f"Wrote {out}")
        console.print_table({"drive": source, **report.camera_rows(camera)})


def _board(text: str) -> tuple[int, int]:
    sides = [int(side) for side in re.findall(r"[0-9]{1,4}", text)]
    if len(sides) != 2 or not all(side in _SIDES for side in sides):
        remedy = "Count the inner corners each way, as 9x6 for 10 by 7 squares."
        raise InputError(f"--board {text}", "this isn't a board's size", remedy)
    return max(sides), min(sides)
