"""ONNX's operators on pictures, each between two transposes, which later passes cancel."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ....errors import UnsupportedError
from ... import operators as ops
from .net import Net, Node

_LOWEST = float(np.finfo(np.float32).min)
_Rule = Callable[[Net, Node, str], str]


def _channels_last(rule: _Rule) -> Callable[[Net, Node], str]:
    def turned(net: Net, node: Node) -> str:
        if len(shape := net.shape(node.inputs[0])) != 4:
            raise UnsupportedError(f"{node.kind} on {len(shape)} axes")
        made = rule(net, node, net.turned(node.inputs[0], (0, 2, 3, 1)))
        return net.turned(made, (0, 3, 1, 2))

    return turned


def _window(net: Net, node: Node, source: str, size: Any) -> tuple[ops.Window, list[int]]:
    """Returns it with SAME padding, and the real pads at the top, left, bottom and right."""
    stride, dilation = (node.options.get(name, [1, 1]) for name in ("strides", "dilations"))
    window = ops.Window(
        (size[0], size[1]), (stride[0], stride[1]), (dilation[0], dilation[1]), ops.SAME
    )
    sides, rule = net.shape(source)[1:3], node.word("auto_pad", "NOTSET")
    pads, same = list(node.options.get("pads", [0] * 4)), list(window.pads(*sides))
    if rule.startswith("SAME"):
        pads = same if rule == "SAME_UPPER" else same[2:] + same[:2]
    for axis in (0, 1) if node.options.get("ceil_mode") else ():
        room = sides[axis] + pads[axis] + pads[axis + 2] - size[axis]
        extra = -room % stride[axis]
        pads[axis + 2] += extra * (room + extra < sides[axis] + pads[axis])
    return window, pads


def _padded(
    net: Net, source: str, window: ops.Window, pads: list[int], fill: float | None
) -> tuple[str, dict[str, Any]]:
    """Returns the input and the options. With no `fill`, the padding mustn't count at all."""
    how = {"strideH": window.stride[0], "strideW": window.stride[1]}
    if tuple(pads) == window.pads(*net.shape(source)[1:3]):
        return source, how | {"padding": ops.SAME}
    if fill is None and any(pads):
        raise UnsupportedError("AveragePool with these pads")
    return net.padded(source, [pads[::2], pads[1::2]], fill or 0.0), how | {"padding": ops.VALID}


def _convolution(net: Net, node: Node, source: str) -> str:
    kernel = net.operand(node, 1)
    bias = net.operand(node, 2, default=np.zeros(len(kernel), kernel.dtype))
    window, pads = _window(net, node, source, kernel.shape[2:])
    source, how = _padded(net, source, window, pads, 0.0)
    how |= {"dilationHFactor": window.dilation[0], "dilationWFactor": window.dilation[1]}
    if node.options.get("group", 1) > 1 and kernel.shape[1] == 1:
        how["depthMultiplier"] = len(kernel) // net.shape(source)[3]
        return net.op("DEPTHWISE_CONV_2D", source, kernel.transpose(1, 2, 3, 0), bias, **how)
    return net.op("CONV_2D", source, kernel.transpose(0, 2, 3, 1), bias, **how)


def _transposed(net: Net, node: Node, source: str) -> str:
    """It is worked out in full, and then trimmed."""
    kernel = net.operand(node, 1).transpose(1, 2, 3, 0)
    window, pads = _window(net, node, source, kernel.shape[1:3])
    is_plain = node.word("auto_pad", "NOTSET") == "NOTSET" and "output_shape" not in node.options
    if not is_plain or node.options.get("group", 1) > 1 or window.dilation != (1, 1):
        raise UnsupportedError("ConvTranspose in groups, dilated or with an output shape")
    batch, *sides, _ = net.shape(source)
    full = (np.array(sides) - 1) * window.stride + window.size
    how: dict[str, Any] = {
        "strideH": window.stride[0],
        "strideW": window.stride[1],
        "padding": ops.VALID,
    }
    made = net.op("TRANSPOSE_CONV", [batch, *full, len(kernel)], kernel, source, **how)
    ends = full - pads[2:] + node.options.get("output_padding", 0)
    made = net.padded(made, [(0, extra) for extra in np.maximum(ends - full, 0)])
    made = net.part(made, (0, *pads[:2], 0), (batch, *ends.tolist(), len(kernel)))
    return net.op("ADD", made, node.inputs[2]) if node.input(2) else made


