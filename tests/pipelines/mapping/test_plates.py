"""Plates on ideal observations, whose boxes come with their names."""

from dataclasses import dataclass, replace
from functools import cached_property

import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.simulator import ideal
from roadcap.pipelines.simulator.road import Sign
from roadcap.pipelines.simulator.trial import in_order
from roadcap.pipelines.simulator.world import World

LIMIT = "regulatory--maximum-speed-limit-30"
TIMES = "complementary--time-restrictions"
DISTANCE = "complementary--distance"
LONE = "complementary--texts"
BOARD = "information--general-directions"


@dataclass(frozen=True)
class Street(World):
    @cached_property
    def signs(self):
        post = Sign(label=LIMIT, along_m=40, left_m=-5, height_m=3.0, size_m=0.7)
        return (
            post,
            replace(post, label=TIMES, height_m=2.35, size_m=0.5),
            replace(post, label=DISTANCE, height_m=1.8, size_m=0.5),
            replace(post, label=LONE, left_m=5, height_m=2.35, size_m=0.5),
            replace(post, label=BOARD, along_m=75, left_m=0, height_m=9, size_m=7),
        )


@pytest.mark.parametrize("has_gps", [True, False])
def test_plates_belong_to_the_sign_at_the_top_of_their_post(settings, has_gps):
    world = Street(length_m=90)
    records = in_order(world.fixes() if has_gps else (), ideal.observations(world), world.start_s)
    calibration = Calibration.given(world.camera, True)
    mapper = Mapper(calibration, settings, world.start_s if has_gps else None)
    made = [element for record in records for element in mapper.add(record)] + mapper.finish()
    signs = {element.label: element for element in made if element.kind == "sign"}
    for plate in (signs[TIMES], signs[DISTANCE]):
        assert plate.above in signs[LIMIT].boxes
        assert (plate.points == signs[LIMIT].points).all()
        assert made.index(plate) > made.index(signs[LIMIT])
    assert signs[LONE].above is None
    if has_gps:
        assert (signs[BOARD].size_m, signs[BOARD].doubt) == (pytest.approx(7, 0.15), None)
