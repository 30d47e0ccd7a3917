"""The camera's motion from each frame to the next, from their optical flow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.camera import Camera
from ..geometry.fitting import Fit, robust_fit, weighted_median
from ..types import Array
from .flow_field import FlowField
from .guessing import running_median

# All in the vehicle's frame, halfway through the step. A variance is infinite for what wasn't seen.
STEP = np.dtype(
    [
        ("turn", float, 3),  # about the forward, left and up axes
        ("turn_variance", float, 3),
        ("aim", float, 2),  # the direction of travel: to the left, and up
        ("aim_variance", float, 2),
        ("tie", float),  # the covariance of the turn to the left and the aim to the left
        ("sense", float),  # 1 forwards, -1 backwards, 0 unclear
        ("stride", float),  # the signed distance, in camera heights
        ("stride_variance", float),
        ("upright", float),  # 1 if the picture is, -1 if it is upside down, 0 unclear
    ]
)
_TURN_SIGMA_RAD = 0.1
_SCALES, _NEAR_SCALES, _NEIGHBOURS, _OWN_MARGIN = (8, 4, 2), (4, 2, 2), 5, 2.0
_LEAST_VECTORS, _AGREES, _CLEAR = 12, 4.0, 4.0  # the last two in deviations
_FARTHEST, _WIDEST = 13.0, 2.2  # of the road that is measured, in camera heights
_STRIDE_SIGMA = 0.05  # a share, for one point
_CLEAR_OF_WAY = 0.08  # It is the slope at which a point is plainly above or below the way.
_LEAST_ON_A_SIDE = 4
_NEARER_RATIO = 2.0
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).swapaxes(1, 2).reshape(3, 9)


@dataclass(frozen=True, eq=False)
class Points:
    """What each flow point says of its own distance. F x N, and NaN where it says nothing."""

    ranges: Array  # in lengths of the step
    strides: Array  # if it lies on the road
    variances: Array  # of those
    asides: Array  # to the left on that road, in camera heights
    rises: Array  # the slope of its ray above the direction of travel


@dataclass(frozen=True, eq=False)
class LensClues:
    """What the steps would be through other lenses, one for each of V nudges."""

    information: Array  # VxV, from how well the flow fits any motion at all
    gradient: Array
    turn_gains: Array  # the change of the turns to the left, as a share
    stride_gains: Array


def unseen(count: int) -> Array:
    steps = np.zeros(count, STEP)
    for name in ("turn_variance", "aim_variance", "stride_variance"):
        steps[name] = np.inf
    return steps


class StepFit:
    """`aim_sigma_rad` is how far from the mount's forward axis the camera may be travelling."""

    def __init__(self, field: FlowField, camera: Camera, aim_sigma_rad: float) -> None:
        self._field, self._sigmas_px = field, field.sigmas_px(camera)
        self.firm = np.isfinite(self._sigmas_px) & ~field.painted
        geometry = _Geometry(field, camera, self._sigmas_px)
        start, spread = np.zeros((len(self.firm), 5)), [_TURN_SIGMA_RAD] * 3 + [aim_sigma_rad] * 2
        start[:, :3] = geometry.rough_turns(self.firm)
        prior = (np.zeros(5), np.array(spread))

        def firm_misses(values: Array) -> Array:
            return np.asarray(geometry.misses(values) * self.firm[:, None])

        # Traffic can lead one frame's fit astray, so it is also tried from its neighbours' answers.
        own = robust_fit(firm_misses, start, prior, _SCALES).values
        medians = running_median(own, _NEIGHBOURS)
        theirs = robust_fit(firm_misses, medians, prior, _NEAR_SCALES).values
        both = np.stack([own, theirs], axis=1)
        costs = np.log1p(firm_misses(both) ** 2 / 4).sum(axis=2)
        start = np.where(costs[:, :1] < costs[:, 1:] - _OWN_MARGIN, own, theirs)
        self._fit = robust_fit(firm_misses, start, (prior[0], 3 * prior[1]), _NEAR_SCALES[-2:])
        misses = geometry.misses(self._fit.values[:, None])[:, 0]
        self._agree = np.isfinite(self._sigmas_px) & (np.abs(misses) < _AGREES)
        agreeing = (self._agree & self.firm).sum(axis=1)
        self._sound = agreeing >= np.maximum(_LEAST_VECTORS, self.firm.sum(axis=1) / 2)
        self._agree &= self._sound[:, None]
        self.points, clearness = geometry.points(self._fit.values, self._agree)
        self.steps = _steps(self._fit, self._sound, self._agree, self.points, clearness)

    def through(self, others: Sequence[Camera], nudge: float) -> LensClues:
        """`others` have lenses that each differ by a nudge to one value."""
        fit, moving = self._fit, np.isfinite(self.steps["aim_variance"][:, 0])
        geometries = [_Geometry(self._field, camera, self._sigmas_px) for camera in others]
        misses = np.hstack([geometry.misses(fit.values[:, None]) for geometry in geometries])
        jacobian = (misses * self.firm[:, None] - fit.residuals[:, None]) / nudge
        weights = (fit.weights * self._agree * moving[:, None])[:, None]
        moves = -(jacobian * weights) @ fit.jacobian.swapaxes(1, 2) @ fit.covariance  # F x V x 5
        left = jacobian + moves @ fit.jacobian
        turns, stride_gains = fit.values[:, 2] * moving, []
        for geometry, move in zip(geometries, moves.swapaxes(0, 1), strict=True):
            strides = geometry.points(fit.values + nudge * move, self._agree)[0].strides
            usable = moving[:, None] & (np.abs(strides * self.points.strides) > 1e-4)
            ratios = strides[usable] / self.points.strides[usable]
            stride_gains.append((np.median(ratios) - 1) / nudge if len(ratios) else 0.0)
        return LensClues(
            (left * weights @ left.swapaxes(1, 2)).sum(axis=0),
            (left * weights * fit.residuals[:, None]).sum(axis=(0, 2)),
            turns @ moves[..., 2] / (turns @ turns + 1e-12),
            np.array(stride_gains),
        )


