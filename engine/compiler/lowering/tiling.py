"""Chooses how a convolution is cut into tiles, by counting the cycles that each way would take.

The counts are for a core that does two vector products and one load in a cycle.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import UnsupportedError
from ..targets import Products, Target
from .windows import Geometry

MOST_LINES = 64  # as in window.h
_LATENCY = 4  # cycles before a sum can be added to again
L1_BYTES = 24_000
_L2_BYTES_PER_CYCLE = 24
_LEAST_PIXELS = 24  # in a turn
_STAGED_PIXELS = 256  # Rows that are staged together share the input between them.
_TURN_CYCLES = 60
_MOST_POINTERS = 12  # They are the general registers that can hold a pixel's address.
_MOST_DEPTHWISE_PIXELS = 8  # as in window.h
_LEAST_WIDENED_TILES = 3
_MOST_WIDENED_BYTES = 128_000


@dataclass(frozen=True, order=True)
class Tiling:
    cycles: float
    high: int
    wide: int
    vectors: int
    band: int

    def form(self) -> dict[str, int]:
        return {"high": self.high, "wide": self.wide, "vectors": self.vectors}


class Staging(NamedTuple):
    """The input that an INT8 convolution readies at once, as conv_int8.h's form says it."""

    tiles: int
    rows: int
    apart: int
    nbytes: int


