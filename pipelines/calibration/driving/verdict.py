"""Which of an adjustment's values the drive has determined, and the calibration that uses those."""

import math
from dataclasses import replace

import numpy as np

from ...geometry.bending import zoomed
from ...geometry.calibration import AGREES, UNKNOWN, Calibration
from ...geometry.camera import EXACT_LENS, Camera, Mount
from ...types import Array
from .adjustment import AIM, ANTENNA, CLOCK, FOCAL, HEIGHT, STRAIGHT, Adjusted, defaults, lens_of

# For each quantity: the error that no length of drive removes, and the most that counts as known.
LIMITS = {
    "pitch": (math.radians(0.1), math.radians(1.0)),
    "yaw": (math.radians(0.1), math.radians(1.0)),
    "roll": (math.radians(0.15), math.radians(1.5)),
    "height": (0.035, 0.09),
    "focal length": (0.008, 0.07),
    "distortion": (0.04, 0.25),
    "clock": (0.025, 0.7),
}
_SOLVED = {"height": HEIGHT, "focal length": FOCAL, "distortion": STRAIGHT, "clock": CLOCK}
_OVERCONFIDENCE = 1.5  # of the solver, which takes errors to be independent
_GAINED = 0.7  # of the deviation before the drive
_OUTDATED = 3.0  # This and the next are deviations.
_CONTRADICTS = 4.0
_MOVED_RAD, _LATE_S = math.radians(1.2), 0.3


def judged(found: Adjusted, given: Calibration, clock_is_exact: bool) -> Calibration:
    usual, camera = defaults(given), given.camera
    spreads = _OVERCONFIDENCE * np.sqrt(found.covariance.diagonal())
    own = {name: math.hypot(spreads[at], LIMITS[name][0]) for name, at in _SOLVED.items()}
    own["clock"] = own["clock"] if found.has_clock else math.inf
    wanted = wanted_of(camera, clock_is_exact)
    known = _determined(own, spreads, given, wanted)
    away = {name: abs(found.values[at] - usual[at]) / own[name] for name, at in _SOLVED.items()}
    # Many clocks are right and many pictures are straight, so those defaults get the benefit.
    used = [n for n in known if n not in ("clock", "distortion") or away[n] > AGREES]
    is_late = clock_is_exact and away["clock"] > _CONTRADICTS and abs(found.values[CLOCK]) > _LATE_S
    unused = [n for n in _SOLVED if n not in used and not (is_late and n == "clock")]
    # A default that is merely all there is must not drag the others along.
    trusted = [n for n in unused if n == "clock" or (n == "distortion" and "focal length" in used)]
    values = _pinned(found, [_SOLVED[name] for name in trusted], usual)
    for name in unused:
        values[_SOLVED[name]] = usual[_SOLVED[name]]

    lens = (
        lens_of(camera, values)
        if "distortion" in used
        else zoomed(camera.lens, math.exp(values[FOCAL]))
    )
    sigmas = {**given.sigmas, **{name: min(own[name], given.sigmas[name]) for name in known}}
    per_m = float(found.covariance[CLOCK, ANTENNA] / found.covariance[ANTENNA, ANTENNA])
    tie = per_m * sigmas["antenna"] ** 2 * ("clock" in known)
    sigmas["clock"] = math.hypot(sigmas["clock"], tie / sigmas["antenna"])
    if is_late:
        sigmas["clock"] = abs(float(values[CLOCK]))
    solved = replace(camera, lens=lens, above_road_m=camera.above_road_m * math.exp(values[HEIGHT]))
    calibration = Calibration(
        solved,
        sigmas,
        tuple(known),
        0.0 if is_late else round(float(values[CLOCK]), 3),
        tie,
        found.rig.lever_m,
        found.rig.slip,
        unused_offset_s=round(float(values[CLOCK]), 2) if is_late else 0.0,
    )
    return _with_mount(calibration, found, float(spreads[AIM]), wanted)