class _Geometry:
    """Two views of each point. Values are a turn's three angles and an aim's two."""

    def __init__(self, field: FlowField, camera: Camera, sigmas_px: Array) -> None:
        self._rays = before, now = field.rays(camera)
        across, down = (field.rays(camera, shift) - self._rays for shift in ((1, 0), (0, 1)))
        self._sigmas_px, self._pixel_rad = sigmas_px[:, None], np.linalg.norm(down[1], axis=2)
        firsts = np.stack([before, across[0], down[0], before, before], axis=1)
        seconds = np.stack([now, now, now, across[1], down[1]], axis=1)
        pairs = np.einsum("fkni,fknj->fijkn", firsts, seconds)
        self._pairs = pairs.reshape(len(pairs), 9, -1)

    def rough_turns(self, usable: Array) -> Array:
        """From the shift of what lies ahead, which travel hardly moves."""
        before, now = self._rays
        weights = usable / (1.01 - now[..., 0])
        shifts = weighted_median(np.moveaxis(now - before, 2, 0), np.stack([weights] * 3))
        return np.column_stack([0 * shifts[0], shifts[2], -shifts[1]])

    def misses(self, values: Array) -> Array:
        """Sampson's distances, in deviations: F x K x 5 values give F x K x N."""
        half = _rotations(values[..., :3] / 2)
        essential = half @ _skew(_direction(values)) @ half
        found = essential.reshape(*values.shape[:2], 9) @ self._pairs
        found = found.reshape(*values.shape[:2], 5, -1)
        slope = np.sqrt(np.einsum("fkjn,fkjn->fkn", found[:, :, 1:], found[:, :, 1:]) + 1e-18)
        return np.asarray(found[:, :, 0] / (slope * self._sigmas_px))

    def points(self, values: Array, usable: Array) -> tuple[Points, Array]:
        """Also each one's parallax, in deviations."""
        half, travel = _rotations(values[:, :3] / 2), _direction(values)[:, None]
        before, now = self._rays[0] @ half, self._rays[1] @ half.swapaxes(1, 2)
        normal = np.cross(before, travel / np.linalg.norm(travel, axis=2, keepdims=True))
        sine = np.linalg.norm(normal, axis=2) + 1e-9
        nearness = -(np.cross(before, now) * normal).sum(axis=2) / sine**2
        sigma = math.sqrt(2) * self._sigmas_px[:, 0] * self._pixel_rad / sine
        clearness = np.where(usable, nearness / sigma, 0)
        steady = running_median(values[:, 4:], _NEIGHBOURS)
        down = np.maximum(now[..., 0] * steady - now[..., 2], 1e-9)
        asides = now[..., 1] / down
        on_road = usable & (down > 1 / _FARTHEST) & (np.abs(asides) < _WIDEST)
        strides = np.where(on_road, nearness / down, np.nan)
        variances = np.where(on_road, (sigma / down) ** 2, np.nan)
        ranges = 1 / np.where(np.abs(clearness) > _CLEAR, np.abs(nearness), np.nan)
        rises = now[..., 2] - now[..., 0] * steady
        return Points(ranges, strides, variances, asides, rises), clearness


