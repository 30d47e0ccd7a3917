"""The numbers for an INT8 sum, difference or product: binary_int8.h's form."""

import math
from itertools import product
from typing import Any

import numpy as np

from ...errors import UnsupportedError
from ...graph import Array, Operator, Tensor
from ..misfits import require
from . import numbers

_SIGNS = {"ADD": 1, "SUB": -1, "MUL": 0}
_HEADROOM = 2**20  # as in binary_int8.h
_VALUES = np.arange(-128, 128, dtype=np.int64)
_NUDGES = (0, 1, -1)  # to a weight that was rounded
_LARGEST_SUM = 2**31 - 1


def form(operator: Operator, first: Tensor, second: Tensor, output: Tensor) -> dict[str, Any]:
    if operator.kind not in _SIGNS:
        raise UnsupportedError(f"{operator.kind} on int8")
    scales, sign = (numbers.scale(first), numbers.scale(second)), _SIGNS[operator.kind]
    common = 2 * max(scales)
    summed = common / _HEADROOM if sign else math.prod(scales)
    require(not sign or summed < numbers.scale(output))
    exact = {
        "steps": numbers.stored_range(operator, output),
        "sign": sign,
        "zero_points": (numbers.zero_point(first), numbers.zero_point(second)),
        "in": [numbers.factor(scale / common) for scale in scales],
        "out": numbers.factor(summed / numbers.scale(output)),
    }
    ratios = np.multiply(scales, (1, sign)) / numbers.scale(output)
    return exact | (_weighted(exact, ratios) if sign else {})


def _weighted(exact: dict[str, Any], ratios: Array) -> dict[str, Any]:
    """Looks for one weighted sum in 32 bits that gives TFLite's result for all 65,536 pairs.

    TFLite's own way takes three products of 64 bits. It is kept where no such sum is found.
    """
    steps, results = exact["steps"], _sums(exact)
    low, high = steps["low"] - steps["zero_point"], steps["high"] - steps["zero_point"]
    results = results.clip(low, high)
    shift = math.floor(math.log2(_LARGEST_SUM / (256 * np.abs(ratios).sum() + 1)))
    if shift < 1 or low == high:
        return {}
    for nudges in product(_NUDGES, repeat=2):
        weights = np.rint(ratios * 2**shift).astype(np.int64) + nudges
        sums = np.add.outer(weights[0] * _VALUES, weights[1] * _VALUES)
        # These are the offsets at which each pair just reaches its result.
        offsets = (results << shift) - sums
        least = offsets[results > low].max(initial=-_LARGEST_SUM)
        most = offsets[results < high].min(initial=_LARGEST_SUM) + 2**shift - 1
        if least <= most and np.abs(sums + least).max() <= _LARGEST_SUM:
            return {"weights": weights.tolist(), "offset": least, "shift": shift}
    return {}


def _sums(exact: dict[str, Any]) -> Array:
    """Returns TFLite's result for each pair, without the output's zero point and limits."""
    first, second = (
        _scaled((_VALUES - zero_point) * _HEADROOM, factor)
        for zero_point, factor in zip(exact["zero_points"], exact["in"], strict=True)
    )
    return _scaled(np.add.outer(first, exact["sign"] * second), exact["out"])


def _scaled(values: Array, factor: dict[str, int]) -> Array:
    """As fixed_point.h's rc_scale, for a factor of 1 at most."""
    left, right = max(factor["shift"], 0), max(-factor["shift"], 0)
    high = ((values << left) * factor["multiplier"] + 2**30) >> 31
    return np.asarray(np.sign(high) * ((np.abs(high) + 2**right // 2) >> right))