def _pool(net: Net, node: Node, source: str) -> str:
    window, pads = _window(net, node, source, node.options["kernel_shape"])
    counts_pads = node.options.get("count_include_pad") and any(pads)
    if window.dilation != (1, 1) or (counts_pads and node.options.get("ceil_mode")):
        raise UnsupportedError(f"{node.kind} with these options")
    if counts_pads:
        source, pads = net.padded(source, [pads[::2], pads[1::2]]), [0] * 4
        window = replace(window, padding=ops.VALID)
    is_max = node.kind == "MaxPool"
    source, how = _padded(net, source, window, pads, _LOWEST if is_max else None)
    how |= {"filterHeight": window.size[0], "filterWidth": window.size[1]}
    how |= {"padding": ops.VALID} if counts_pads else {}
    return net.op("MAX_POOL_2D" if is_max else "AVERAGE_POOL_2D", source, **how)


def _resize(net: Net, node: Node, source: str) -> str:
    before, is_old = np.array(net.shape(node.inputs[0])), net.opset < 11
    after = net.operand(node, 3)
    if after is None or not len(after):
        after = before * np.array(net.operand(node, 1 if is_old else 2, "scales"), float)
    grid = "asymmetric" if is_old else node.word("coordinate_transformation_mode", "half_pixel")
    grid = grid.removeprefix("pytorch_") if min(after[2:]) > 1 else grid
    mode, rounding = node.word("mode", "nearest"), node.word("nearest_mode", "round_prefer_floor")
    is_plain = not any(node.options.get(name) for name in ("antialias", "axes"))
    is_plain &= node.word("keep_aspect_ratio_policy", "stretch") == "stretch"
    if is_plain and not np.any(after % 1) and np.array_equal(after[:2], before[:2]):
        size = np.array(after[2:], int).tolist()
        if mode == "linear" and grid in ("asymmetric", "half_pixel", "align_corners"):
            how: dict[str, Any] = {
                "alignCorners": grid == "align_corners",
                "halfPixelCenters": grid == "half_pixel",
            }
            return net.op("RESIZE_BILINEAR", source, size, **how)
        repeats = grid == "half_pixel" and "round" in rounding and not np.any(after % before)
        if mode == "nearest" and (is_old or repeats or (grid, rounding) == ("asymmetric", "floor")):
            return _nearest(net, source, size)
    raise UnsupportedError(f"Resize by {mode} on a {grid} grid to these sizes")


def _nearest(net: Net, source: str, size: list[int]) -> str:
    """ONNX divides by the scale where TFLite multiplies by its inverse, which may round apart."""
    picks, is_same = [], True
    for before, after in np.array([net.shape(source)[1:3], size], np.float32).T:
        places = np.arange(after, dtype=np.float32)
        picks.append(np.minimum(places / (after / before), before - 1).astype(np.int32))
        is_same &= np.array_equal(picks[-1], (places * (before / after)).astype(np.int32))
    if is_same:
        return net.op("RESIZE_NEAREST_NEIGHBOR", source, size, alignCorners=False)
    return net.op("GATHER", net.op("GATHER", source, picks[0], axis=1), picks[1], axis=2)


def _spread(net: Net, node: Node, source: str) -> str:
    block, shape = node.options["blocksize"], net.shape(source)
    if node.word("mode", "DCR") == "CRD":
        apart = net.reshaped(source, (*shape[:3], -1, block**2))
        source = net.reshaped(net.turned(apart, (0, 1, 2, 4, 3)), shape)
    return net.op("DEPTH_TO_SPACE", source, blockSize=block)


def _gathered(net: Net, node: Node, source: str) -> str:
    if node.word("mode", "DCR") != "DCR":
        raise UnsupportedError("SpaceToDepth in that mode")
    return net.op("SPACE_TO_DEPTH", source, blockSize=node.options["blocksize"])


_RULES: dict[str, _Rule] = {
    "AveragePool": _pool,
    "Conv": _convolution,
    "ConvTranspose": _transposed,
    "DepthToSpace": _spread,
    "MaxPool": _pool,
    "Resize": _resize,
    "SpaceToDepth": _gathered,
    "Upsample": _resize,
}
RULES = {kind: _channels_last(rule) for kind, rule in _RULES.items()}
