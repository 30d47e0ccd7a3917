"""A street's cross-section. Side 0 is the right, and side 1 the left."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ..augment import log_uniform, one_of


@dataclass(frozen=True)
class Section:
    """Its pairs are for the right side and the left."""

    lanes: tuple[int, int]
    lane_m: float
    median_m: float
    margins: tuple[str, str]  # Each is a gutter, a shoulder, parking or a cycle lane.
    margins_m: tuple[float, float]
    is_marked: bool

    def borders_m(self, side: int) -> list[float]:
        """Returns the offsets of a side's lane borders, from the middle outwards."""
        distances_m = self.median_m / 2 + self.lane_m * np.arange(self.lanes[side] + 1)
        return list(distances_m * (2 * side - 1))

    def edge_m(self, side: int) -> float:
        return self.borders_m(side)[-1] + self.margins_m[side] * (2 * side - 1)

    def middles_m(self, side: int) -> list[float]:
        return [(inner + outer) / 2 for inner, outer in pairwise(self.borders_m(side))]


def some_section(rng: Generator, one_way: bool = False) -> Section:
    is_marked = one_way or rng.random() < 0.72
    lanes = one_of(rng, ((1, 1), (1, 1), (1, 1), (2, 2), (1, 2), (2, 1), (0, 2), (0, 3), (2, 3)))
    if one_way:
        lanes = (0, int(rng.integers(1, 5)))
    elif not is_marked:
        lanes = one_of(rng, ((1, 1), (1, 1), (0, 1)))
    has_median = is_marked and lanes[0] and rng.random() < 0.25
    widths_m = {
        "gutter": rng.uniform(0.1, 0.7),
        "shoulder": rng.uniform(0.7, 3.2),
        "parking": rng.uniform(1.8, 2.4),
        "cycle": rng.uniform(1.1, 1.9),
    }
    kinds = ("gutter", "gutter", "gutter", "shoulder", "parking", "parking", "cycle")
    right, left = (one_of(rng, kinds[:4] if one_way else kinds) for _ in range(2))
    return Section(
        lanes,
        rng.uniform(2.6, 3.9) if is_marked else rng.uniform(2.2, 3.6),
        log_uniform(rng, 0.8, 3.5) if has_median else 0.0,
        (right, left),
        (widths_m[right], widths_m[left]),
        is_marked,
    )
