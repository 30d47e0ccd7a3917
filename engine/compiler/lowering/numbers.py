"""Activations and scales as the kernels want them, worked out as TFLite does."""

import math
from typing import Any

import numpy as np

from ...errors import UnsupportedError
from ...graph import Operator, Tensor
from ...graph import operators as ops
from ..misfits import require

_LARGEST = float(np.finfo(np.float32).max)
CLIPS: dict[str | None, tuple[float, float]] = {
    None: (-_LARGEST, _LARGEST),
    "RELU": (0.0, _LARGEST),
}
CLIPS.update(ops.CLIPS.items())


def limits(operator: Operator) -> dict[str, float]:
    if (activation := ops.activation(operator)) not in CLIPS:
        raise UnsupportedError(f"{operator.kind} with a fused {activation}")
    return dict(zip(("low", "high"), CLIPS[activation], strict=True))


def scale(tensor: Tensor) -> float:
    return float(_steps(tensor).scale[0])


def zero_point(tensor: Tensor) -> int:
    return int(_steps(tensor).zero_point[0])


def stored_range(operator: Operator, output: Tensor) -> dict[str, int]:
    """An rc_steps."""
    zero, whole = zero_point(output), np.iinfo(output.dtype)
    with np.errstate(over="ignore"):
        ends = np.array(list(limits(operator).values()), np.float32) / np.float32(scale(output))
    low, high = np.clip(zero + np.trunc(ends + np.copysign(0.5, ends)), whole.min, whole.max)
    return {"zero_point": zero, "low": int(low), "high": int(high)}


def factor(real: float) -> dict[str, int]:
    """An rc_factor."""
    fraction, shift = math.frexp(real)
    multiplier = math.floor(fraction * 2**31 + 0.5)
    if multiplier == 2**31:
        multiplier, shift = 2**30, shift + 1
    require(shift <= 30)
    return {"multiplier": multiplier, "shift": shift} if shift >= -31 else factor(0)


def require_same_steps(kind: str, *tensors: Tensor) -> None:
    """For an operator that passes stored values on as they are."""
    found = {(t.dtype, t.quantisation and (scale(t), zero_point(t))) for t in tensors}
    if len(found) > 1:
        raise UnsupportedError(f"{kind} between different types or scales")


def _steps(tensor: Tensor) -> Any:
    if not tensor.quantisation or tensor.quantisation.scale.size != 1:
        raise UnsupportedError("an 8-bit tensor that hasn't exactly one scale")
    return tensor.quantisation
