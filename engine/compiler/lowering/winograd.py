"""Tiles a 3x3 convolution for Winograd's method, with tiling.py's way of counting cycles."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..targets import Target
from .tiling import L1_BYTES, Tiling, channel_cycles, groups, register_tiles
from .windows import Geometry

_SCRATCH_BYTES = 204_800
_BAND_BYTES = 40_000
_LEAST_STRIDED_PATCHES = 12  # in a turn
_LEAST_STRIDED_CHANNELS = 16  # With fewer, the transforms cost more than they save.
# These are the cycles of the transforms, for one vector.
_INPUT_CYCLES = 130
_WEIGHTS_CYCLES = 70
_OUTPUT_CYCLES = 100
_STRIDED_INPUT_CYCLES = 40
_STRIDED_WEIGHTS_CYCLES = 20
_STRIDED_OUTPUT_CYCLES = 20


@dataclass(frozen=True, order=True)
class WinogradTiling(Tiling):
    kernel: str
    patches: int  # that it takes at once
    scratch_bytes: int


def winograd(shape: Geometry, target: Target) -> WinogradTiling | None:
    """Returns None unless it is 3x3, undilated, and has a stride of 1 or of 2 both ways."""
    axes = {(axis.size, axis.stride, axis.dilation) for axis in (shape.down, shape.across)}
    if target.lanes == 1 or axes not in ({(3, 1, 1)}, {(3, 2, 1)}):
        return None
    return min((_plain if shape.down.stride == 1 else _strided)(shape, target), default=None)


def _plain(shape: Geometry, target: Target) -> Iterator[WinogradTiling]:
    across, down = groups(shape.across.after, 4), groups(shape.down.after, 4)
    together = min(max(_BAND_BYTES // (16 * across * 4 * shape.in_channels), 1), down)
    count, depth = across * together, groups(shape.in_channels, target.lanes)
    for wide, vectors, blocks in register_tiles(shape, target):
        weights = max(6 * vectors, groups(36, target.lanes)) * shape.in_channels
        fixed_bytes = (weights + 2 * 36) * target.alignment
        patch_bytes = 36 * (depth + vectors) * target.alignment
        room = (_SCRATCH_BYTES - fixed_bytes) // (wide * patch_bytes)
        if room <= 0 or wide > count:
            continue
        tiles = groups(count, wide)
        rounds = groups(tiles, room)
        point = shape.in_channels * channel_cycles(target, wide, vectors) + 1.5 * wide * vectors + 8
        weight = _WEIGHTS_CYCLES * (1 + min(fixed_bytes / L1_BYTES / 4, 1))
        cycles = tiles * (wide * depth * _INPUT_CYCLES + 36 * blocks * point)
        cycles += blocks * vectors * (rounds * shape.in_channels * weight + count * _OUTPUT_CYCLES)
        patches = groups(tiles, rounds) * wide
        tile = cycles * groups(down, together), 1, wide, vectors, 4 * together
        yield WinogradTiling(*tile, "winograd", patches, fixed_bytes + patches * patch_bytes)


def _strided(shape: Geometry, target: Target) -> Iterator[WinogradTiling]:
    if shape.in_channels < _LEAST_STRIDED_CHANNELS:
        return
    across, down = groups(shape.across.after, 2), groups(shape.down.after, 2)
    together = min(groups(_LEAST_STRIDED_PATCHES, across), down)
    count, depth = across * together, groups(shape.in_channels, target.lanes)
    for wide, vectors, blocks in register_tiles(shape, target):
        weights = 16 * (shape.in_channels * vectors + 1)
        fixed_bytes = (weights + 5 * wide * vectors) * target.alignment
        patch_bytes = 25 * depth * target.alignment
        room = (_SCRATCH_BYTES - fixed_bytes) // (wide * patch_bytes)
        if room <= 0 or wide > count:
            continue
        tiles = groups(count, wide)
        rounds = groups(tiles, room)
        point = shape.in_channels * channel_cycles(target, wide, vectors) + 4
        block = 25 * point + wide * vectors * _STRIDED_OUTPUT_CYCLES
        cycles = tiles * (wide * depth * _STRIDED_INPUT_CYCLES + blocks * block)
        cycles += blocks * vectors * rounds * shape.in_channels * _STRIDED_WEIGHTS_CYCLES
        patches = groups(tiles, rounds) * wide
        tile = cycles * groups(down, together), 1, wide, vectors, 2 * together
        nbytes = fixed_bytes + patches * patch_bytes
        yield WinogradTiling(*tile, "winograd_strided", patches, nbytes)
