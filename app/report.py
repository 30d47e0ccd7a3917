"""A run's summary, in words."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import typer

from .console import EXIT_OTHER, EXIT_SOME_SKIPPED, print_table

if TYPE_CHECKING:
    from ..pipelines.jobs.check import Check
    from ..pipelines.jobs.summary import Summary
    from ..pipelines.run import Batch

_BY_LENGTH = ("true_m", "covered", "extra_m", "pieces")
_MOST_NAMES = 4
_FIGURES = {
    "deg": "{value:+.1f} +/-{sigma:.1f} deg",
    "m": "{value:.2f} +/-{sigma:.2f} m",
    "px": "{value:.0f} +/-{sigma:.0f} px",
    "": "{value:.2f} +/-{sigma:.2f}",
}


def print_summary(summary: "Summary") -> None:
    opening = "Stopped. What was mapped is in" if summary.interrupted else "Mapped into"
    print(opening, summary.survey)
    rows: dict[str, object] = {}
    if summary.distance_m:
        rows["distance"] = _length(summary.distance_m)
        if summary.seen_m < summary.distance_m - 1:
            rows["seen"] = f"{_length(summary.seen_m)} ({summary.seen_m / summary.distance_m:.0%})"
    for kind, count in {"sign": 0, **summary.elements}.items():
        length = f" ({_length(summary.length_m[kind])})" if kind in summary.length_m else ""
        rows[f"{kind.replace('_', ' ')}s"] = f"{count}{length}"
    if summary.doubted:
        rows["doubted"] = f"{summary.doubted}, left out of exports without --all"
    rows |= _drive_rows(summary.drives)
    if summary.camera:
        rows |= camera_rows(summary.camera)
    if summary.backends:
        rows["models"] = ", ".join(f"{name} on {where}" for name, where in summary.backends.items())
    rows |= summary.fell_back
    if summary.processed_s:
        spent = f"{summary.processed_s:.0f} s in {summary.elapsed_s:.1f} s"
        rows["speed"] = f"{summary.real_time_factor:.1f}x real time ({spent})"
    if summary.already_mapped:
        rows["skipped"] = f"{_some(summary.already_mapped)}: already in the survey"
    print_table(rows)
    _print_remarks(summary.passed_over, summary.warnings)


def print_check(check: "Check") -> None:
    for number, drive in enumerate(check.drives, start=1):
        print(f"Drive {number}" + ", already in the survey" * drive.in_survey)
        gps = f"{drive.gps}, over {drive.covered:.0%} of it"
        rows = {
            "files": _some(drive.files),
            "footage": f"{drive.duration_s:.0f} s at {drive.size[0]}x{drive.size[1]}",
            "start": ", ".join(filter(None, (drive.start, drive.clock))),
            "GPS": gps if drive.gps else "none, so signs get no position. Add --gps FILE",
        }
        print_table(rows)
    print(f"Camera: {check.camera}")
    if check.already_mapped:
        print(f"Already in the survey: {_some(check.already_mapped)}")
    _print_remarks(check.passed_over, check.warnings)


def print_next_step(summary: "Summary") -> None:
    if summary.interrupted:
        print("Next: run the same command again to carry on.")
    else:
        print_next("view", summary.survey)


def print_next(*words: str) -> None:
    command = ["roadcap", *words]
    quoted = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    print(f"Next: {'open it in QGIS, or run: ' * (words[0] == 'view')}{quoted}")


def print_batch(batch: "Batch") -> None:
    print("Mapped into", batch.folder)
    rows: dict[str, object] = {"surveys": len(batch.surveys)}
    if batch.processed_s:
        rows["speed"] = f"{batch.processed_s:.0f} s of footage in {batch.elapsed_s:.1f} s"
    if batch.already_mapped:
        rows["skipped"] = f"{_some(batch.already_mapped)}: already mapped"
    print_table(rows)
    print_warnings(batch.warnings)
    print_next("merge", batch.folder, "-o", "map.gpkg")


def print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}")


def print_scores(scores: Mapping[str, Mapping[str, object]]) -> None:
    for kind, figures in scores.items():
        print(kind.replace("_", " ") + "s")
        # What is counted is also scored by its outline, which --json gives.
        hidden = _BY_LENGTH if "matched" in figures else ()
        shown = {
            name: one for name, one in figures.items() if one is not None and name not in hidden
        }
        print_table({name.replace("_", " "): value for name, value in shown.items()})


def finish(refused: list[str], interrupted: bool = False) -> None:
    """Names the inputs that were left out, and sets the exit status."""
    for message in refused:
        print(f"Skipped {message}", file=sys.stderr)
    if interrupted or refused:
        raise typer.Exit(EXIT_OTHER if interrupted else EXIT_SOME_SKIPPED)


def _print_remarks(passed_over: list[str], warnings: list[str]) -> None:
    by_reason: dict[str, list[str]] = {}
    for path, _, reason in (line.rpartition(": ") for line in passed_over):
        by_reason.setdefault(reason, []).append(path)
    for reason, paths in by_reason.items():
        print(f"Passed over {_some(paths)}: {reason}.")
    print_warnings(warnings)


def _some(names: list[str]) -> str:
    """--json has them all."""
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    return f"{names[0]} ... {names[-1]} ({len(names)} in all)"


def _drive_rows(drives: list[dict[str, Any]]) -> dict[str, object]:
    def clock(drive: dict[str, Any]) -> str:
        if (offset_s := drive["clock_offset_s"]) is None:
            return str(drive["clock"])
        sigma_s = drive["camera"]["estimated"]["clock"]["sigma"]
        verdict = f"adds {offset_s:+.2f}" if offset_s else "agrees to"
        return f"{drive['clock']}; the drive {verdict} +/-{sigma_s:.2f} s"

    files, placed = sum(drive["files"] for drive in drives), [d for d in drives if d["gps"]]
    rows = {
        "drives": f"{len(drives)}, from {files} files" * (files > 1),
        "GPS": _some(list(dict.fromkeys(drive["gps"] for drive in placed))),
        "clock": " | ".join(dict.fromkeys(map(clock, placed))),
    }
    return {name: value for name, value in rows.items() if value}


def camera_rows(camera: Mapping[str, Any]) -> dict[str, object]:
    def shown(names: tuple[str, ...]) -> list[str]:
        found = ((name, camera["estimated"][name]) for name in names if name in camera["estimated"])
        return [f"{name} {_FIGURES[own['unit']].format(**own)}" for name, own in found]

    lens = shown(("focal length", "distortion"))
    lists = {
        "mount, estimated": shown(("pitch", "yaw", "roll", "height")),
        "lens, estimated": lens + [f"{camera['horizontal_fov_deg']:.0f} deg across"] * bool(lens),
        "defaulted": camera["defaulted"],
    }
    return {name: ", ".join(values) for name, values in lists.items() if values}


def _length(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.1f} km"
