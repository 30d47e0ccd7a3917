"""Scores the shipped models on held-out pictures, and the whole job on real drives."""

import csv
import tempfile
from collections import defaultdict
from fnmatch import fnmatch
from importlib.resources import files
from pathlib import Path

from data import DATA

from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.monitor import Monitor, Stopwatch
from roadcap.pipelines.perception.metrics import average_precision, mask_iou
from roadcap.pipelines.perception.naming import SignNamer
from roadcap.pipelines.perception.perceiver import Perceiver
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.sources.discovery.clock import Corrections
from roadcap.pipelines.sources.photos.pictures import read_picture
from roadcap.pipelines.sources.times import parse_time, seconds
from roadcap.pipelines.types import UNKNOWN, Array, Box, Corners

STARTS = {"kitti-0001": "2011-09-26T13:02:25.961Z"}  # its own time is cut to the second
NAMED = ("gtsrb", "belgium", "brazil", "us-limits")
EXAMPLES = {
    "lights": ("kitti-0009", "yolox", "yolox_nano.onnx"),
    "lanes": ("kitti-0001", "adas", "road-segmentation-adas-0001.xml"),
}


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def judged(namer: SignNamer, path: Path) -> Box:
    crop = read_picture(path)
    return namer.of_picture(crop, Box((0, 0, crop.shape[1], crop.shape[0]), "sign", 1))


def score_names(namer: SignNamer, folder: Path) -> None:
    """A true label may give alternatives with |, and end in *."""
    truth, right, unknown = rows(folder / "labels.csv"), 0, 0
    for row in truth:
        label = judged(namer, folder / row["image"]).label
        right += any(fnmatch(label, true) for true in row["label"].split("|"))
        unknown += label == UNKNOWN
    misnamed = 1 - (right + unknown) / len(truth)
    print(f"{folder.name}: {right / len(truth):.3f} named right, {misnamed:.3f} misnamed")


def score_reading(namer: SignNamer, folder: Path) -> None:
    truth, right = rows(folder / "labels.csv"), 0
    for row in truth:
        verdict = judged(namer, folder / row["image"]).verdict
        letters = "".join(((verdict and verdict.text) or "").lower().split())
        right += all(word in letters for word in row["words"].lower().split())
    print(f"{folder.name}: {right / len(truth):.2f} read right")


def score_pictures(folder: Path) -> None:
    perceiver, labels = Perceiver(load_settings(), stills=True), rows(folder / "gtsrb/labels.csv")
    true: dict[str, list[Corners]] = defaultdict(list)
    for row in rows(folder / "gtsdb/boxes.csv"):
        x1, y1, x2, y2 = (float(row[key]) for key in ("x1", "y1", "x2", "y2"))
        true[row["image"]].append((x1, y1, x2, y2))
    boxed = {UNKNOWN, *(row["label"] for row in labels)}
    namer = perceiver.namer()
    assert namer

    def signs(path: Path) -> list[Box]:
        picture = read_picture(path)
        boxes = namer.of_frame(
            picture, perceiver.look(picture, perceiver.branches, Stopwatch()).boxes
        )
        return [box for box in boxes if box.kind == "sign" and box.label in boxed]

    def masks(path: Path) -> tuple[Array, Array]:
        signs(path)
        return perceiver.mask(), read_picture(path.parent / f"masks/{path.stem}.png")[..., 0]

    frames = ((signs(path), true[path.name]) for path in sorted(folder.glob("gtsdb/*.jpg")))
    print(f"GTSDB AP50: {average_precision(frames):.3f}")
    for name in NAMED:
        score_names(namer, folder / name)
    score_reading(namer, folder / "legends")
    pairs = [masks(path) for path in sorted(folder.glob("camvid/*.jpg"))]
    print(f"CamVid IoU: road {mask_iou(pairs, [1, 3]):.3f}, paint {mask_iou(pairs, [3]):.3f}")


def score_drive(drive: Path, survey: Path, config: Path | None = None, *sets: str) -> None:
    video = drive / "drive.mp4"
    job = Job(
        survey,
        footage=(video,) if video.exists() else (),
        boxes=None if video.exists() else drive / "boxes.csv",
        gps=(drive / "drive.gpx",),
        camera=drive / "camera.yaml",
        corrections=Corrections(
            seconds(parse_time(STARTS[drive.name])) if drive.name in STARTS else None
        ),
    )
    summary = run_job(job, load_settings(config, ["gps.sigma_m=0.1", *sets]), Monitor())
    size_mb = survey.stat().st_size / 1e6
    print(f"{drive.name}: {summary.distance_m:.0f} m in {size_mb:.2f} MB")
    print(f"  mapped: {summary.elements}, of lengths {summary.length_m}")
    for kind, scores in evaluate_survey(survey, drive / "truth.geojson").items():
        print(f"  {kind}: {scores}")


if __name__ == "__main__":
    set_up_logs(verbose=False)
    score_pictures(DATA / "pictures")
    with tempfile.TemporaryDirectory() as scratch:
        for truth in sorted(DATA.glob("drives/*/truth.geojson")):
            score_drive(truth.parent, Path(scratch) / f"{truth.parent.name}.gpkg")
        for name, (drive, model, file) in EXAMPLES.items():
            print(f"With the example {name}:")
            config = Path(str(files("roadcap.configs") / "examples" / f"{name}.yaml"))
            place = f"models.{model}.file={DATA / 'models' / file}"
            score_drive(DATA / "drives" / drive, Path(scratch) / f"{name}.gpkg", config, place)
