import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.geometry.mercator import TileGrid, tiles_from_lon_lat
from roadcap.pipelines.geometry.raster import Raster, Window, outlines_of
from roadcap.pipelines.geometry.rectifying import Rectification
from roadcap.pipelines.mapping.markings.ridges import ridges

windows = st.builds(Window, *[st.integers(-20, 20)] * 2, *[st.integers(1, 20)] * 2)


@given(st.lists(windows, min_size=1, max_size=4), windows)
def test_a_raster_in_tiles_holds_what_one_array_would(written, wanted):
    raster, whole = Raster(1.0, 7, 1, int), np.zeros((60, 60), int)

    def part(window):
        return whole[20 + window.bottom :, 20 + window.left :][: window.height, : window.width]

    for number, window in enumerate(written):
        part(window)[:] = number + np.arange(window.width * window.height).reshape(window[:1:-1])
        raster.write(window, part(window))
    assert (raster.read(wanted)[..., 0] == part(wanted)).all()


@given(st.floats(-180, 180), st.floats(-80, 80), st.floats(-300, 300), st.floats(-300, 300))
def test_the_tiles_plane_is_in_metres_anywhere_and_names_the_right_tile(lon, lat, east, north):
    grid, plane = TileGrid(origin := np.array([lon, lat])), Plane(origin)
    there = plane.lon_lat(np.array([east, north]))
    place = grid.places(there)
    assert place - grid.places(origin) == pytest.approx(complex(east, north), rel=0.008, abs=1e-3)
    assert plane.metres(grid.lon_lat(place)) == pytest.approx([east, north], abs=1e-3)
    assert grid.tile_m / grid.side_px == pytest.approx(0.04, rel=0.2)
    key = np.floor([place.real / grid.tile_m, place.imag / grid.tile_m])
    middle = grid.lon_lat(np.array((key + 0.5) @ (1, 1j) * grid.tile_m))
    assert grid.column_and_row(*key.astype(int)) == tuple(tiles_from_lon_lat(middle).astype(int))


@given(st.floats(-200, 900), st.floats(0, 2000), st.floats(5, 200), st.floats(15, 90))
def test_a_rectification_is_undone_exactly(horizon_y, centre_x, first_d, columns_per_slope):
    rectification = Rectification(horizon_y, centre_x, first_d, columns_per_slope, 544, 160)
    back = rectification.view_from_frame(rectification.frame_pixels(17, 5))
    centres = np.dstack(np.meshgrid(np.arange(17), np.arange(5))) + 0.5
    np.testing.assert_allclose(back, 32 * centres, atol=0.02)


@given(st.floats(12, 45), st.floats(0, 1), st.floats(0, 1))
def test_a_ring_is_traced_once_along_its_crest(radius, across, down):
    rows, columns = np.mgrid[:110, :110]
    offsets = columns + 1j * rows - (centre := complex(54.3 + across, 54.3 + down)) + 1e-9
    heat = (0.9 * np.exp(-(((np.abs(offsets) - radius) / 0.88) ** 2) / 2)).astype(np.float32)
    doubled = -((offsets / np.abs(offsets)) ** 2)
    [(cells, _)] = ridges(heat, doubled, heat >= 0, np.zeros(heat.shape, np.uint8), 0.5)
    assert np.abs(np.abs(cells - centre) - radius).max() < 0.2
    assert np.abs(np.diff(cells)).sum() == pytest.approx(2 * np.pi * radius, abs=3)


@given(st.integers(0, 2**32), st.floats(0.4, 2))
def test_a_ragged_patch_has_one_outline_that_holds_its_cells_and_no_others(seed, smoothness):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).random((30, 30)), (0, 0), smoothness)
    outside = np.pad(noise > 0.5, 1).astype(np.uint8)
    cv2.floodFill(outside, None, (0, 0), 2)
    filled = (outside != 2)[1:-1, 1:-1]
    outlines = list(outlines_of((noise > 0.5).view(np.uint8)))
    assert len(outlines) == cv2.connectedComponents(filled.view(np.uint8))[0] - 1
    rows, columns = np.indices(filled.shape)
    held = sum(shapely.intersects_xy(outline, columns, rows) for outline in outlines)
    assert (held == filled).all()
