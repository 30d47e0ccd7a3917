"""Which stroke of a double line is dashed, from drawn paint and a trace along it."""

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.geometry.mercator import TileGrid
from roadcap.pipelines.geometry.raster import Raster
from roadcap.pipelines.mapping.markings import paint
from roadcap.pipelines.mapping.markings.chains import VERTEX
from roadcap.pipelines.mapping.markings.lines import Lines
from roadcap.pipelines.simulator.world import CAMERA

GRID = TileGrid(np.array([7.5, 47.0]))
STROKE_M = 0.15


class Road:
    """It runs east from the origin, and stands in for a mosaic that saw all of it.

    `dashed_side` gives 1 where the north stroke is dashed, and -1 where the south one is.
    """

    def __init__(self, dashed_side, length_m=96):
        self.dashed_side, self.length_m = dashed_side, length_m
        self.colour = Raster(10.0, 250, 3, np.uint8)
        window = self.colour.window(np.array([-1 - 1j, length_m + 1 + 1j]))
        places = self.colour.centres(window)
        is_stroke = np.abs(np.abs(places.imag) - STROKE_M) < STROKE_M / 2
        is_gap = (places.real % 12 > 3) & (np.sign(places.imag) == dashed_side(places.real))
        grey = np.where(is_stroke & ~is_gap, 220, 80).astype(np.uint8)
        self.colour.write(window, np.dstack([grey] * 3))

    def is_seen(self, places):
        return np.ones(len(places), bool)

    def trace(self, swerve=0.0):
        """`swerve` is the share of the way that it follows the middle of the paint."""
        east_m = np.arange(0, self.length_m, 0.25)
        in_gap = np.convolve(east_m % 12 > 3, np.ones(5) / 5, "same")
        vertices = np.zeros(len(east_m), VERTEX)
        vertices["place"] = east_m - 1j * swerve * STROKE_M * self.dashed_side(east_m) * in_gap
        vertices["heat"], vertices["style"] = 0.9, (0.5, 0.5, 1, 0, 0)
        steps = vertices["step"]
        steps["place"], steps["travelled_m"] = east_m - 1.75j, east_m
        steps["forward"], steps["left"] = 1, 1j
        return vertices

    def mapped(self, settings, vertices):
        """Returns each element's strokes, and how far east it starts and ends."""
        paint.measure(vertices, self.colour, is_across=False)
        lines = Lines("lane_line", GRID, settings.mapping, Calibration.given(CAMERA))
        lines.add([vertices], self)
        return [
            (line.double, *GRID.places(line.points[[0, -1]]).real)
            for line in lines.passed(0j, -np.inf)
        ]


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("swerve", [0.0, 1.0])
@pytest.mark.parametrize(("side", "double"), [(1, "dashed_solid"), (-1, "solid_dashed")])
def test_the_dashed_side_is_as_driven_however_it_was_traced(settings, side, double, swerve, way):
    road = Road(lambda _: side)
    [(found, start_m, end_m)] = road.mapped(settings, road.trace(swerve)[::way])
    assert (found, start_m < end_m) == (double, True)


def test_a_line_is_cut_where_its_dashes_change_sides(settings):
    road = Road(lambda east_m: np.where(east_m < 48, -1, 1))
    first, second = road.mapped(settings, road.trace())
    assert (first[0], second[0]) == ("solid_dashed", "dashed_solid")
    assert first[2] == pytest.approx(48, abs=6)


def test_a_line_that_the_vehicle_turns_back_along_has_the_sides_of_its_own_direction(settings):
    road = Road(lambda _: 1)
    vertices = road.trace()
    steps = vertices["step"][20:]  # The way back lies nearer to these.
    steps["place"] += 3.4j
    steps["forward"], steps["left"], steps["travelled_m"] = -1, -1j, 200 - steps["travelled_m"]
    [(found, start_m, end_m)] = road.mapped(settings, vertices)
    assert found == ("dashed_solid" if start_m < end_m else "solid_dashed")


@pytest.mark.parametrize("length_m", [6, 96])
def test_no_side_is_named_if_no_gap_shows(settings, length_m):
    road = Road(lambda _: 0, length_m)
    assert [found for found, *_ in road.mapped(settings, road.trace())] == [None]