def _steps(fit: Fit, sound: Array, agree: Array, points: Points, clearness: Array) -> Array:
    steps, count = unseen(len(sound)), np.maximum(agree.sum(axis=1), 1)
    ahead, behind = ((side * clearness > _CLEAR).sum(axis=1) / count for side in (1, -1))
    drift = np.clip(clearness, -2, 2).sum(axis=1) / count
    moving = np.abs(ahead - behind) > 0.25
    still = sound & (np.abs(drift) < 0.4) & (ahead + behind < 0.15)
    variances = np.diagonal(fit.covariance, axis1=1, axis2=2)
    steps["turn"][sound] = fit.values[sound, :3]
    steps["turn_variance"][sound] = variances[sound, :3]
    steps["aim"][moving] = np.arctan(fit.values[moving, 3:])
    steps["aim_variance"][moving] = variances[moving, 3:]
    steps["tie"][moving] = fit.covariance[moving, 2, 3]
    steps["sense"][moving] = np.sign(ahead - behind)[moving]
    steps["upright"][moving] = _uprightness(points)[moving]

    strides = weighted_median(points.strides, np.nan_to_num(points.variances**-0.25))[:, None]
    weights = np.nan_to_num(1 / (points.variances + (_STRIDE_SIGMA * strides) ** 2))
    near = (points.strides - strides) ** 2 * weights < 6
    paced = near.sum(axis=1) >= 2
    weights = (weights * near)[paced]
    steps["stride_variance"][still] = 0.02**2
    steps["stride"][paced] = np.nansum(weights * points.strides[paced], 1) / weights.sum(axis=1)
    steps["stride_variance"][paced] = 1 / weights.sum(axis=1)
    return steps


def _uprightness(points: Points) -> Array:
    """The road is nearer than what stands over it, whichever way up the picture is."""
    sides = [np.isfinite(points.ranges) & (s * points.rises > _CLEAR_OF_WAY) for s in (1, -1)]
    above, below = (weighted_median(np.nan_to_num(points.ranges), 1.0 * side) for side in sides)
    is_known = np.min([side.sum(axis=1) for side in sides], axis=0) >= _LEAST_ON_A_SIDE
    return np.asarray(is_known * (1.0 * (above > below) - (below > _NEARER_RATIO * above)))


def _direction(values: Array) -> Array:
    return np.concatenate([np.ones_like(values[..., :1]), values[..., 3:]], axis=-1)


def _skew(vectors: Array) -> Array:
    return np.asarray(vectors @ _CROSS).reshape(*vectors.shape[:-1], 3, 3)


def _rotations(angles: Array) -> Array:
    """To the third order, which is ample for half a step's turn."""
    skew, squared = _skew(angles), (angles**2).sum(axis=-1)[..., None, None]
    return np.asarray(np.eye(3) + skew * (1 - squared / 6) + skew @ skew / 2)