def wanted_of(camera: Camera, clock_is_exact: bool) -> set[str]:
    """What the user didn't vouch for."""
    wanted = {*camera.assumed, *dict(camera.sigmas), *([] if clock_is_exact else ["clock"])}
    return wanted | ({"focal length"} if EXACT_LENS in wanted else set())


def outdated(found: Adjusted, given: Calibration) -> list[str]:
    """What an earlier drive saved, and this one has pulled far from, as after a change of car."""
    pulled, saved = np.abs(found.values - defaults(given)), dict(given.camera.sigmas)
    names: list[str] = [name for name in ("height", "focal length", "distortion") if name in saved]
    far = [name for name in names if pulled[_SOLVED[name]] > _OUTDATED * saved[name]]
    return names if {*far} - {"height"} else far


def _determined(
    own: dict[str, float], spreads: Array, given: Calibration, wanted: set[str]
) -> list[str]:
    """The distortion and the height rest on the focal length."""

    def has_gained(name: str) -> bool:
        if name in dict(given.camera.sigmas):  # which already holds what no drive removes
            return bool(spreads[_SOLVED[name]] / _OVERCONFIDENCE < _GAINED * given.sigmas[name])
        return own[name] < _GAINED * given.sigmas[name]

    known = [n for n in _SOLVED if n in wanted and own[n] < LIMITS[n][1] and has_gained(n)]
    has_focal = "focal length" in known or given.sigmas["focal length"] < LIMITS["focal length"][1]
    return [name for name in known if has_focal or name == "clock"]


def _pinned(found: Adjusted, at: list[int], usual: Array) -> Array:
    """The values, given that some are at their defaults after all."""
    covariance = found.covariance
    pull = np.linalg.solve(covariance[np.ix_(at, at)], usual[at] - found.values[at])
    return np.asarray(found.values + covariance[:, at] @ pull)


def _with_mount(
    calibration: Calibration, found: Adjusted, aim_sigma_rad: float, wanted: set[str]
) -> Calibration:
    """Angles that the camera file gives are kept, unless the camera plainly looks elsewhere."""
    camera, sigmas = calibration.camera, dict(calibration.sigmas)
    spreads = {"pitch": found.pitch_sigma_rad, "yaw": aim_sigma_rad, "roll": found.roll_sigma_rad}
    own = {name: math.hypot(spread, LIMITS[name][0]) for name, spread in spreads.items()}
    known = [name for name in own if own[name] < LIMITS[name][1]]
    forward = camera.lens.rays(found.focus_px)[0]
    seen = Mount.travelling(forward, found.roll_rad if "roll" in known else camera.mount.roll_rad)
    apart = {name: abs(_angle(seen, name) - _angle(camera.mount, name)) for name in known}
    moved = [
        apart[name]
        for name in {*known} - {*camera.assumed}
        if apart[name] > max(_MOVED_RAD, _CONTRADICTS * math.hypot(own[name], sigmas[name]))
    ]
    used = [name for name in known if moved or (name in wanted and own[name] <= sigmas[name])]
    seen = Mount.travelling(forward, _angle(seen if "roll" in used else camera.mount, "roll"))
    for name in used:  # the same place in the picture is another angle through another lens
        lens_rad = _angle(seen, name) * sigmas["focal length"] * (name != "roll")
        sigmas[name] = min(math.hypot(own[name], lens_rad), UNKNOWN[name])
    mount = replace(camera.mount, **{f"{name}_rad": _angle(seen, name) for name in used})
    return replace(
        calibration,
        camera=replace(camera, mount=mount),
        sigmas=sigmas,
        estimated=(*used, *calibration.estimated),
        moved_deg=round(math.degrees(max(moved, default=0)), 1),
    )


def _angle(mount: Mount, name: str) -> float:
    return float(getattr(mount, f"{name}_rad"))
