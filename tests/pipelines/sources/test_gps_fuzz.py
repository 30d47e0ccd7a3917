"""Cut and corrupted files are read or refused: no other exception, warning or great allocation."""

import contextlib
import os
import random
import tracemalloc

import gps_files as files
import numpy as np
import pytest
from gps_files import NOON_S, track

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.sources.gps import is_gps_log, read_embedded, read_gps
from roadcap.pipelines.sources.gps.writing import write_csv
from roadcap.pipelines.sources.times import parse_zone
from roadcap.pipelines.sources.video.facts import describe

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]

ROUNDS, TRACK = int(os.environ.get("ROADCAP_FUZZ_ROUNDS", "60")), track()
BUILT = {
    "GPX": files.gpx(TRACK, "%Y-%m-%dT%H:%M:%S"),
    "NMEA": files.nmea(TRACK),
    "NMEA with no checksums": files.nmea(TRACK).replace("*", ","),
    "CSV": files.csv(TRACK),
    "CSV with month names": files.csv(TRACK, "%d %b %Y %I:%M:%S %p"),
    "BlackVue": files.blackvue(TRACK),
    "70mai": files.seventy_mai(TRACK),
    "GPS5": files.gopro(track(step_s=0.5)),
    "GPS9": files.gopro(track(step_s=0.5), files.gps9),
    "CAMM": files.camm(TRACK, created_s=NOON_S),
    "Novatek": files.novatek(TRACK, unlocked=2, zone_s=3600),
    "BlackVue video": files.blackvue_video(TRACK),
}
REAL = (
    "nmea/rgm3800.log",
    "dashcam/blackvue.gps",
    "dashcam/70mai-a810.txt",
    "dashcam/blackvue-synthetic.mp4",
    "dashcam/novatek-viofo-a119-coldstart.mp4",
    "gopro/hero5-trimmed.mp4",
)
EXTREMES = (
    b"\xff" * 4,
    b"\0" * 4,
    b"\x7f\xff\xff\xff",
    b"\x7f\xf0\0\0",
    b"9e999",
    b"nan",
    b'"',
    b",",
)


def damaged(whole, chance):
    content, reach = bytearray(whole), min(len(whole), 4096)  # a video's index is at its start
    if chance.random() < 0.2:
        return content[: chance.randrange(len(content))]
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(reach)
        noise = chance.choice([chance.randbytes(1), b"%d" % chance.randrange(10), *EXTREMES])
        content[at : at + chance.choice([len(noise)] * 4 + [0, 9])] = noise
    return content


def survives(whole, path):
    chance, zones = random.Random(len(whole)), (None, parse_zone("Europe/Berlin"))
    tracemalloc.start()
    try:
        for _ in range(ROUNDS):
            for old in path.parent.iterdir():  # some file systems flush a file that is rewritten
                old.unlink()
            path.write_bytes(damaged(whole, chance))
            is_gps_log(path), describe(path)
            with contextlib.suppress(InputError):
                found = read_embedded(path, zone := chance.choice(zones))
                assert not found or np.isfinite([found.start_s, found.rate]).all()
                log = found.log if found else read_gps(path, zone)
                assert np.isfinite(log.columns[:3]).all() and (np.diff(log.columns[0]) > 0).all()
                assert np.isfinite(list(log.clip_starts.values())).all()
                write_csv(log, path.with_suffix(".csv"))
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", BUILT)
def test_built_files(tmp_path, name):
    whole = BUILT[name]
    survives(whole if isinstance(whole, bytes) else whole.encode(), tmp_path / "damaged")


@pytest.mark.parametrize("name", REAL)
def test_real_files(tmp_path, data, name):
    survives((data / "formats" / name).read_bytes(), tmp_path / "damaged")
