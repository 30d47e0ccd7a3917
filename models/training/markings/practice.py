"""How roads are marked in different parts of the world. Sizes are typical, and are varied."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from ..augment import log_uniform, one_of
from .plan import Colour, Dashes, Style


@dataclass(frozen=True)
class Practice:
    dashes: tuple[tuple[float, float], ...]
    centre_colours: tuple[Colour, ...]
    edge_colours: tuple[Colour, ...]
    crosswalks: tuple[str, ...]
    give_ways: tuple[str, ...]
    words: tuple[str, ...]
    width_m: float = 0.12

    def dash(self, rng: Generator) -> Dashes:
        dash_m, gap_m = one_of(rng, self.dashes)
        scale = log_uniform(rng, 0.8, 1.15)  # A wrong speed or camera height stretches the road.
        return dash_m * scale * log_uniform(rng, 0.85, 1.15), gap_m * scale

    def lane(self, rng: Generator) -> Style:
        choice, dash = rng.random(), self.dash(rng)
        if choice < 0.06:
            block_m = rng.uniform(0.5, 3)
            return Style(((block_m, block_m * rng.uniform(0.6, 2)),), rng.uniform(0.18, 0.35))
        if choice < 0.11:
            return Style((None,), rng.uniform(0.18, 0.32))
        if choice < 0.15:
            return self._double(rng, "white")
        return Style((dash if choice < 0.88 else None,), self.width_m)

    def centre(self, rng: Generator) -> Style:
        colour = one_of(rng, self.centre_colours)
        if rng.random() < (0.65 if colour == "yellow" else 0.22):
            return self._double(rng, colour)
        return Style((self.dash(rng) if rng.random() < 0.6 else None,), self.width_m, colour)

    def edge(self, rng: Generator) -> Style:
        colour, choice = one_of(rng, self.edge_colours), rng.random()
        if choice < 0.14:
            dash_m = rng.uniform(0.8, 3)
            return Style(((dash_m, dash_m * rng.uniform(0.6, 2)),), self.width_m, colour)
        if choice < 0.5 and colour == "yellow" and self.centre_colours == ("white",):
            return Style((None, None), 0.08, colour, 0.08)
        return Style((None,), self.width_m * one_of(rng, (1, 1, 1.3, 2)), colour)

    def _double(self, rng: Generator, colour: Colour) -> Style:
        dash = self.dash(rng)
        strokes = one_of(
            rng, ((None, None), (None, None), (None, dash), (dash, None), (dash, dash))
        )
        return Style(strokes, min(self.width_m, 0.15), colour, rng.uniform(0.09, 0.25))


_WHITE: tuple[Colour, ...] = ("white",)
_EUROPEAN = Practice(
    dashes=(
        (3, 6),
        (1.5, 1.5),
        (3, 3),
        (4, 8),
        (6, 12),
        (3, 10),
        (3, 1.3),
        (2, 5.5),
        (1, 3),
        (4, 2),
    ),
    centre_colours=(*_WHITE * 9, "yellow"),
    edge_colours=(*_WHITE * 12, "yellow", "yellow", "blue"),
    crosswalks=("zebra", "zebra", "zebra", "zebra", "dashed", "dashed", "paired"),
    give_ways=("blocks", "blocks", "teeth"),
    words=("STOP", "BUS", "TAXI", "30", "50", "ZONE", "CENTRO", "SCHULE", "A7"),
)
_BRITISH = Practice(
    dashes=((4, 2), (6, 3), (2, 4), (1, 5), (2, 7), (3, 6), (1, 1)),
    centre_colours=("white",),
    edge_colours=("white", "yellow"),
    crosswalks=("zebra", "zebra", "dashed"),
    give_ways=("double",),
    words=("SLOW", "KEEP", "CLEAR", "BUS", "LANE", "20", "M4", "AHEAD", "ONLY"),
)
_AMERICAN = Practice(
    dashes=((3, 9), (3, 9), (3.7, 11), (3.7, 11), (2.1, 5.2), (3, 6), (0.9, 2.7)),
    centre_colours=("yellow",),
    edge_colours=("white", "white", "white", "yellow"),
    crosswalks=("two-bar", "two-bar", "zebra", "ladder", "paired"),
    give_ways=("teeth",),
    words=("STOP", "ONLY", "XING", "PED", "SCHOOL", "AHEAD", "BIKE", "LANE", "25", "RXR"),
)
_ASIAN = Practice(
    dashes=((5, 5), (3, 5), (2, 4), (6, 9), (4, 6), (8, 12), (3, 3), (1, 1)),
    centre_colours=("yellow", "white"),
    edge_colours=("white", "white", "yellow", "yellow", "blue"),
    crosswalks=("zebra", "zebra", "zebra", "ladder"),
    give_ways=("blocks", "double", "teeth"),
    words=("40", "60", "BUS", "", "", ""),  # An empty word is drawn as ideographs.
)


def some_practice(rng: Generator) -> Practice:
    practice = one_of(rng, (_EUROPEAN, _EUROPEAN, _EUROPEAN, _BRITISH, *[_AMERICAN] * 3, _ASIAN))
    return replace(practice, width_m=log_uniform(rng, 0.08, 0.18))
