"""What TFLite's operators mean, as far as the passes and the writers need to know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import UnsupportedError
from .graph import Array, Operator, Tensor

Tensors = Mapping[str, Tensor]


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


CONVOLUTIONS = _kinds("CONV_2D DEPTHWISE_CONV_2D")
WEIGHTED = CONVOLUTIONS | {"FULLY_CONNECTED"}  # their inputs are data, kernel and bias
POOLS = _kinds("AVERAGE_POOL_2D MAX_POOL_2D")
RESIZES = _kinds("RESIZE_NEAREST_NEIGHBOR RESIZE_BILINEAR")
SPATIAL = CONVOLUTIONS | POOLS | RESIZES | _kinds("TRANSPOSE_CONV DEPTH_TO_SPACE SPACE_TO_DEPTH")
UNARY = _kinds(
    "ABS CAST DEQUANTIZE ELU EXP FLOOR GELU HARD_SWISH LEAKY_RELU LOG LOGISTIC NEG QUANTIZE RELU"
    " RELU6 RELU_0_TO_1 RELU_N1_TO_1 RSQRT SQRT SQUARE TANH"
)
BINARY = _kinds("ADD DIV MAXIMUM MINIMUM MUL POW PRELU SQUARED_DIFFERENCE SUB")
REDUCTIONS = _kinds("MEAN REDUCE_MAX SUM")
PADS = _kinds("PAD PADV2")
SPLITS = _kinds("SPLIT SPLIT_V")
MEDIAPIPE_TRANSPOSE_CONV = "Convolution2DTransposeBias"  # It is a custom operator.

SAME, VALID = 0, 1  # the schema's Padding
FUSED = "fusedActivationFunction"
ACTIVATIONS = (None, "RELU", "RELU_N1_TO_1", "RELU6", "TANH")  # the schema's, by number
CLIPS = {"RELU6": (0.0, 6.0), "RELU_N1_TO_1": (-1.0, 1.0), "RELU_0_TO_1": (0.0, 1.0)}


@dataclass(frozen=True)
class Window:
    """Of a convolution or a pool. Each pair is (down, across)."""

    size: tuple[int, int]
    stride: tuple[int, int]
    dilation: tuple[int, int]
    padding: int

    @classmethod
    def of(cls, operator: Operator, tensors: Tensors) -> "Window":
        get = operator.options.get
        if operator.kind in POOLS:
            height, width = get("filterHeight", 1), get("filterWidth", 1)
        else:
            _, height, width, _ = tensors[operator.sources[1]].shape
        dilation = get("dilationHFactor", 1), get("dilationWFactor", 1)
        stride = get("strideH", 1), get("strideW", 1)
        return cls((height, width), stride, dilation, get("padding", SAME))

    def steps(self, side: int, axis: int) -> int:
        covered = side if self.padding == SAME else side - self._reach(axis) + 1
        return -(-covered // self.stride[axis])

    def pads(self, height: int, width: int) -> tuple[int, int, int, int]:
        """Top, left, bottom and right."""
        down, across = (
            max((self.steps(side, axis) - 1) * self.stride[axis] + self._reach(axis) - side, 0)
            for axis, side in enumerate((height, width))
        )
        return down // 2, across // 2, down - down // 2, across - across // 2

    def _reach(self, axis: int) -> int:
        return (self.size[axis] - 1) * self.dilation[axis] + 1


def trimming(
    window: Window, before: Sequence[int], after: Sequence[int]
) -> tuple[tuple[int, int, int, int], tuple[int, ...]]:
    """What a transposed convolution takes off each edge, and then adds at the bottom and right."""
    pads = window.pads(*after)
    full = [(before[axis] - 1) * window.stride[axis] + window.size[axis] for axis in (0, 1)]
    return pads, tuple(after[axis] - full[axis] + pads[axis] + pads[axis + 2] for axis in (0, 1))


def sampling(operator: Operator, before: Sequence[int], after: Sequence[int]) -> str:
    """Where a resize takes its samples, in ONNX's words."""
    if operator.options.get("alignCorners"):
        return "align_corners"
    repeats = "NEAREST" in operator.kind and not (after[0] % before[0] or after[1] % before[1])
    return (
        "half_pixel" if operator.options.get("halfPixelCenters") and not repeats else "asymmetric"
    )


