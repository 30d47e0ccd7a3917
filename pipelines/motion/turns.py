"""The rough offset between a camera's clock and the GPS's, from when each saw bends and stops."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..types import Array
from .fixes import Path, stretches
from .planar import LONGEST_STEP_S

MOST_OFFSET_S = 31.0
CLEAR_GAIN = 6.0
_OFFSETS_S = np.arange(-MOST_OFFSET_S, MOST_OFFSET_S + 0.01, 0.1).round(1)
_WINDOW_S, _SIGMA_RAD, _SPEED_SHARE = 1.0, 0.012, 0.12
_TURN_RATIOS, _STRIDE_RATIOS = (0.5, 3.0), (0.15, 3.0)  # that a wrong lens or height may bring
_DISTINCT_S, _LEAST_GAIN, _MOVING_MPS = 2.0, 12.0, 0.7


@dataclass(frozen=True)
class Match:
    offset_s: float  # to add to the camera's start
    gain: float  # how much better it fits than a straight road at one speed, as a log likelihood
    turn_ratio: float  # of the turns that were seen to those that were driven


@dataclass(frozen=True, eq=False)
class _Windows:
    """Sums over each second of W."""

    seen: Array
    plain: Array  # what a straight road at one speed would give
    driven: Array  # for each offset; NaN where there are no fixes
    sigmas: Array


def match(pieces: Iterable[tuple[Array, Array, Array]]) -> Match | None:
    """None unless one offset is plainly the best.

    Each piece is its frames' times, the steps that end at them, and the fixes around them.
    """
    windows = [_windows(*piece) for piece in pieces if stretches(piece[2])]
    if not windows:
        return None
    turns, strides = zip(*windows, strict=True)
    (gains, ratios), (more, _) = _gains(turns, _TURN_RATIOS), _gains(strides, _STRIDE_RATIOS)
    gains = gains + more
    best = int(np.argmax(gains))
    rival = gains[np.abs(_OFFSETS_S - _OFFSETS_S[best]) > _DISTINCT_S].max()
    if gains[best] < max(_LEAST_GAIN, rival + CLEAR_GAIN) or best in (0, len(gains) - 1):
        return None
    turned = gains[best] - more[best] > _LEAST_GAIN
    ratio = float(ratios[best]) if turned else 1.0
    return Match(float(_OFFSETS_S[best]), float(gains[best]), ratio)


def _windows(times_s: Array, steps: Array, samples: Array) -> tuple[_Windows, _Windows]:
    paths = [Path(part) for part in stretches(samples)]
    track_s, *track = np.hstack([_track(path) for path in paths])
    at_s, spans_s, steps = np.add.outer(_OFFSETS_S, times_s), np.diff(times_s), steps[1:]
    turned, driven = (np.diff(np.interp(at_s, track_s, row, np.nan, np.nan)) for row in track)
    sigma_mps = max(path.sigma_mps for path in paths)
    speed_mps = float(np.mean(np.abs(paths[0].velocity))) + _MOVING_MPS

    def summed(variances: Array, *rows: Array) -> list[Array]:
        usable = np.isfinite(variances) & (spans_s <= LONGEST_STEP_S)
        firsts = np.flatnonzero(np.diff(times_s[1:][usable] // _WINDOW_S, prepend=-np.inf))
        return [np.add.reduceat(row[..., usable], firsts, axis=-1) for row in rows]

    seen, turned = summed(steps["turn_variance"][:, 2], steps["turn"][:, 2], turned)
    sigma_rad = np.hypot(np.hypot(_SIGMA_RAD, sigma_mps / speed_mps / 2), 0.1 * seen)
    lengths = np.abs(steps["stride"])
    strides, driven, seen_s = summed(steps["stride_variance"], lengths, driven, spans_s)
    plain = seen_s * (np.median(strides / seen_s) if len(strides) else 0)
    share = _SPEED_SHARE + sigma_mps / speed_mps / 2
    return (
        _Windows(seen, 0 * seen, turned, sigma_rad),
        _Windows(strides, plain, driven, share * (plain + strides) / 2 + 0.3 * seen_s),
    )


def _track(path: Path) -> Array:
    """Rows of times, of how far it has turned left, and of how far it has gone; ended by a NaN."""
    speeds = np.abs(path.velocity)
    moving = speeds >= min(_MOVING_MPS + path.sigma_mps, speeds.max())
    headings = np.unwrap(np.angle(path.velocity[moving]), period=np.pi)  # reversing is no turn
    headings = np.interp(path.times_s, path.times_s[moving], headings)
    gone_m = np.append(0, np.cumsum(np.abs(np.diff(path.curve))))
    end = (path.times_s[-1] + 1e-3, np.nan, np.nan)
    return np.column_stack([np.array([path.times_s, headings, gone_m]), end])


def _gains(windows: Iterable[_Windows], limits: tuple[float, float]) -> tuple[Array, Array]:
    """For each offset, and the ratio that suits it best."""
    rows = ((w.seen, w.plain, w.driven, w.sigmas) for w in windows)
    seen, plain, driven, sigmas = (np.hstack(parts) for parts in zip(*rows, strict=True))
    known = np.nan_to_num(driven)
    ratios = np.clip(known @ seen / ((known**2).sum(axis=1) + 1e-9), *limits)
    null, costs = (np.log1p(((seen - x) / sigmas) ** 2) for x in (plain, ratios[:, None] * driven))
    return np.nansum(null - costs, axis=1), ratios
