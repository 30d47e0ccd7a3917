"""Calibrates from the signs themselves, for boxes that come without pictures."""

import math
from dataclasses import replace

import numpy as np

from ...geometry.bending import zoomed
from ...geometry.calibration import Calibration
from ...geometry.camera import Mount
from ...geometry.fitting import weighted_median
from ...mapping.signs.mapper import SignMapper
from ...mapping.signs.refining import Refined
from ...motion.trajectory import Located, Trajectory
from ...settings import Settings
from ...types import Array, Fix, Observation
from .verdict import LIMITS, wanted_of

_FIRST_CLUES = 3
_ENOUGH_CLUES = 48
_FLOORS = (math.radians(0.4), math.radians(0.4), 0.03)  # that no one group of signs gets under
# The focal length leans on signs' usual size, and a town's signs all differ from that alike.
_SIZES_SHARE = 0.1
_ROUGHEST = 0.2


class SignCalibrator:
    """It places the signs with the camera left free, and takes the middle of what they say."""

    knocked_s = None

    def __init__(self, given: Calibration, settings: Settings, start_s: float) -> None:
        self.calibration = self._given = given
        self._trajectory = Trajectory(given, settings.gps, start_s)
        self._signs = SignMapper(settings.mapping, given, self._note)
        self._wanted = wanted_of(given.camera, clock_is_exact=True) & {
            "pitch",
            "yaw",
            "focal length",
        }
        self._clues: list[tuple[Array, Array]] = []
        self._used, self._stretch = 0, -1

    def add(self, record: Fix | Observation) -> bool:
        """True if there is a new calibration."""
        if not self._wanted or self._used >= _ENOUGH_CLUES:
            return False
        self._map(self._trajectory.add(record))
        return len(self._clues) >= max(2 * self._used, _FIRST_CLUES) and self._solve()

    def finish(self) -> bool:
        if self._wanted and self._used < _ENOUGH_CLUES:
            self._map(self._trajectory.finish())
            self._signs.finish()
        return len(self._clues) > self._used and self._solve()

    def _map(self, located: list[Located]) -> None:
        for seen, pose in located:
            if pose and pose.stretch != self._stretch:
                self._stretch = pose.stretch
                self._signs.finish()
            if pose:
                self._signs.add(seen, pose)

    def _note(self, refined: Refined) -> None:
        """As the place in the picture that the vehicle drives towards, and the lens's error."""
        forward, (*shift, zoom) = self._given.camera.mount.vehicle_from_camera[0], refined.camera
        focus = forward[:2] / forward[2] * math.exp(zoom) + shift
        priors = np.array([*[self._given.aim_sigma_rad] * 2, self._given.sigmas["focal length"]])
        variances = refined.camera_covariance.diagonal()
        gained = np.maximum(1 - variances / priors**2, 1e-6)  # the prior is counted once, later
        clue = np.array([*focus, zoom / gained[2]])
        self._clues.append((clue, variances / gained + np.square(_FLOORS)))

    def _solve(self) -> bool:
        self._used, camera = len(self._clues), self._given.camera
        values, variances = np.array(self._clues).transpose(1, 2, 0)
        *focus, zoom = weighted_median(values, 1 / variances)
        spreads = 1.25 / np.sqrt((1 / variances).sum(axis=1))
        own = dict(zip(("yaw", "pitch", "focal length"), spreads.tolist(), strict=True))
        own["focal length"] = math.hypot(own["focal length"], _SIZES_SHARE)
        most = {"yaw": LIMITS["yaw"][1], "pitch": LIMITS["pitch"][1], "focal length": _ROUGHEST}
        known = [
            n for n in own if n in self._wanted and own[n] < min(most[n], self._given.sigmas[n])
        ]
        factor = math.exp(zoom) if "focal length" in known else 1.0
        seen = Mount.travelling(np.array([*focus, factor]), camera.mount.roll_rad)
        angles = {f"{n}_rad": getattr(seen, f"{n}_rad") for n in known if n != "focal length"}
        self.calibration = replace(
            self._given,
            camera=replace(
                camera, lens=zoomed(camera.lens, factor), mount=replace(camera.mount, **angles)
            ),
            sigmas={**self._given.sigmas, **{name: own[name] for name in known}},
            estimated=tuple(known),
        )
        return True