def fill(operator: Operator, tensors: Tensors) -> float:
    """The real value that a pad adds."""
    if operator.kind == "PAD":
        return 0.0
    value, steps = operand(operator, 2, tensors), tensors[operator.sources[2]].quantisation
    return float((steps.real(value) if steps else value).item())


def plain_limits(operator: Operator, tensors: Tensors) -> list[list[int]]:
    """The starts, ends and steps of a slice that has been simplified."""
    limits = [operand(operator, position, tensors).tolist() for position in (1, 2, 3)]
    if any(operator.options.values()) or min(limits[2]) < 1:
        raise UnsupportedError("a backward STRIDED_SLICE")
    return limits


def data_input(operator: Operator) -> str:
    """The tensor that it works on, which two operators don't take first."""
    return operator.sources[{"TRANSPOSE_CONV": 2, "SPLIT": 1}.get(operator.kind, 0)]


def activation(operator: Operator) -> str | None:
    if (number := int(operator.options.get(FUSED, 0))) >= len(ACTIVATIONS):
        raise UnsupportedError(f"{operator.kind} with activation {number}")
    return ACTIVATIONS[number]


def operand(operator: Operator, position: int, tensors: Tensors) -> Array:
    """The value of an input that has to be a constant."""
    name = operator.input(position)
    if name is None or (value := tensors[name].data) is None:
        raise UnsupportedError(f"{operator.kind} with a computed operand")
    return value


def axes(operator: Operator, tensors: Tensors) -> list[int]:
    """Those that a reduction removes."""
    rank = len(tensors[operator.sources[0]].shape)
    return sorted({int(axis) % rank for axis in operand(operator, 1, tensors).flat})


def selections(operator: Operator, tensors: Tensors) -> list[tuple[Any, ...]]:
    """For each output of a slice or a split, the numpy index that gives it."""
    if operator.kind == "STRIDED_SLICE":
        return [_strided(operator, tensors)]
    if operator.kind == "SLICE":
        starts, sizes = (operand(operator, at, tensors).tolist() for at in (1, 2))
        pairs = zip(starts, sizes, strict=True)
        return [tuple(slice(start, None if size < 0 else start + size) for start, size in pairs)]
    shape, count = tensors[data_input(operator)].shape, len(operator.outputs)
    axis = operand(operator, 0 if operator.kind == "SPLIT" else 2, tensors).item() % len(shape)
    sizes = [shape[axis] // count] * count
    if operator.kind == "SPLIT_V":
        given = operand(operator, 1, tensors).tolist()
        sizes = [shape[axis] - sum(given) - 1 if size < 0 else size for size in given]
    if sum(sizes) != shape[axis]:
        raise ValueError(f"{shape[axis]} doesn't split into {sizes}")
    before = (slice(None),) * axis
    return [(*before, slice(sum(sizes[:at]), sum(sizes[: at + 1]))) for at in range(count)]


def _strided(operator: Operator, tensors: Tensors) -> tuple[Any, ...]:
    if operator.options.get("offset"):
        raise UnsupportedError("STRIDED_SLICE by offset")
    limits = zip(*(operand(operator, at, tensors).tolist() for at in (1, 2, 3)), strict=True)
    index: list[Any] = []
    for axis, (start, end, step) in enumerate(limits):
        whole_start, whole_end, rest, new, shrunk = (
            operator.options.get(f"{mask}Mask", 0) >> axis & 1
            for mask in ("begin", "end", "ellipsis", "newAxis", "shrinkAxis")
        )
        part = slice(None if whole_start else start, None if whole_end else end, step)
        index.append(... if rest else None if new else (part.start or 0) if shrunk else part)
    return tuple(index)
