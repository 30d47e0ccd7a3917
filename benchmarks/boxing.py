"""Follows a box from one frame of each real sign and light, as if a reviewer had drawn it there.

The box is the detector's own, and the result is held against the rest of its track and its place.
"""

import tempfile
from pathlib import Path

import numpy as np
from data import DATA

from roadcap.app import api
from roadcap.pipelines.evidence.films import Films
from roadcap.pipelines.evidence.following import follow
from roadcap.pipelines.evidence.footage import Footage
from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.perception.metrics import overlap
from roadcap.pipelines.store.selection import Selection
from roadcap.pipelines.store.survey import Survey

DRIVES = ("kitti-0009", "kitti-0001", "kitti-back-street", "malaga")
LEAST_OVERLAP = 0.4


def measure(path: Path) -> str:
    apart_m, overlaps = [], list[float]()
    with Survey.read(path) as survey, Films(survey, Footage(path)) as films:
        for sign in survey.layers.select(Selection(), ["signs"]):
            film = films.of_pass(sign.pass_fid)
            assert film and sign.lon_lat is not None
            boxes = survey.derived.boxes(film.mapped.fid, sign.id, (sign.first_s, sign.last_s))
            for time_s in np.quantile(list(boxes), (0.5, 0.9), method="nearest").tolist():
                found = follow(film, time_s, boxes[time_s], sign.kind, sign.label)
                shared = found.boxes.keys() & boxes.keys() - {time_s}
                overlaps += [overlap(found.boxes[own_s], boxes[own_s]) for own_s in shared]
                offsets_m = Plane(sign.lon_lat).metres(found.element.points)
                apart_m.append(float(np.linalg.norm(offsets_m)) if len(offsets_m) else np.nan)
    placed_m = [own for own in apart_m if np.isfinite(own)] or [np.nan]
    strays = sum(own < LEAST_OVERLAP for own in overlaps)
    return (
        f"{np.isfinite(apart_m).sum()} of {len(apart_m)} placed, a median"
        f" {np.median(placed_m):.2f} m and at most {max(placed_m):.2f} m from the track's;"
        f" {strays} of {len(overlaps)} boxes stray"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in DRIVES:
            drive, out = DATA / "drives" / name, Path(folder, f"{name}.gpkg")
            api.run(drive / "drive.mp4", out, gps=drive / "drive.gpx", camera=drive / "camera.yaml")
            print(name, measure(out), flush=True)
