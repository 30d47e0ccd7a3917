"""Time and memory of merging 100,000 observed elements, and ten times as many. Linux only.

The town grows by copies of one street, which has 20 passes, half in each direction. As on
kitti-0009, a pass has some 140 elements a kilometre, most of them short pieces of line.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from roadcap.pipelines.store import geometry
from roadcap.pipelines.types import LAYERS, Array

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from streets import LABELS, Line, Pass, Sign, Street, write

ROADCAP, PASSES = Path(sys.executable).with_name("roadcap"), 20
APART_DEG = np.array([0.0275, 0.00225])  # 2,050 m by 250 m
SIGNS = [Sign(20 + 12 * n, LABELS[n % 5], (-1) ** n * -6.0, 2.2, bool(n % 2)) for n in range(160)]
STREET = Street(tuple(SIGNS), (Line(-4.3), Line(0, "dashed"), Line(4.3)), 2000.0, piece_m=30.0)
A_PASS = sum(element.layer != "tracks" for element in Pass(STREET, 0).elements())


def copy(street: Path, folder: Path, number: int, shift_deg: Array) -> None:
    """The same survey, as other drives, somewhere else. Merging reads no spatial index."""

    def moved(blob: bytes) -> bytes | None:
        return geometry.encode(np.asarray(geometry.decode(blob)) + shift_deg)

    with closing(sqlite3.connect(shutil.copy(street, folder / f"{number}.gpkg"))) as db, db:
        db.create_function("moved", 1, moved)
        triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        for (name,) in db.execute(triggers).fetchall():
            db.execute(f"DROP TRIGGER {name}")
        for layer in LAYERS:
            db.execute(f"UPDATE {layer} SET geom = moved(geom), id = ? || id", (number,))
        db.execute("UPDATE passes SET fingerprint = ? || '-' || fingerprint", (number,))


def town(street: Path, folder: Path, elements: int) -> float:
    """Returns the kilometres that were driven."""
    count = -(-elements // (A_PASS * PASSES))
    rows = round((8 * count) ** 0.5)
    for number in range(count):
        copy(street, folder, number, APART_DEG * divmod(number, rows))
    return float(count * PASSES * STREET.length_m / 1000)


def merged(name: str, words: Sequence[object]) -> float:
    """The memory is the peak of all its processes together."""
    began, peak, cpu_s = time.perf_counter(), 0, dict[int, float]()
    command = list(map(str, [ROADCAP, "merge", *words, "--json"]))
    with psutil.Popen(command, stdout=subprocess.PIPE) as running:
        while running.poll() is None:
            with suppress(psutil.Error):
                family = [running, *running.children()]
                peak = max(peak, sum(one.memory_info().rss for one in family))
                cpu_s |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
            time.sleep(0.1)
        said, elapsed_s = json.loads(running.stdout.read()), time.perf_counter() - began
    print(
        f"{name}: {elapsed_s:.1f} s, {sum(cpu_s.values()):.0f} s of CPU of which"
        f" {cpu_s[running.pid]:.0f} s in the first process, {peak / 1e6:.0f} MB,"
        f" {said['tiles']} tiles, {Path(said['map']).stat().st_size / 1e6:.0f} MB on disk,"
        f" {said['elements']}, {said['doubted']} doubted",
        flush=True,
    )
    return elapsed_s


def main(scratch: Path) -> None:
    days = [Pass(STREET, day, back=bool(day % 2)) for day in range(PASSES + 1)]
    street, more = (
        write(scratch / "street.gpkg", days[:-1]),
        write(scratch / "more.gpkg", days[-1:]),
    )
    times_s = []
    for elements in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            km, out = town(street, Path(folder), elements), Path(folder, "map.gpkg")
            times_s.append(merged(f"{elements:,} elements, {km:,.0f} km", [folder, "-o", out]))
            merged("and one more pass", [more, "-o", out])
    print(f"ten times the elements take {times_s[1] / times_s[0]:.1f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as own:
        main(Path(own))
