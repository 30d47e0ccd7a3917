"""Is this the same sign? One likelihood ratio answers that, wherever two estimates meet.

The ratio is p(both | one sign) / p(both | two signs), and is a product of independent terms for
position, name, facing, height and size. Each has the heavy tails of Student's t, so that one bad
measurement doesn't part a pair. Everything here takes arrays of pairs as well as a single one.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..geometry.earth import Plane
from ..types import NOT_A_SIGN, UNKNOWN, Array, Element

LEAST_RATIO = 0.25  # It is the prior odds that a sighting is of a new sign, not of a known one.
_AREA_PER_SIGN_M2 = 200.0  # It sets how often an unrelated sign stands nearby.
_SAME_NAME = 4.0
_OTHER_NAME = 0.15
_FACING_TOLERANCE_DEG = 60.0
_HEIGHT_SIGMA_M = 0.3
_LOG_SIZE_SIGMA = 0.2
_UNRELATED_SPREAD = 3.0  # Unrelated signs' heights and sizes differ this many times as widely.


class Appearance(NamedTuple):
    """What is known of a sign apart from its position. An unknown number is NaN."""

    kind: Any
    name: Any  # It is a number that stands for the label, and 0 where that is unknown.
    facing_deg: Any = math.nan
    height_m: Any = math.nan
    size_m: Any = math.nan
    height_variance: Any = 0.0  # beyond that of a sign that was passed closely

    @classmethod
    def of(cls, sign: Element) -> "Appearance":
        numbers = np.array([sign.bearing_deg, sign.height_m, sign.size_m], float)
        return cls(sign.kind, name_code(sign.label), *numbers)


def name_code(label: str | None) -> int:
    return 0 if label in (None, UNKNOWN, NOT_A_SIGN) else hash(label)


def names_differ(first: str | None, second: str | None) -> bool:
    return first != second and bool(name_code(first) and name_code(second))


def same_sign(first: Appearance, second: Appearance, offset_m: Array, covariance: Array) -> Any:
    """Returns the ratio, given the horizontal offset between the two and its 2x2 covariance."""
    whitened = np.linalg.solve(covariance, offset_m[..., None])[..., 0]
    mahalanobis_2 = (offset_m * whitened).sum(axis=-1)
    variance = np.sqrt(np.linalg.det(covariance))
    return position_ratio(mahalanobis_2, variance) * appearance_ratio(first, second)


def same_mapped_sign(first: Element, second: Element, variance: float) -> float:
    """As `same_sign`, for two placed signs whose offset has this variance on each axis."""
    offset_m = Plane(first.points[0]).metres(second.points[0])
    looks = Appearance.of(first), Appearance.of(second)
    return float(same_sign(*looks, offset_m, variance * np.eye(2)))


def position_ratio(mahalanobis_2: Any, variance: Any) -> Any:
    """`variance` is the root of the covariance's determinant."""
    return _AREA_PER_SIGN_M2 / (2 * math.pi * variance) * tail(mahalanobis_2)


def appearance_ratio(first: Appearance, second: Appearance) -> Any:
    """It is zero for signs of two kinds, and for those that face different ways."""
    turned_deg = np.abs((first.facing_deg - second.facing_deg + 180) % 360 - 180)
    is_possible = (first.kind == second.kind) & ~(turned_deg > _FACING_TOLERANCE_DEG)
    is_named = (first.name != 0) & (second.name != 0)
    name = np.where(is_named, np.where(first.name == second.name, _SAME_NAME, _OTHER_NAME), 1)
    height_m = np.sqrt(_HEIGHT_SIGMA_M**2 + first.height_variance + second.height_variance)
    height = measure_ratio(first.height_m - second.height_m, height_m)
    size = measure_ratio(np.log((first.size_m + 0.01) / (second.size_m + 0.01)), _LOG_SIZE_SIGMA)
    return is_possible * name * height * size


def measure_ratio(difference: Any, sigma: Any) -> Any:
    """The term for one measure, such as height. It is 1 where the measure is unknown."""
    return np.nan_to_num(_UNRELATED_SPREAD / (1 + np.square(difference / sigma) / 4) ** 2, nan=1)


def tail(mahalanobis_2: Any) -> Any:
    """Student's t with six degrees of freedom, in two dimensions, relative to its peak."""
    return 1 / np.square(np.square(1 + mahalanobis_2 / 8))
