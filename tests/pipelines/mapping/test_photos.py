"""Photos, as ideal observations."""

import math
from dataclasses import replace

import numpy as np

from roadcap.pipelines.jobs.evaluation import evaluate
from roadcap.pipelines.mapping.photos import PhotoMapper
from roadcap.pipelines.simulator import ideal
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import Viewpoint

WORLD = World(length_m=300, receiver=Receiver(drift_m=0, jitter_m=0.05))


def sign_scores(mapper, records, world=WORLD):
    elements = [e for record in records for e in mapper.add(record)] + mapper.finish()
    placed = [e for e in elements if not e.doubt]
    return evaluate(placed, ideal.truth(world))["sign"]


def test_photos_with_rough_positions_and_headings_give_each_sign_once(settings):
    rng = np.random.default_rng(0)

    def tagged(seen):
        position, turn = WORLD.vehicle_at(seen.time_s)
        lon, lat = WORLD.plane.lon_lat(position[:2] + rng.normal(0, 1, 2))
        heading_deg = math.degrees(math.atan2(*turn[:2, 0])) + rng.normal(0, 4)
        return replace(seen, viewpoint=Viewpoint(lat, lon, heading_deg))

    signs = sign_scores(PhotoMapper(CAMERA, settings), map(tagged, ideal.observations(WORLD, 0.7)))
    assert (signs["matched"], signs["named_right"], signs["extra"]) == (signs["true"],) * 2 + (0,)
    assert signs["mean_error_m"] < 2
    assert signs["within_2_sigma"] > 0.9
