"""A calibration from driving, as figures for people and programs."""

import math
from collections.abc import Iterator
from typing import Any

from ..geometry.bending import field_of_view_rad
from ..geometry.calibration import Calibration
from ..geometry.camera import EXACT_LENS

_ANGLES = ("pitch", "yaw", "roll")


def described(calibration: Calibration) -> dict[str, Any]:
    """What was estimated comes with its value, its deviation and their unit."""
    camera, sigmas, values = calibration.camera, calibration.sigmas, calibration.values
    figures = {
        **{
            name: (math.degrees(values[name]), math.degrees(sigmas[name]), "deg")
            for name in _ANGLES
        },
        "height": (camera.above_road_m, camera.above_road_m * sigmas["height"], "m"),
        "focal length": (camera.lens.fx, camera.lens.fx * sigmas["focal length"], "px"),
        "distortion": (1 - values["distortion"], sigmas["distortion"], ""),
        "clock": (calibration.clock_offset_s, sigmas["clock"], "s"),
    }
    estimated = {
        name: {"value": round(value, 3), "sigma": round(sigma, 3), "unit": unit}
        for name, (value, sigma, unit) in figures.items()
        if name in calibration.estimated
    }
    known = {*estimated, *[EXACT_LENS] * ("focal length" in estimated)}
    defaulted = [name for name in camera.assumed if name not in known]
    return {
        "mount_deg": {name: round(figures[name][0], 2) for name in _ANGLES},
        "horizontal_fov_deg": round(math.degrees(field_of_view_rad(camera.lens)), 1),
        "estimated": estimated,
        "defaulted": defaulted
        + ["clock"] * (not calibration.knows("clock") and not calibration.unused_offset_s),
    }


def cautions(calibration: Calibration, source: str) -> Iterator[str]:
    if not calibration.knows("focal length"):
        yield (
            f"{source}: the drive didn't show the focal length, so distances from the road may be a"
            " third off. Give --camera a preset, or a file from 'roadcap calibrate'."
        )
    if calibration.unused_offset_s:
        yield (
            f"{source}: its bends and stops put its start {calibration.unused_offset_s:+.2f} s from"
            " the one that was used. Correct that with --clock-offset, and add --redo."
        )
    elif not calibration.knows("clock"):
        yield (
            f"{source}: the camera's clock couldn't be checked: that takes a bend or a stop, and an"
            " error under 30 s. Each second moves things by a second's drive; --anchor sets it."
        )
    if calibration.outdated:
        yield (
            f"{source}: the drive contradicts the saved camera file, as after a change of mode or"
            f" of car. Its own {', '.join(calibration.outdated)} took the file's place."
        )
    if calibration.moved_deg:
        yield (
            f"{source}: the camera looks {calibration.moved_deg:g} deg from where its file says, so"
            " it seems to have been moved. The drive's own angles were used."
        )
