"""Which frames and rows are looked at, and what a standstill skips."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest

from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.perception.attention import Attention
from roadcap.pipelines.perception.metrics import overlap
from roadcap.pipelines.perception.perceiver import Perceiver
from roadcap.pipelines.perception.sampling import Sampler
from roadcap.pipelines.perception.standstill import Standstills
from roadcap.pipelines.settings import BranchSettings
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.render import Renderer
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.sources.video.clip import Clip
from roadcap.pipelines.sources.video.reel import Reel
from roadcap.pipelines.sources.video.writing import video_writer
from roadcap.pipelines.types import Box, Observation

LENS = Lens(1280, 720, 500, 500, 640, 360)
PATIENT = {"signs": BranchSettings(idle_every_m=3)}
SIGN = Box((900, 200, 930, 230), "sign", 0.9)
FPS = 10


def looks_s(settings, branches, speed_mps, boxes_at=lambda time_s: ()):
    sampler, attention = Sampler(branches, settings.sampling, lambda _: speed_mps), Attention(LENS)
    looks = []
    for time_s in np.arange(0, 12, 1 / 30):
        if (offered := sampler.due(time_s)) and (due := attention.due(offered, branches)):
            attention.note(Observation(time_s, due, boxes_at(time_s)))
            looks.append(time_s)
    return np.array(looks)


def test_frames_lie_closer_while_a_sign_is_in_sight(settings):
    looks = looks_s(settings, PATIENT, 10, lambda time_s: (SIGN,) * int(4 < time_s < 8))
    before, during, after = np.histogram(looks, [1, 4, 5, 8, 9, 12])[0][::2]
    assert (before, during, after) == pytest.approx((10, 30, 10), abs=1.5)


def test_a_branch_that_has_no_idle_spacing_keeps_its_own(settings):
    assert len(looks_s(settings, PATIENT | {"own": BranchSettings()}, 10)) == 120


@pytest.mark.parametrize("speed_mps", [0, 3, 5, 12])
def test_idle_frames_are_never_further_apart_than_the_longest_time(settings, speed_mps):
    looks = looks_s(settings, {"signs": BranchSettings(idle_every_m=50)}, speed_mps)
    assert np.diff(looks).max() < settings.sampling.longest_s + 0.04


def texture(height, width):
    coarse = np.random.default_rng(0).integers(0, 255, (height // 8, width // 8, 3), np.uint8)
    return cv2.resize(coarse, (width, height))


def test_plain_sky_and_dashboard_are_left_out_but_not_a_sign_that_rises():
    attention, picture = Attention(LENS), texture(720, 1280)
    assert attention.rows(picture, (360, 650)) == pytest.approx((127, 650), abs=4)
    attention.note(Observation(0, (), (replace(SIGN, corners=(900, 130, 930, 160)),)))
    assert attention.rows(picture, (360, 650))[0] < 20
    picture[:300], picture[560:] = (230, 180, 120), 30
    first, *_, settled = (attention.rows(picture, (360, 650)) for _ in range(10))
    assert (*first, *settled) == pytest.approx((300, 650, 300, 560), abs=4)
    cv2.circle(picture, (400, 100), 8, (40, 40, 200), cv2.FILLED)
    assert attention.rows(picture, (360, 650))[0] == pytest.approx(92, abs=4)


def test_a_dim_road_is_not_taken_for_the_bonnet_nor_dim_trees_for_sky():
    picture = texture(720, 1280)
    picture[500:] //= 3
    assert Attention(LENS).rows(picture // 8, (360, 650)) == pytest.approx((127, 650), abs=4)


@pytest.mark.slow
def test_a_band_finds_what_the_whole_frame_does_in_the_same_place(settings, short_world):
    picture, perceiver = Renderer(short_world).frame(1.5), Perceiver(settings)
    height = len(picture)
    whole, band = (
        perceiver.look(picture, perceiver.branches, Stopwatch(), rows)
        for rows in (None, (0.3 * height, 0.8 * height))
    )
    top, bottom = band.road[1]
    assert (bottom - top < 0.6 * height, whole.road[1]) == (True, (0, height))
    best = max(whole.boxes, key=lambda box: box.score)
    assert max(overlap(best.corners, box.corners) for box in band.boxes) > 0.75
    # Their rows differ, so each point is held against the line through the nearest two.
    apart = np.linalg.norm(band.paint[:, None, :2] - whole.paint[:, :2], axis=2)
    first, second = (whole.paint[at, :2] @ (1, 1j) for at in apart.argsort(axis=1).T[:2])
    aside = ((band.paint[:, :2] @ (1, 1j) - first) / (second - first)).imag * abs(second - first)
    assert len(aside) > 20 and np.median(abs(aside)) < 1


@pytest.fixture(scope="module")
def reel(tmp_path_factory):
    """The camera pans for 2 s, stands until 14 s, and pans until 20 s."""
    path, wide = tmp_path_factory.mktemp("standing") / "clip.mp4", texture(240, 800)
    with video_writer(path, FPS, (320, 240)) as write:
        for number in range(20 * FPS):
            left = 5 * (min(number, 2 * FPS) + max(number - 14 * FPS, 0))
            write(np.ascontiguousarray(wide[:, left : left + 320]))
    return Reel([(Clip.probe(path), 0.0)])


@pytest.mark.parametrize(
    ("stands_s", "least_skipped_s"),
    [((2, 14), 10), ((0, 9), 5), ((6, 18), 0), ((15, 99), 0)],
    ids=["right", "early clock", "late clock", "only the GPS stands"],
)
def test_only_a_standstill_is_skipped_whatever_the_gps_says(reel, stands_s, least_skipped_s):
    standstills = Standstills(reel, lambda time_s: 0 if stands_s[0] <= time_s <= stands_s[1] else 9)
    given = list(standstills.times(0, np.inf, 20))
    skips = [(a, b) for (a, _), (b, _) in pairwise(given) if b - a != pytest.approx(1 / FPS)]
    assert (given[0][0], given[-1][0]) == (0, 19.9)
    assert all(2 <= start < end <= 14 for start, end in skips)
    assert sum(end - start for start, end in skips) >= least_skipped_s
    assert [end for _, end in skips] == [time_s for time_s, has_skipped in given if has_skipped]


@pytest.mark.slow
def test_a_wait_at_a_light_is_neither_a_gap_nor_a_second_sign(roadcap, short_world, tmp_path):
    pace = ((0, 1), (3, 1), (5, 0), (25, 0), (28, 1))
    world = replace(short_world, length_m=130, driving=Driving(pace=pace))
    drive, survey = write_drive(world, tmp_path), tmp_path / "survey.gpkg"
    said = roadcap("run", drive.video, "--gps", drive.gps, "--camera", drive.camera, "-o", survey)
    with closing(sqlite3.connect(survey)) as db:
        (waiting,) = db.execute(
            "SELECT count(*) FROM observations WHERE time_s BETWEEN 5 AND 25"
        ).fetchone()
    scores = roadcap("eval", survey, drive.truth)["sign"]
    assert (waiting < 15, said["warnings"], roadcap.elements(survey, "gap")) == (True, [], [])
    assert (scores["matched"], scores["extra"]) == (len(world.signs), 0)
    assert len(roadcap.elements(survey, "track")) == 1
