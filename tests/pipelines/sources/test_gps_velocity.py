"""A receiver's own speed and course."""

import gps_files as files
import numpy as np
import pytest

from roadcap.pipelines.sources.gps import read_gps

TRACK, MPS, DEGREES = files.track(12), 13.38, 326.2


def velocities(tmp_path, text):
    (path := tmp_path / "log").write_text(text)
    return np.array([(fix.speed_mps, fix.course_deg) for fix in read_gps(path).between(0, 2e9)])


def csv(speed, course, names="speed,course"):
    return (
        files.csv(TRACK)
        .replace("\n", f",{speed},{course}\n")
        .replace(f"{speed},{course}", names, 1)
    )


def rmc(fix):
    body = files.rmc(*fix)[1:].partition("*")[0]
    return files.sentence(body.replace(",,,", f",{MPS / 0.51444:.2f},{DEGREES},", 1))


@pytest.mark.parametrize(
    "text",
    [
        "".join(map(rmc, TRACK)),
        files.gpx(TRACK).replace(
            "</time>", f"</time><speed>{MPS}</speed><course>{DEGREES}</course>"
        ),
        csv(MPS, DEGREES),
        csv(MPS * 3.6, DEGREES, "Speed,Bearing"),
        csv(MPS / 0.44704, DEGREES, "speed (mph),heading"),
    ],
    ids=["NMEA", "GPX", "CSV", "km/h, unsaid", "mph"],
)
def test_they_are_read_in_any_unit(tmp_path, text):
    assert velocities(tmp_path, text) == pytest.approx(np.tile((MPS, DEGREES), (12, 1)), abs=0.02)


@pytest.mark.parametrize(
    ("speed", "course", "kept"), [(0, DEGREES, [False, True]), (MPS, 100, [True, False])]
)
def test_what_the_positions_contradict_is_dropped(tmp_path, speed, course, kept):
    assert np.isfinite(velocities(tmp_path, csv(speed, course))).tolist() == [kept] * 12
