"""A camera file, laid over the preset or the calibration that it names."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from ...errors import InputError, did_you_mean
from ...sources.documents import Document, blame, validated
from .imported import is_calibration, lens_keys, read_keys
from .values import FOCAL_KEYS, Values

_WIDEST_UNSAID_DEG, _WIDEST_PINHOLE_DEG = 100, 160


@cache
def presets() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load((files("roadcap.configs") / "cameras.yaml").read_text("utf-8")))


def read_values(path: Path) -> Values:
    """`path` is a camera file, a calibration or a preset's name."""
    if not path.is_file() and str(path).lower() in presets():
        own = Document("--camera", {"preset": str(path)})
    elif not path.exists() and str(path) == path.stem:
        remedy = did_you_mean(str(path), presets())
        raise InputError(path, "there is no such camera file or preset", remedy)
    elif is_calibration(own := read_keys(path, "camera file")):
        own = _with_own_keys(own, path)
    layers = [*_bases(own, path.parent), own]
    values = validated(Values, layers)
    _check(values, layers)
    return values


def _with_own_keys(calibration: Document, path: Path) -> Document:
    """A mount or a mask that was added to a calibration counts too."""
    added = ("above_road_m", "antenna_m", "mount_deg", "sigma", "bonnet", "mask")
    keys = {key: value for key, value in calibration.values.items() if key in added}
    return replace(calibration, values={**keys, "calibration": path.name})


def _bases(own: Document, folder: Path) -> list[Document]:
    given = validated(Values, [own])
    if given.preset and given.calibration:
        raise blame([own], ("preset",), "it has both a preset and a calibration", "Keep one.")
    if given.calibration:
        path = folder / given.calibration.replace("\\", "/").replace("\0", "")
        base = lens_keys(read_keys(path, "calibration file"))
        _check_calibration(validated(Values, [base]), given, base.origin)
    elif given.preset in presets():
        base = Document(f"preset {given.preset}", presets()[given.preset])
    elif given.preset:
        cause = f"there is no preset '{given.preset}'"
        raise blame([own], ("preset",), cause, did_you_mean(given.preset, presets()))
    else:
        return []
    replaced = FOCAL_KEYS if given.fx or given.fy or given.fov_deg else ()
    return [replace(base, values={k: v for k, v in base.values.items() if k not in replaced})]


def _check_calibration(its: Values, given: Values, origin: str) -> None:
    if not (its.model or given.model):
        cause = "four distortion terms could be a pinhole's or a fisheye's"
        remedy = "Add distortion_model, as plumb_bob or equidistant."
        raise InputError(origin, cause, remedy)
    sizes = (its.width, given.width), (its.height, given.height)
    if any(first and second and first != second for first, second in sizes):
        cause = f"it is for {its.width}x{its.height} pictures, and the camera file says otherwise"
        raise InputError(origin, cause, "Leave width and height out there: it is scaled to fit.")


def _check(given: Values, layers: list[Document]) -> None:
    key = "diagonal_fov_deg" if given.diagonal_fov_deg else "horizontal_fov_deg"
    fov_deg = given.fov_deg or 0
    if fov_deg and sum(getattr(given, name) is not None for name in FOCAL_KEYS) > 1:
        cause = "the focal length is given in two ways"
        raise blame(layers, (key,), cause, "Keep fx and fy, or one field of view.")
    if given.model is None and fov_deg > _WIDEST_UNSAID_DEG:
        cause = f"a lens of {fov_deg:g} degrees needs its model named"
        remedy = "Add 'model: fisheye' if straight lines look bent, else 'model: pinhole'."
        raise blame(layers, (key,), cause, remedy)
    if given.model == "pinhole" and fov_deg > _WIDEST_PINHOLE_DEG:
        cause = f"no pinhole lens sees {fov_deg:g} degrees"
        raise blame(layers, (key,), cause, "Use 'model: fisheye'.")
    if given.model == "fisheye" and len(given.distortion or ()) not in (0, 4):
        cause = "a fisheye has four distortion terms"
        raise blame(layers, ("distortion",), cause, "Give k1 to k4, or 'model: pinhole'.")