def groups(count: int, size: int) -> int:
    return -(-count // size)


def direct(
    shape: Geometry, target: Target, weight_bytes: int, products: Products | None = None
) -> Tiling:
    """`weight_bytes` is the size of one weight, or for 8-bit `products`, of a lane's."""
    if shape.down.size > MOST_LINES:
        raise UnsupportedError(f"kernels over {MOST_LINES} high")
    width, height, depth = shape.across.after, shape.down.after, shape.taps * shape.in_channels
    found = []
    for pixels, vectors, blocks in register_tiles(shape, target, products):
        each = _each(shape, target, pixels, vectors, weight_bytes)
        if products and target.is_neon:
            loads = pixels * products.pixels + vectors * products.weight_registers
            each = max(pixels * vectors / 2, _LATENCY) + loads / 2
        elif products and products.name == "vpdpbusd":  # It takes its weights as they are stored.
            each = channel_cycles(target, pixels, vectors)
        elif products and target.has_intrinsics:  # Its loads keep up, and its weights are widened.
            each = max((pixels + 1) * vectors / 2, _LATENCY) + 0.1 * pixels + 0.5
        for high in range(1, min(height, 4, MOST_LINES // shape.down.size) + 1):
            wide, rest = divmod(pixels, high)
            if not rest and wide <= width and (high == 1 or wide == width):
                lines = 8 * high * shape.down.size
                tile = blocks * (depth * each + 2 * pixels * vectors + lines) + lines
                band = high * groups(_LEAST_PIXELS, high * width)
                cycles = groups(height, high) * groups(width, wide) * tile
                found.append(Tiling(cycles, high, wide, vectors, band))
    return min(found)


def pointwise(shape: Geometry, target: Target, weight_bytes: int) -> Tiling | None:
    """Returns None unless it is a plain 1x1 convolution, whose pixels can be taken in any order."""
    if any((a.size, a.stride, a.before) != (1, 1, a.after) for a in (shape.down, shape.across)):
        return None
    width, height, found = shape.across.after, shape.down.after, []
    # Each turn fetches the weights anew, so heavy ones are worth a longer turn.
    is_heavy = shape.in_channels * shape.out_channels * weight_bytes > L1_BYTES
    turn_pixels = _LEAST_PIXELS * (2 if is_heavy else 1)
    most_rows = min(groups(turn_pixels, width) + (width < 2 * _LEAST_PIXELS), height)
    for pixels, vectors, blocks in register_tiles(shape, target):
        each = _each(shape, target, pixels, vectors, weight_bytes)
        tile = blocks * (shape.in_channels * each + 2 * pixels * vectors) + 8 * pixels
        for band in range(1, most_rows + 1) if pixels <= _MOST_POINTERS else ():
            turns, rest = divmod(height, band)
            tiles = turns * groups(band * width, pixels) + groups(rest * width, pixels)
            found.append(Tiling(tiles * tile + turns * _TURN_CYCLES, pixels, 1, vectors, band))
    return min(found)


def depthwise_pixels(shape: Geometry) -> int:
    """Returns how many pixels of a row to take at once, so that the last group is nearly full."""
    return groups(shape.across.after, groups(shape.across.after, _MOST_DEPTHWISE_PIXELS))


def widened_bytes(shape: Geometry, tiling: Tiling, target: Target) -> int:
    """Returns the room for a block's FP16 weights as FP32, or 0 if each tile is to widen its own.

    On AMD's first Zen, widening them in each tile takes a quarter as long as the products.
    """
    tiles = groups(tiling.band * shape.across.after, tiling.high * tiling.wide)
    nbytes = shape.taps * shape.in_channels * tiling.vectors * target.alignment
    pays = target.lanes == 8 and tiles >= _LEAST_WIDENED_TILES and nbytes <= _MOST_WIDENED_BYTES
    return nbytes if pays else 0


def converted_at_once(shape: Geometry, tiling: Tiling) -> int:
    """Tiles whose input of bytes, as floats, takes half of the nearest cache."""
    each = 4 * shape.down.size * tiling.high * shape.across.reach(tiling.wide) * shape.in_channels
    tiles = groups(shape.across.after, tiling.wide)
    return groups(tiles, groups(tiles * each, L1_BYTES // 2))


def staging(shape: Geometry, tiling: Tiling, target: Target, may_share: bool) -> Staging:
    """Takes half of the nearest cache. A microcontroller has none to fill, and little memory."""
    down, tiles = shape.down, groups(shape.across.after, tiling.wide)
    apart = min(down.stride, down.size) if may_share and down.dilation == 1 else down.size
    wanted = min(groups(_STAGED_PIXELS, shape.across.after), down.after) if target.lanes > 1 else 1
    rows = tiling.high * groups(wanted, tiling.high)
    column = ((rows - 1) * apart + down.size) * shape.in_channels * target.products.staged_bytes
    parts = groups(column * shape.across.reach(tiles * tiling.wide), L1_BYTES // 2)
    count = groups(tiles, parts) if target.lanes > 1 else 1
    return Staging(count, rows, apart, column * shape.across.reach(count * tiling.wide))


def register_tiles(
    shape: Geometry, target: Target, products: Products | None = None
) -> Iterator[tuple[int, int, int]]:
    """Pixels and vectors whose sums fit the registers, and the blocks of channels that it takes."""
    most_sums, needed = 8 if target.lanes == 1 else 28, groups(shape.out_channels, target.lanes)
    each, together = (products.weight_registers, products.pixels) if products else (1, 1)
    registers = target.registers - 1 - (products.spare_registers if products else 0)
    for vectors in range(1, min(needed, 8) + 1):
        most_pixels = min(most_sums, registers - each * vectors) // vectors
        if target.is_neon:  # Each pixel's values take a register too.
            most_pixels = min((registers - each * vectors) // (vectors + 1), _MOST_POINTERS)
        for pixels in range(1, most_pixels // together * together + 1):
            if pixels == 1 or not pixels % together:
                yield pixels, vectors, groups(needed, vectors)


def _each(shape: Geometry, target: Target, pixels: int, vectors: int, weight_bytes: int) -> float:
    """Returns the cycles for one input channel. Weights that overflow the cache come slowly."""
    each = channel_cycles(target, pixels, vectors, weight_bytes == 2)
    if shape.taps * shape.in_channels * shape.out_channels * weight_bytes <= L1_BYTES:
        return each
    return max(each, vectors * target.lanes * weight_bytes / _L2_BYTES_PER_CYCLE)


def channel_cycles(target: Target, pixels: int, vectors: int, half: bool = False) -> float:
    """For one input channel. Loads that only just keep up still slow the products a little."""
    products, loads = (pixels + half) * vectors / 2, pixels + vectors
    if (
        target.is_neon
    ):  # It loads four channels of a pixel at once. A Cortex-A53 stalls for each load.
        return max(products, _LATENCY) + 0.5 * (pixels / 4 + vectors) + 0.2
    return max(products, loads, _LATENCY) + 0.1 * loads + 0.5
