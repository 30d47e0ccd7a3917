"""Where the error of a position comes from, and what is left of it, on simulated drives.

Perception is replaced by the simulator's own boxes, paint and flow, with flaws added. Name the
parts to run: sources, calibration, receivers.
"""

import math
import sys
from dataclasses import replace

import numpy as np

from roadcap.app.config import load_settings
from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.geometry.bending import lens_across, zoomed
from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.geometry.camera import Camera, Mount
from roadcap.pipelines.perception.markings import open_markings
from roadcap.pipelines.simulator.flaws import NO_FLAWS, Flaws
from roadcap.pipelines.simulator.receiver import RECEIVERS, Receiver
from roadcap.pipelines.simulator.trial import Trial, observed, trial
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import Array

SIZE, DRIVES = (1280, 720), 10
UNKNOWN = CameraFile.read(None).camera(*SIZE)
# The field of view, the lens's straightness, the stabiliser's lag and the shutter's readout.
CAMERAS = {
    "phone": (70, 1.0, 0.3, 0.02),
    "action camera": (120, 0.2, 0.0, 0.015),
    "RTK": (90, 0.7, 0.0, 0.0),
}


def sign_errors(world: World, done: Trial) -> Array:
    """Rows of error and `sigma_m`. A name recurs too seldom to be confused."""
    rows = []
    for sign in done.of("sign"):
        named = [world.place(s.along_m, s.left_m) for s in world.signs if s.label == sign.label]
        apart_m = np.linalg.norm(named - world.plane.metres(np.asarray(sign.lon_lat)), axis=1)
        rows.append((apart_m.min(), sign.sigma_m))
    return np.array(rows)


def town(seed: int, camera: Camera, mount_deg: float) -> World:
    """A kilometre with four corners, hills and a swaying car, and a mount that is off at random."""
    rng = np.random.default_rng(seed)
    turns_deg = rng.uniform(50, 90, 4) * rng.permutation([1, 1, -1, -1])
    mounted = replace(
        camera,
        mount=Mount(*np.radians(rng.uniform(-mount_deg, mount_deg, 3))),
        above_road_m=rng.uniform(1.2, 1.7),
        antenna_m=(0, 0, 0),
    )
    return World(
        seed=seed,
        length_m=1000,
        corners=tuple(zip((140, 390, 620, 860), turns_deg.tolist(), strict=True)),
        steepest=0.03,
        camera=mounted,
        driving=Driving(bumps_deg=0.2, sway_deg=0.3),
    )


def sources() -> None:
    exact = Receiver(0, 0, 0, 0.1)
    plain = World(length_m=330, corners=((170, 80),), receiver=exact, driving=Driving(bumps_deg=0))
    worlds = {
        "none": plain,
        "one fix a second": replace(plain, receiver=replace(exact, every_s=1)),
        "and 0.5 m of jitter": replace(plain, receiver=Receiver(0, 0, 0.5)),
        "8 s without fixes": replace(plain, receiver=replace(exact, gaps_s=((12, 20),))),
        "bumps and sway": replace(plain, driving=Driving(bumps_deg=0.3, sway_deg=0.4)),
        "hills of 8%": replace(plain, steepest=0.08),
        "camber of 2.5%": replace(plain, crossfall=0.025),
        "a stabiliser": replace(plain, driving=Driving(bumps_deg=0, stabilised_s=0.5)),
        "a rolling shutter of 30 ms": replace(plain, readout_s=0.03),
    }
    short = replace(CAMERA, lens=zoomed(CAMERA.lens, 0.85), assumed=("focal length", "height"))
    level = replace(CAMERA, mount=Mount(), assumed=("pitch", "yaw", "roll"))
    aside = replace(CAMERA, antenna_m=(0.6, 0.0, 0.0), assumed=("antenna",))

    markings = open_markings(settings := load_settings())

    def report(
        name: str,
        world: World = plain,
        flaws: Flaws = NO_FLAWS,
        camera: Camera = CAMERA,
        error_s: float | None = None,
    ) -> None:
        done = trial(world, observed(world, flaws), camera, settings, error_s, markings)
        signs_m, lines = sign_errors(world, done)[:, 0].mean(), done.scores["lane_line"]
        print(f"{name}: signs {signs_m:.2f} m; lines {lines['median_error_m']:.2f} m", flush=True)

    for name, world in worlds.items():
        report(name, world)
    report("flawed boxes, paint and flow", flaws=Flaws())
    report("an unknown mount", camera=level)
    report("a focal length 15% short", camera=short)
    report("a clock 3.4 s out", error_s=3.4)
    report("an antenna 1 m from where it is said to be", camera=aside)


