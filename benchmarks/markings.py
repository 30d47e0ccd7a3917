"""Lines and markings on every real drive that has their truth, and what they cost.

python benchmarks/markings.py [PEER], where PEER is another release's roadcap command to time too.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from accuracy import STARTS
from data import DATA

from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.store.survey import Survey

OWN = str(Path(sys.executable).with_name("roadcap"))
OBJECTS = ("crosswalk", "stop_line", "give_way_line", "arrow", "hatching")
# Mapping includes the trajectory and the signs, so these are also timed with the road left out.
STAGES = ("markings", "mapping", "picture", "survey")
NO_ROAD = ("--set", "models.roadnet.branches.segment.enabled=false")
ROUNDS = 3


def roadcap(command: str, verb: str, drive: Path, *more: object) -> Any:
    files = (drive / "drive.mp4", "--gps", drive / "drive.gpx", "--camera", drive / "camera.yaml")
    start = ("--start", STARTS[drive.name]) if drive.name in STARTS else ()
    words = (command, verb, *files, *start, *more, "--json")
    return json.loads(subprocess.check_output(list(map(str, words))))


def score(folder: Path) -> None:
    with Survey.write(empty := folder / "empty.gpkg"):
        totals = Counter[str]()
    for truth in sorted(DATA.glob("drives/*/markings.geojson")):
        survey = folder / f"{truth.parent.name}.gpkg"
        driven_m = roadcap(OWN, "run", truth.parent, "-o", survey)["distance_m"]
        scores: Any = evaluate_survey(survey, truth, ("lane_line", *OBJECTS))
        counts = {n: sum(scores[kind][n] for kind in OBJECTS) for n in ("true", "matched", "extra")}
        lines, added = scores["lane_line"], survey.stat().st_size - empty.stat().st_size
        found_m = lines["true_m"] * (lines["covered"] or 0)
        mapped_m = found_m / lines["precision"] if lines["precision"] else lines["extra_m"]
        styled_m = found_m * (lines["styled_right"] or 0)
        print(f"{truth.parent.name}: {driven_m:.0f} m, {added / driven_m / 1e3:.2f} MB a km")
        print(f"  lane lines {lines}\n  objects {counts}")
        totals.update(counts, true_m=lines["true_m"], found_m=found_m, mapped_m=mapped_m)
        totals.update(styled_m=styled_m)
    print(f"In all, of {totals['true_m']} m: recall {totals['found_m'] / totals['true_m']:.3f},")
    print(f"  precision {totals['found_m'] / totals['mapped_m']:.3f},")
    print(f"  right style {totals['styled_m'] / totals['found_m']:.3f};")
    print(f"  {totals['matched']} of {totals['true']} objects, and {totals['extra']} false.")
    print(f"An empty survey takes {empty.stat().st_size / 1e6:.2f} MB.")


def timed(command: str) -> tuple[float, ...]:
    """Returns the seconds of the stages with the road and without, the job's, and its memory."""
    runs = [roadcap(command, "bench", DATA / "drives/kitti-0009", *more) for more in ((), NO_ROAD)]
    stages_s = (sum(r["stages"][n]["seconds"] for n in STAGES if n in r["stages"]) for r in runs)
    return (*stages_s, runs[0]["job_s"], runs[0]["peak_memory_mb"])


def time(commands: list[str]) -> None:
    rounds = [list(map(timed, commands)) for _ in range(ROUNDS)]
    for command, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        all_s, other_s, job_s, peak_mb = map(statistics.median, zip(*runs, strict=True))
        print(f"{command}: the road takes {all_s - other_s:.2f} s of the stages' {all_s:.2f} s,")
        print(f"  in a job of {job_s:.1f} s and {peak_mb:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        score(Path(scratch))
    time([OWN, *sys.argv[1:]])
