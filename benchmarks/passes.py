"""How a merged map's error falls with the number of passes, on simulated drives.

Each pass is mapped by the real mapper from the simulator's flawed boxes and paint, with its own GPS
error. A plain mean of the passes' errors, which knows the truth, is the peer.

OPENBLAS_NUM_THREADS=1 python benchmarks/passes.py [RECEIVER]
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from roadcap.app import api
from roadcap.app.config import load_settings
from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.perception.markings import open_markings
from roadcap.pipelines.simulator import ideal, trial
from roadcap.pipelines.simulator.flaws import Flaws, flawed
from roadcap.pipelines.simulator.receiver import RECEIVERS
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Array

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from streets import DAY_S, add_pass

ROADS = 6
COUNTS = (1, 2, 4, 9, 16, 25)
RECEIVER = RECEIVERS[sys.argv[1] if sys.argv[1:] else "action camera"]


@dataclass(frozen=True)
class Day(World):
    """The same road, with other errors."""

    day: int = 0

    def random(self, name: str) -> np.random.Generator:
        return super().random(f"{name} {self.day}" if name in ("gps", "flaws") else name)


def surveys_of(seed: int, folder: Path) -> tuple[World, list[Path]]:
    corners = ((220.0, 70.0), (480.0, -80.0))
    days = [
        Day(seed=seed, length_m=700, corners=corners, receiver=RECEIVER, day=day)
        for day in range(max(COUNTS))
    ]
    settings = load_settings(None, [f"gps.sigma_m={RECEIVER.sigma_m}"])
    exact, paths = list(ideal.observations(days[0], 0.2)), []
    for world in days:
        seen = flawed(exact, world.camera.lens, Flaws(), world.random("flaws"))
        records = trial.in_order(world.fixes(), seen, world.start_s)
        made = trial.mapped(
            records,
            Calibration.given(world.camera, True),
            settings,
            world.start_s,
            open_markings(settings),
        )
        paths.append(folder / f"{world.day}.gpkg")
        with Survey.write(paths[-1]) as db, db.transaction():
            start_s = world.start_s + DAY_S * world.day
            add_pass(db, paths[-1].name, start_s, world.duration_s, made)
    return days[0], paths


def sign_errors(world: World, path: Path) -> tuple[Array, int]:
    """East + 1j * north for each true sign, NaN where it wasn't found; and how many are mapped."""
    found, errors = list(api.read(path, kind="sign")), []
    for sign in world.signs:
        named = [
            s.geometry["coordinates"]
            for s in found
            if s.geometry and s.properties["label"] == sign.label
        ]
        apart = world.plane.metres(np.reshape(named, (-1, 2))) - world.place(
            sign.along_m, sign.left_m
        )
        errors.append(
            min((own for own in apart @ (1, 1j) if abs(own) < 20), key=abs, default=np.nan)
        )
    return np.array(errors), len(found)


def line_errors_m(world: World, path: Path) -> Array:
    """Every 2 m of the dashed line, of which a road has one, so that no other can stand in."""
    true = (one for one in ideal.truth(world) if one.style == "dashed")
    truth = shapely.MultiLineString([world.plane.metres(np.asarray(one.lon_lat)) for one in true])
    points = [np.empty(0, object)]
    for one in api.read(path, kind="lane_line"):
        if one.geometry and one.properties["style"] == "dashed":
            line = shapely.linestrings(world.plane.metres(np.array(one.geometry["coordinates"])))
            points.append(shapely.line_interpolate_point(line, np.arange(0, line.length, 2)))
    own = np.concatenate(points)
    return np.asarray(shapely.distance(own[shapely.distance(own, truth.boundary) > 15], truth))


def road(seed: int) -> Array:
    """For each count: mean squares of signs, their peer and lines, and signs and metres mapped."""
    with tempfile.TemporaryDirectory() as folder:
        world, paths = surveys_of(seed, Path(folder))
        alone, rows = np.array([sign_errors(world, path)[0] for path in paths]), []
        for count in COUNTS:
            own = []
            for first in range(0, len(paths) - count + 1, count):
                group, out = slice(first, first + count), Path(folder, f"map-{count}-{first}.gpkg")
                api.merge(paths[group], out)
                (signs, mapped), lines_m = sign_errors(world, out), line_errors_m(world, out)
                peer = np.ma.masked_invalid(alone[group]).mean(axis=0).compressed()
                squares = (np.nanmean(np.abs(errors) ** 2) for errors in (signs, peer, lines_m))
                own.append([*squares, mapped / len(world.signs), len(lines_m)])
            rows.append(np.mean(own, axis=0))
    return np.array(rows)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        means = np.mean(list(pool.map(road, range(ROADS))), axis=0)
    print(
        "passes | signs | a plain mean | 1 / sqrt(N) | lines | 1 / sqrt(N) | signs, length mapped"
    )
    for count, (signs_m, peer_m, lines_m), row in zip(
        COUNTS, means[:, :3] ** 0.5, means, strict=True
    ):
        first_m = (means[0, :3] / count) ** 0.5
        print(
            f"{count} | {signs_m:.2f} | {peer_m:.2f} | {first_m[0]:.2f} | {lines_m:.2f} |"
            f" {first_m[2]:.2f} | {row[3]:.2f}, {row[4] / means[0, 4]:.2f}"
        )