def calibration_errors(found: Calibration, world: World, error_s: float) -> tuple[Array, Array]:
    """And their deviations, in the units that `calibration` prints."""
    true = replace(found, camera=world.camera, clock_offset_s=-error_s).values
    names = ("pitch", "yaw", "roll", "focal length", "height", "clock")
    units = np.array([*[math.degrees(1)] * 3, 100, 100, 1000])
    errors = [found.values[name] - true[name] for name in names]
    return units * errors, units * [found.sigmas[name] for name in names]


def calibration() -> None:
    print("Errors of pitch, yaw and roll (deg), focal length and height (%), and clock (ms):")
    errors, sigmas = [], []
    for seed in range(DRIVES):
        rng = np.random.default_rng([1, seed])
        lens = lens_across(*SIZE, math.radians(rng.uniform(100, 140)), rng.uniform(0, 0.5))
        world, error_s = town(seed, replace(CAMERA, lens=lens), 10), rng.uniform(-10, 10)
        world = replace(world, receiver=replace(RECEIVERS["action camera"], every_s=1.0))
        found = trial(world, observed(world, Flaws()), UNKNOWN, load_settings(), error_s)
        own, spreads = calibration_errors(found.calibration, world, error_s)
        errors.append(own)
        sigmas.append(spreads)
        print(f"  {own.round(2)} +- {spreads.round(2)}", flush=True)
    print(f"  RMS {np.sqrt(np.mean(np.square(errors), axis=0)).round(2)}")
    print(f"  worst {np.abs(errors).max(axis=0).round(2)}")
    print(f"  within two deviations: {np.mean(np.abs(errors) < 2 * np.array(sigmas)):.0%}")


def receivers() -> None:
    for name, (across_deg, straightness, lag_s, readout_s) in CAMERAS.items():
        lens, receiver = lens_across(*SIZE, math.radians(across_deg), straightness), RECEIVERS[name]
        settings = load_settings(None, [f"gps.sigma_m={receiver.sigma_m}"])
        rows: dict[str, list[Array]] = {"with a camera file": [], "without": []}
        for seed in range(DRIVES // 2):
            world = town(seed, replace(CAMERA, lens=lens), 5)
            driving = replace(world.driving, stabilised_s=lag_s)
            world = replace(world, receiver=receiver, readout_s=readout_s, driving=driving)
            filed = replace(world.camera, mount=Mount(), assumed=("pitch", "yaw", "roll"))
            seen = observed(world, Flaws())
            for own, camera in zip(rows.values(), (filed, UNKNOWN), strict=True):
                own.append(sign_errors(world, trial(world, seen, camera, settings, 2.0)))
        for how, own in rows.items():
            errors_m, sigmas_m = np.vstack(own).T
            print(
                f"{name}, {how}: {len(errors_m)} signs, mean {errors_m.mean():.2f} m, 95% within"
                f" {np.percentile(errors_m, 95):.2f} m, sigma_m {np.median(sigmas_m):.2f},"
                f" within two of it {np.mean(errors_m < 2 * sigmas_m):.0%}",
                flush=True,
            )


if __name__ == "__main__":
    np.set_printoptions(suppress=True)
    PARTS = {"sources": sources, "calibration": calibration, "receivers": receivers}
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
