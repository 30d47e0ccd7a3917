"""What goes into a tile's solution, and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...types import Array

Span = tuple[str, int, int]  # an estimate's id, and the first and last of its samples


class Estimate(NamedTuple):
    """One pass's own element, as the machine mapped it."""

    fid: int
    drive: int
    layer: str
    lon_lat: Array
    has: dict[str, Any]
    crop_bytes: int = 0
    decided: Mapping[str, Any] = {}  # by people

    @property
    def is_strand(self) -> bool:
        """A line along the road, which is matched by its samples. The rest are matched whole."""
        return "aside_m" in self.has


class Drive(NamedTuple):
    start_s: float
    kinds: frozenset[str]  # that it looked for
    is_control: bool = False


@dataclass(frozen=True)
class Patch:
    """A tile and its halo. Drives are numbered in the order that they were merged in."""

    tile: int
    estimates: Sequence[Estimate]
    drives: Mapping[int, Drive]
    former: Mapping[str, Sequence[Span]] = field(default_factory=dict)  # its lines, by id
    decided: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # about those


@dataclass(frozen=True, eq=False)
class Fused:
    layer: str
    lon_lat: Array
    has: dict[str, Any]
    best: Estimate  # whose crop it shows
    members: Sequence[int] = ()
    heeds: Sequence[str] = ()  # the ids whose decisions hold for it too
    spans: Sequence[Span] = ()
    formerly: Mapping[str, float] = field(default_factory=dict)  # a line's metres of former ones
    before: Estimate | None = None  # of a change
