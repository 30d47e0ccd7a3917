"""The recipe for markingnet. Its drawings need no training extra, and no data."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.models.training.markings import patch, symbols, targets
from roadcap.models.training.markings.plan import Axis, Plan, Style
from roadcap.models.training.markings.samples import drawn, varied
from roadcap.models.training.markings.textures import Textures
from roadcap.pipelines.mapping.markings.model import OUTPUTS, STYLES
from roadcap.pipelines.perception.cards import shipped_folder
from roadcap.pipelines.types import LINE_KINDS

LANE_LINE = LINE_KINDS.index("lane_line")
CELL_M = patch.PIXEL_M * patch.STRIDE
SHIPPED = shipped_folder() / "markingnet.tflite"


@pytest.fixture(scope="module")
def textures():
    """Plain ones, which no training has seen."""
    tiles = np.random.default_rng(0).normal(110, 5, (4, 8, 64, 64, 1)).astype(np.uint8)
    return Textures(*tiles.repeat(3, axis=-1))


def answers(plan, hidden_m=None):
    clear = np.ones((patch.HEIGHT, patch.WIDTH), bool)
    if hidden_m:
        rows = round(hidden_m / patch.PIXEL_M / 2)
        clear[patch.HEIGHT // 2 - rows : patch.HEIGHT // 2 + rows] = False
    return targets.targets_of(plan, [], SimpleNamespace(clear=clear, swath=np.ones_like(clear)))


def with_line(style, axis=None):
    plan = Plan()
    plan.add_line("lane_line", (axis or Axis(2j, 0)).course(-30, 30, 0), style)
    return plan


@given(st.floats(-0.2, 0.2), st.floats(-3, 3), st.floats(-30, 30), st.floats(-4, 4))
def test_an_axis_keeps_its_stations_and_offsets(curvature, heading_rad, station_m, offset_m):
    axis = Axis(3 + 4j, heading_rad, curvature)
    step = axis.at(station_m + 0.01) - axis.at(station_m - 0.01)
    assert abs(step) == pytest.approx(0.02, rel=1e-3)
    assert axis.at(station_m, offset_m) - axis.at(station_m) == pytest.approx(
        1j * offset_m * step / 0.02, abs=1e-3
    )


def test_a_dashed_line_is_labelled_through_its_gaps_and_where_it_is_painted():
    plan = with_line(Style(((3, 9),)))
    lengths_m = [np.ptp(outline.real) for outline in plan.paint[0].outlines]
    assert lengths_m[:5] == pytest.approx([3] * 5, abs=0.15)
    ridge = answers(plan)["lines"][LANE_LINE]
    assert ridge.max(axis=1).min() > 0.8
    columns = ridge @ np.arange(ridge.shape[1]) / ridge.sum(axis=1)
    assert (ridge.shape[1] / 2 - 0.5 - columns) * CELL_M == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize(("hidden_m", "is_bridged"), [(5, True), (12, False)])
def test_a_short_hidden_stretch_is_bridged_and_a_long_one_is_not(hidden_m, is_bridged):
    ridge = answers(with_line(Style()), hidden_m)["lines"][LANE_LINE].max(axis=1)
    assert (ridge[len(ridge) // 2] > 0.5) == is_bridged
    assert ridge[0] > 0.5


@pytest.mark.parametrize(("heading_rad", "dashed"), [(0.3, "right"), (0.3 + np.pi, "left")])
def test_a_double_lines_sides_are_the_vehicles_and_change_places_in_a_mirror(heading_rad, dashed):
    style, other_way = (
        Style((None, (3, 3)), colour="yellow"),
        Style(((3, 3), None), colour="yellow"),
    )
    found = answers(with_line(style, Axis(0, heading_rad)))
    row, column = np.array(targets.SHAPE) // 2
    said = {name for name, on in zip(STYLES, found["style"][:, row, column], strict=True) if on}
    assert said == {f"{dashed}_dashed", "double", "yellow"}
    assert found["direction"][:2, row, column] == pytest.approx(
        [np.cos(0.6), np.sin(0.6)], abs=1e-3
    )
    reflected = answers(with_line(other_way, Axis(0, -heading_rad)))
    for name, values in targets.mirrored(found).items():
        np.testing.assert_allclose(values, reflected[name], atol=1e-3)


def test_an_arrow_is_painted_on_the_side_that_it_turns_to():
    seen = set()
    for seed in range(40):
        symbols.add_arrow(np.random.default_rng(seed), plan := Plan(), Axis(0, 0), 5)
        [area], aside_m = plan.areas, np.concatenate(plan.paint[0].outlines).imag
        sides = {turn.rpartition("_")[2].replace("reverse", "left") for turn in area.turns}
        assert (aside_m.max() > 0.55, aside_m.min() < -0.55) == ("left" in sides, "right" in sides)
        seen |= {*area.turns}
    assert {"left", "through", "right"} <= seen


@pytest.mark.slow
def test_samples_show_every_kind_and_lines_lie_on_paint(textures):
    shown, contrasts = np.zeros(8), []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        channels, true = varied(rng, drawn(rng, textures))
        assert all(np.isfinite(values).all() for values in true.values())
        shown += np.concatenate([true["lines"], true["areas"]]).max(axis=(1, 2)) > 0.8
        red = channels[..., 2].reshape(targets.SHAPE[0], 4, -1, 4).max(axis=(1, 3)).astype(int)
        is_solid = (true["lines"][LANE_LINE] > 0.8) & ~true["style"][:2].any(axis=0)
        contrasts += (red - np.roll(red, 3, axis=1))[is_solid & (red > 0)].tolist()
    assert shown.all()
    assert np.median(contrasts) > 8


@pytest.mark.slow
def test_the_shipped_weights_read_drawn_roads(textures):
    pytest.importorskip("torch", reason="needs the training extra")
    validation = importlib.import_module("roadcap.models.training.markings.validation")
    found = validation.scores(SHIPPED, textures, patches=20)
    assert min(found["lane_line_recall"][0], found["lane_line_precision"][0]) > 0.75
    assert min(found["road_edge_recall"][0], found["road_edge_precision"][0]) > 0.75


@pytest.mark.slow
def test_a_few_steps_of_training_lower_the_loss(textures, tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    from roadcap.models.training import fitting, networks  # noqa: PLC0415
    from roadcap.models.training.markings.task import MarkingTask  # noqa: PLC0415

    fitting.use_threads(1)
    network, history = networks.MarkingNet(8, {n: len(v) for n, v in OUTPUTS.items()}), []

    def recorded(*args):
        history.append(sum((parts := task(*args)).values()).item())
        return parts

    with ThreadPoolExecutor(1) as workers:
        task = MarkingTask(partial(drawn, textures=textures), workers, 2)
        fitting.fit(network, recorded, 40, 0.05, tmp_path / "net.pt")
    assert np.mean(history[-10:]) < 0.85 * np.mean(history[:10])
