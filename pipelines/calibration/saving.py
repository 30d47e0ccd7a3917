"""Keeps what a drive showed of its camera, as a camera file for the next."""

import math
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..files import replacing
from ..geometry.calibration import Calibration
from ..geometry.camera import EXACT_LENS
from ..store.survey import Survey
from .driving.verdict import wanted_of

_HEADER = "# From roadcap's self-calibration. Later drives check and refine what has a sigma.\n"


def best_in(survey: Path) -> tuple[str, Calibration]:
    """The drive that determined the most, or the latest of several such, and its calibration."""
    with Survey.read(survey) as opened:
        latest_first = sorted(opened.passes.all(), key=lambda mapped: -(mapped.start_s or 0))
    found = [(mapped.source, mapped.calibration) for mapped in latest_first if mapped.calibration]
    if not (useful := [pair for pair in found if {*pair[1].estimated} - {"clock"}]):
        cause = "none of its drives showed anything new of the camera"
        raise InputError(survey, cause, "Map a video with GPS and a few turns first.")
    return max(useful, key=lambda pair: len({*pair[1].estimated} - {"clock"}))


def save(calibration: Calibration, path: Path) -> None:
    """What is still only a default is left out, so that a later drive may find it."""
    camera, lens, sigmas = calibration.camera, calibration.camera.lens, calibration.sigmas
    unknown = {*camera.assumed} - {*calibration.estimated}
    angles = {name: math.degrees(calibration.values[name]) for name in ("pitch", "yaw", "roll")}
    has_terms = "distortion" not in unknown
    parts: dict[str, dict[str, Any]] = {
        "size": {"width": lens.width, "height": lens.height, "model": lens.model},
        "focal length": {"fx": lens.fx, "fy": lens.fy},
        "principal point": {"cx": lens.cx, "cy": lens.cy},
        "distortion": {"distortion": list(lens.distortion or [0] * 4 * has_terms)},
        "height": {"above_road_m": camera.above_road_m},
        "antenna": {
            "antenna_m": dict(zip(("forward", "left", "up"), camera.antenna_m, strict=True))
        },
    }
    values = {
        key: value
        for name, part in parts.items()
        if name not in unknown
        for key, value in part.items()
    }
    wanted = wanted_of(camera, clock_is_exact=True)
    unsure = {*calibration.estimated, *wanted} - unknown - {EXACT_LENS}
    sigma = {f"{name}_deg": math.degrees(sigmas[name]) for name in angles if name in unsure}
    sigma |= {
        key: sigmas[name]
        for key, name in (
            ("height", "height"),
            ("focal", "focal length"),
            ("distortion", "distortion"),
        )
        if name in unsure
    }
    values |= {
        "mount_deg": {name: angle for name, angle in angles.items() if name not in unknown},
        "sigma": sigma,
        "mask": camera.mask,
    }
    plain = {key: _plain(value) for key, value in values.items() if value}
    with replacing(path) as part:
        text = yaml.safe_dump(plain, sort_keys=False, default_flow_style=None)
        part.write_text(_HEADER + text, encoding="utf-8")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value
