"""What goes into a tile's solution, and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, NamedTuple

from ...mapping.steps import USUAL_GPS_M
from ...types import NOT_A_SIGN, UNKNOWN, Decision, Element, Review, Shape

Stretch = tuple[str, int, int]  # an estimate's id, and the first and last of its samples
_USUAL_GEOMETRY_M = 1.0


def is_redrawn(decided: Decision) -> bool:
    """Such a line is there, but one that a person drew stands in for it."""
    return bool(decided.get("review") == Review.REJECTED and decided.get("redrawn"))


def is_refuted(decided: Decision) -> bool:
    return decided.get("review") == Review.REJECTED and not is_redrawn(decided)


class Estimate(NamedTuple):
    """One pass's own element, as the machine mapped it."""

    fid: int
    drive: int  # the number of its pass
    element: Element
    crop_bytes: int = 0
    decided: Decision = MappingProxyType({})

    @property
    def is_sampled(self) -> bool:
        """A mapped line along the road is matched by its samples. The rest are matched whole."""
        return self.element.shape is Shape.LINE and not self.element.is_added

    @property
    def is_rejected(self) -> bool:
        return is_refuted(self.decided)

    @property
    def label(self) -> str | None:
        """Returns a person's, or else the machine's, and None where it has no name."""
        label = self.decided.get("label", self.element.label)
        return None if label in (UNKNOWN, NOT_A_SIGN) else label

    @property
    def confidence(self) -> float:
        return 1.0 if self.element.confidence is None else self.element.confidence

    @property
    def sigma_gps_m(self) -> float:
        return USUAL_GPS_M if self.element.sigma_gps_m is None else self.element.sigma_gps_m

    @property
    def sigma_geometry_m(self) -> float:
        sigma_m = self.element.sigma_geometry_m
        return _USUAL_GEOMETRY_M if sigma_m is None else sigma_m


class Drive(NamedTuple):
    """What fusion needs of a pass."""

    start_s: float
    kinds: frozenset[str]  # that it looked for
    is_control: bool = False


@dataclass(frozen=True)
class Patch:
    """A tile and its halo. Drives are numbered in the order that they were merged in."""

    tile: int
    estimates: Sequence[Estimate]
    drives: Mapping[int, Drive]
    former: Mapping[str, Sequence[Stretch]] = field(default_factory=dict)  # its lines, by id
    decided: Mapping[str, Decision] = field(default_factory=dict)  # about those


@dataclass(frozen=True, eq=False)
class Fused:
    element: Element
    best: Estimate  # whose crop it shows
    members: Sequence[int] = ()
    inherits: Sequence[str] = ()  # the ids whose decisions hold for it too
    stretches: Sequence[Stretch] = ()
    formerly: Mapping[str, float] = field(default_factory=dict)  # a line's metres of former ones
    before: Estimate | None = None  # of a change

    def having(self, **properties: Any) -> "Fused":
        return replace(self, element=replace(self.element, **properties))
