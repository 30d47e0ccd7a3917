"""Signs that were in sight together, solved together with small corrections to their poses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ...geometry.calibration import Calibration
from ...geometry.fitting import FINITE_STEP, cauchy, perturbations
from ...motion.pose import Pose
from ...types import Array
from .sights import Sights, misses
from .tracks import Seen, Track

_KNOT_M = 7.0
_MOST_KNOTS = 24
_MOST_SIGHTS = 24
_HEADING_M = (40.0, 20.0)  # An error of heading lasts this far with optical flow, and without.
_PITCH_RAD = (math.radians(0.25), math.radians(1.6))  # This too is with flow, and without.
_PITCH_M = 30.0
_PATH_M = 40.0
_SCALES = (6, 3, 2, 2)  # The Cauchy loss narrows from step to step.
_FREE_M = 300.0


@dataclass(frozen=True, eq=False)
class Refined:
    points: Array  # for each sign: x, y and z in the origin's frame, and the log of its height
    covariances: Array  # of each one's x, y and z
    camera: Array  # the shift of the picture to the right and down, and the log of the lens's error
    camera_covariance: Array


def refine(
    tracks: Sequence[Track], starts: Array, origin: Pose, calibration: Calibration
) -> Refined:
    """`starts` has a row for each track, as `Refined.points` has."""
    each = [Sights.of(_thinned(track), origin, calibration.camera) for track in tracks]
    sights = Sights.joined(each)
    owners = np.repeat(np.arange(len(each)), [len(s.poses) for s in each])
    shares, corrections = _knots(sights.poses.tolist())
    # From the unknowns to each sight's own nine: its sign's four, then the five of `misses`.
    local = np.zeros((len(owners), 9, starts.size + 4 + 4 * shares.shape[1]))
    for at in range(4):
        local[np.arange(len(owners)), at, 4 * owners + at] = 1
        first = starts.size + 4 + at * shares.shape[1]
        local[:, (4, 5, 7, 8)[at], first : first + shares.shape[1]] = shares
    local[:, [4, 5, 6], starts.size + np.arange(3)] = 1
    local[:, 4, starts.size + 3] = [pose.swing_rad for pose in sights.poses]

    sizes, aim_rad = np.array([track.usual_size for track in tracks]), calibration.aim_sigma_rad
    sigmas = np.column_stack([np.full((len(tracks), 3), _FREE_M), sizes[:, 1]]).ravel()
    sigmas = np.append(sigmas, (aim_rad, aim_rad, calibration.sigmas["focal length"], 1))
    prior_information = block_diag(np.diag(sigmas**-2), *corrections)
    values = np.pad(starts.ravel(), (0, len(prior_information) - starts.size))
    mean = values.copy()
    mean[3 : starts.size : 4] = np.log(sizes[:, 0])
    for scale in _SCALES:
        found = misses(sights, local @ values + perturbations(9)[:, None])
        differences = np.moveaxis((found[1:] - found[0]) / FINITE_STEP, 0, 2)
        jacobian = (differences @ local).reshape(-1, len(values))
        weighted = jacobian.T * cauchy(found[0].ravel(), scale)
        information = weighted @ jacobian + prior_information
        gradient = weighted @ found[0].ravel() + prior_information @ (values - mean)
        values -= np.linalg.solve(information, gradient)
    covariance, camera = np.linalg.inv(information), slice(starts.size, starts.size + 3)
    own = np.array([covariance[at : at + 3, at : at + 3] for at in range(0, starts.size, 4)])
    points = values[: starts.size].reshape(-1, 4)
    return Refined(points, own, values[camera], covariance[camera, camera])


def _thinned(track: Track) -> list[Seen]:
    """The nearest sightings tell the most, so they are kept the densest."""
    shares = np.linspace(0, 1, _MOST_SIGHTS) ** 0.6
    keep = np.unique(np.rint(shares * (len(track.seen) - 1)).astype(int))
    return track.seen if len(track.seen) <= _MOST_SIGHTS else [track.seen[at] for at in keep]


def _knots(poses: Sequence[Pose]) -> tuple[Array, list[Array]]:
    """Each pose's share of each knot; and the priors of heading, pitch and the two shifts there."""
    rows = [(p.travelled_m, p.sigma_heading_rad, p.sigma_path_m, not p.by_flow) for p in poses]
    travelled_m, *known = np.array(rows).T
    count = min(int(np.ptp(travelled_m) / _KNOT_M) + 2, _MOST_KNOTS)
    knots_m, spacing_m = np.linspace(min(travelled_m), max(travelled_m) + 0.1, count, retstep=True)
    shares = np.maximum(1 - np.abs(travelled_m[:, None] - knots_m) / spacing_m, 0)
    order = np.argsort(travelled_m)
    heading_rad, path_m, blind = (np.interp(knots_m, travelled_m[order], r[order]) for r in known)

    def prior_information(sigmas: Array, lasts_m: float) -> Array:
        alike = np.exp(-np.abs(knots_m[:, None] - knots_m) / lasts_m)
        return np.asarray(np.linalg.inv(alike) / np.outer(sigmas, sigmas))

    lasts_m = float(np.interp(blind.mean(), (0, 1), _HEADING_M))
    heading = prior_information(np.minimum(heading_rad, 0.2), lasts_m)
    path = prior_information(path_m, _PATH_M)
    return shares, [
        heading,
        prior_information(np.interp(blind, (0, 1), _PITCH_RAD), _PITCH_M),
        path,
        path,
    ]
