"""Convolutions and dense layers, and their weights in the order that the kernels read them."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import UnsupportedError
from ...graph import Array, Operator
from ...graph import operators as ops
from ..misfits import require
from ..steps import Port, Step, Store
from . import moves, numbers, tiling
from .context import Context
from .windows import Axis, Geometry
from .winograd import winograd

_LEAST_HALVED_BYTES = 48_000  # a smaller layer stays in the cache, and isn't worth converting


@dataclass(frozen=True)
class _Layer:
    operator: Operator
    shape: Geometry
    rows: int
    source: str
    kernel: Array  # [out][down][across][in]
    bias: Array


def convolution(context: Context, operator: Operator) -> None:
    layer = _windowed(context, operator)
    if layer.kernel.shape[3] != layer.shape.in_channels:
        raise UnsupportedError("CONV_2D in groups, on int8")
    _add(context, layer)


def dense(context: Context, operator: Operator) -> None:
    if operator.options.get("weightsFormat"):
        raise UnsupportedError("FULLY_CONNECTED with shuffled weights")
    kernel, bias = _weights(context, operator)
    (units, depth), source = kernel.shape, operator.sources[0]
    count = int(np.prod(context.tensors[source].shape)) // depth
    shape = Geometry(Axis(1, 1), Axis(count, count), depth, units)
    _add(context, _Layer(operator, shape, 1, source, kernel[:, None, None], bias))


def depthwise(context: Context, operator: Operator) -> None:
    layer, lanes = _windowed(context, operator), context.target.lanes
    require(len(layer.kernel) == 1)
    if layer.shape.down.size > tiling.MOST_LINES:
        raise UnsupportedError(f"kernels over {tiling.MOST_LINES} high")
    channels, taps = layer.shape.out_channels, layer.kernel.reshape(layer.shape.taps, -1)
    step = _step(context, layer, "depthwise")
    if channels != layer.shape.in_channels:
        store = moves.repeated(context, layer.source, channels // layer.shape.in_channels)
        step.inputs = (_input_port(layer, store),)
    step.form = {"window": replace(layer.shape, in_channels=channels).form()}
    if context.is_float(layer.source, *operator.outputs):
        step.form |= {
            "finish": {"limits": numbers.limits(operator)},
            "pixels": tiling.depthwise_pixels(layer.shape),
        }
        step.weights = lambda: [_padded(np.vstack([layer.bias, taps]), 1, lanes)]
    elif context.target.has_intrinsics:
        _vectorise_depthwise(context, layer, step)
    else:
        factors = _factors(context, layer)
        step.kernel, step.scratch_bytes = "depthwise_int8", 4 * channels
        step.form |= _int8_form(context, layer)
        step.weights = lambda: [layer.bias, factors, taps]
    _add_step(context, layer, step)


def _vectorise_depthwise(context: Context, layer: _Layer, step: Step) -> None:
    target, shape, factors = context.target, layer.shape, _factors(context, layer)
    zero_point = numbers.zero_point(context.tensors[layer.source])

    def packed() -> list[Array]:
        bias = layer.bias - zero_point * layer.kernel.sum((0, 1, 2), np.int64)
        heads = _blocks(np.vstack([bias.astype(np.int32), factors]).T, target.lanes)
        pairs = _blocks(layer.kernel[0], 2).transpose(3, 0, 2, 1)  # [channel][down / 2][across][2]
        kernels = (own.transpose(1, 2, 0, 3).ravel() for own in _blocks(pairs, target.lanes))
        both = zip(heads, kernels, strict=True)
        return [part for head, own in both for part in (head.T, _padded(own, 0, target.alignment))]

    step.kernel, step.weights = "depthwise_int8_vectors", packed
    step.scratch_bytes = shape.across.before * shape.out_channels
    own = {"raises": _raises(factors), "pixels": tiling.depthwise_pixels(shape)}
    step.form = {**step.form, **_int8_form(context, layer), **own}


def _windowed(context: Context, operator: Operator) -> _Layer:
    """A PAD before it becomes its own padding."""
    tensors, source = context.tensors, operator.sources[0]
    window, output = ops.Window.of(operator, tensors), operator.outputs[0]
    shape = Geometry.of(window, tensors[source].shape, tensors[output].shape)
    if pad := context.maker(source, "PAD"):
        batch, rows, columns, channels = ops.operand(pad, 1, tensors).tolist()
        if not any(batch + channels):
            source = pad.sources[0]
            down, across = (
                replace(axis, before=axis.before - sum(added), pad=axis.pad + added[0])
                for axis, added in ((shape.down, rows), (shape.across, columns))
            )
            shape = replace(shape, down=down, across=across)
    return _Layer(operator, shape, context.rows(output), source, *_weights(context, operator))


def _weights(context: Context, operator: Operator) -> tuple[Array, Array]:
    is_float = context.is_float(operator.sources[0], *operator.outputs)
    kernel, dtype = ops.operand(operator, 1, context.tensors), np.float32 if is_float else np.int32
    channels = context.tensors[operator.outputs[0]].shape[-1]
    bias = np.zeros(channels, dtype)
    if operator.input(2):
        bias = ops.operand(operator, 2, context.tensors).ravel()
    if kernel.dtype != (np.float32 if is_float else np.int8) or bias.dtype != dtype:
        raise UnsupportedError(f"{operator.kind} with {kernel.dtype} and {bias.dtype} weights")
    require(len(bias) == channels)
    return kernel, bias


def _step(context: Context, layer: _Layer, kernel: str) -> Step:
    out = context.port(layer.operator.outputs[0], layer.rows)
    return Step(kernel, {}, layer.rows, out, (_input_port(layer, context.store(layer.source)),))


def _input_port(layer: _Layer, store: Store) -> Port:
    down = layer.shape.down
    rows = layer.rows // down.after * down.before
    return Port(store, store.nbytes // rows, rows_for=down.rows_for)


def _add(context: Context, layer: _Layer) -> None:
    is_float = context.is_float(layer.source, *layer.operator.outputs)
    _add_step(context, layer, (_float_step if is_float else _int8_step)(context, layer))


def _add_step(context: Context, layer: _Layer, step: Step) -> None:
    context.add(step)
    if "finish" in step.form:
        context.open_convolutions[layer.operator.outputs[0]] = context.steps[-1]


def _float_step(context: Context, layer: _Layer) -> Step:
    target, shape = context.target, layer.shape
    # A microcontroller's flash counts for more than its time. On NEON, widening costs products.
    is_heavy = target.lanes > 4 and layer.kernel.nbytes >= _LEAST_HALVED_BYTES
    half = (is_heavy or target.lanes == 1) and _fits_half(layer.kernel)
    tiles = tiling.direct(shape, target, 2 if half else 4)
    form: dict[str, object] = {
        "window": shape.form(),
        "finish": {"limits": numbers.limits(layer.operator)},
    }
    turned = winograd(shape, target) if layer.rows == shape.down.after else None
    cast = context.maker(layer.source, "CAST")
    pixels = cast.sources[0] if cast and context.tensors[cast.sources[0]].dtype == np.uint8 else ""
    if turned and turned.cycles < tiles.cycles:
        tiles, step = turned, _step(context, layer, turned.kernel)
        step.scratch_bytes = turned.scratch_bytes
        # It widens each weight once for many patches, so even light ones may be halved.
        form["patches"], half = turned.patches, target.has_intrinsics and _fits_half(layer.kernel)
    elif not pixels and (flat := tiling.pointwise(shape, target, 2 if half else 4)):
        tiles, step = flat, _step(context, layer, "pointwise")
    else:
        if pixels:
            layer, form["bytes"] = replace(layer, source=pixels), True
        step = _step(context, layer, "conv")
        form["tiles"] = count = tiling.converted_at_once(shape, tiles) if "bytes" in form else 1
        staged = _staged_pixels(shape, replace(tiles, wide=count * tiles.wide))
        step.scratch_bytes = 4 * staged * shape.in_channels
    if half and tiles is not turned and (widened := tiling.widened_bytes(shape, tiles, target)):
        form["widens_once"] = True
        step.scratch_bytes += widened

    def packed() -> list[Array]:
        block = tiles.vectors * target.lanes
        blocks = _blocks(layer.kernel.astype(np.float16 if half else np.float32), block)
        # The next block's bias must be aligned.
        kernels = (_padded(np.moveaxis(own, 0, -1).ravel(), 0, 1 + half) for own in blocks)
        pairs = zip(_blocks(layer.bias, block), kernels, strict=True)
        return [part for pair in pairs for part in pair]

    form |= {"half": half, "tile": tiles.form()}
    return replace(step, form=form, weights=packed, band=tiles.band)


def _int8_step(context: Context, layer: _Layer) -> Step:
    target, shape, form = context.target, layer.shape, _int8_form(context, layer)
    products, factors = target.products, _factors(context, layer)
    depth = tiling.groups(shape.in_channels, products.depth)
    tiles = tiling.direct(replace(shape, in_channels=depth), target, products.depth, products)
    # Where loads needn't be aligned, a row of taps is padded as a whole, and not pixel by pixel.
    is_packed = target.has_intrinsics and shape.across.dilation == 1
    form["depth"] = channels = shape.in_channels if is_packed else depth * products.depth
    staged_zero = numbers.zero_point(context.tensors[layer.source]) + products.offset

    def packed() -> list[Array]:
        bias = layer.bias - staged_zero * layer.kernel.sum((1, 2, 3), np.int64)
        block, parts = tiles.vectors * target.lanes, []
        heads = _blocks(np.vstack([bias.astype(np.int32), factors]).T, block)
        runs = layer.kernel.reshape(*layer.kernel.shape[:2], 1, -1) if is_packed else layer.kernel
        kernels = _blocks(_padded(runs, 3, products.depth), block)
        for head, kernel in zip(heads, kernels, strict=True):
            vectors = kernel.reshape(block, -1, products.depth).swapaxes(0, 1)
            if products.order:
                vectors = vectors.reshape(-1, len(products.order))[:, products.order]
            parts += [head.T, _padded(vectors.ravel(), 0, target.alignment)]
        return parts

    # The pictures of a batch are padded apart, so that their rows share no input.
    staging = tiling.staging(
        replace(shape, in_channels=channels), tiles, target, layer.rows == shape.down.after
    )
    form |= {"tiles": staging.tiles, "rows": staging.rows, "apart": staging.apart}
    form["raises"] = _raises(factors)
    form["dense"] = layer.operator.kind == "FULLY_CONNECTED"
    return replace(
        _step(context, layer, "conv_int8"),
        form={"window": shape.form(), "tile": tiles.form(), **form},
        weights=packed,
        band=staging.rows,
        scratch_bytes=staging.nbytes + products.depth * is_packed * products.staged_bytes,
    )


def _int8_form(context: Context, layer: _Layer) -> dict[str, object]:
    source, output = (context.tensors[name] for name in (layer.source, *layer.operator.outputs))
    steps = numbers.stored_range(layer.operator, output)
    return {"steps": steps, "zero_point": numbers.zero_point(source)}


def _factors(context: Context, layer: _Layer) -> Array:
    """Each output channel's multiplier, and then each one's shift."""
    names = layer.source, layer.operator.sources[1], layer.operator.outputs[0]
    source, kernel, output = (context.tensors[name] for name in names)
    if not kernel.quantisation or kernel.quantisation.zero_point.any():
        raise UnsupportedError(f"{layer.operator.kind} whose weights aren't symmetric")
    scales = np.broadcast_to(kernel.quantisation.scale, layer.shape.out_channels).tolist()
    reals = (numbers.scale(source) * scale / numbers.scale(output) for scale in scales)
    return np.array([list(numbers.factor(real).values()) for real in reals], np.int32).T


def _raises(factors: Array) -> bool:
    return bool((factors[1] >= 0).any())


def _staged_pixels(shape: Geometry, tiles: tiling.Tiling) -> int:
    return shape.down.size * tiles.high * shape.across.reach(tiles.wide)


def _fits_half(kernel: Array) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        halves = ((one.astype(np.float16), one) for one in kernel)
        return all(np.isfinite(half).all() and np.array_equal(half, one) for half, one in halves)


def _padded(array: Array, axis: int, multiple: int) -> Array:
    widths = [(0, -side % multiple * (at == axis)) for at, side in enumerate(array.shape)]
    return np.pad(array, widths)


def _blocks(array: Array, size: int) -> Array:
    return _padded(array, 0, size).reshape(-1, size, *array.shape[1:])
