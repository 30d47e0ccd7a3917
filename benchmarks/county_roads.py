"""Ties elements to a made-up county of 50,000 roads, and sums them along it.

It takes the numbers of elements to try: by default 100,000 and 1,000,000.
"""

import csv
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import timed

from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.geometry.vectors import lon_lat_of
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Array, Element, Shape

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from streets import DAY_S, LABELS, ORIGIN, START_S, add_pass

BLOCKS = 158  # to a side, which gives 50,244 roads
BLOCK_M = 200.0
PIECE_M = 400.0
SIGNS_A_PIECE = 12
SUMMED = 10_000  # elements, on 284 km
SPEED_MPS = 12.0
PLANE = Plane(np.array(ORIGIN))


def on_street(street: int, along_m: Array, left_m: float = 0.0) -> Array:
    """Even streets run east and odd ones north. Each bends between its junctions."""
    aside_m = 6 * np.sin(np.pi * along_m / BLOCK_M) ** 2 + left_m
    turn = 1j ** (street % 2)
    return np.asarray((along_m + 1j * aside_m) * turn + street // 2 * BLOCK_M * 1j / turn)


def write_roads(path: Path) -> int:
    features = [
        {
            "type": "Feature",
            "id": f"{street}-{block}",
            "properties": {
                "name": f"Street {street}",
                "beg_mp": block / 8,
                "end_mp": (block + 1) / 8,
            },
            "geometry": {
                "type": "LineString",
                "coordinates": lon_lat_of(
                    PLANE, on_street(street, BLOCK_M * np.linspace(block, block + 1, 11))
                )
                .round(7)
                .tolist(),
            },
        }
        for street in range(2 * (BLOCKS + 1))
        for block in range(BLOCKS)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return len(features)


def elements(street: int, seed: int) -> Iterator[Element]:
    """Its receiver drifts by 5 m. A sign's text is its street's name."""
    seconds = np.arange(int(BLOCKS * BLOCK_M / SPEED_MPS) + 2)
    drift = Receiver(5, 0, 0).errors(np.random.default_rng(seed), len(seconds)) @ (1, 1j)

    def seen(along_m: Array, left_m: float) -> Array:
        error = np.interp(along_m / SPEED_MPS, seconds, drift)
        return lon_lat_of(PLANE, on_street(street, along_m, left_m) + error)

    for from_m in np.arange(0, BLOCKS * BLOCK_M, PIECE_M).tolist():
        along_m = np.linspace(from_m, from_m + PIECE_M, 41)
        own = {"first_s": along_m[0] / SPEED_MPS, "last_s": along_m[-1] / SPEED_MPS}
        own |= {"length_m": PIECE_M, "sigma_gps_m": 5.0}
        yield Element("track", Shape.LINE, seen(along_m, -1.75), **own)
        for left_m in (-3.5, 0.0, 3.5):
            style = "solid" if left_m else "dashed"
            yield Element("lane_line", Shape.LINE, seen(along_m, left_m), style=style, **own)
        along_m = from_m + (np.arange(SIGNS_A_PIECE) + 0.9) * PIECE_M / SIGNS_A_PIECE
        for number, (at_m, place) in enumerate(zip(along_m, seen(along_m, -6), strict=True)):
            yield Element(
                "sign",
                Shape.POINT,
                place,
                label=LABELS[number % len(LABELS)],
                text=f"Street {street}",
                facing_deg=(270.0, 180.0)[street % 2],
                first_s=at_m / SPEED_MPS - 3,
                last_s=at_m / SPEED_MPS,
                sigma_gps_m=5.0,
            )


def write_survey(path: Path, count: int) -> None:
    a_street = (SIGNS_A_PIECE + 3) * BLOCKS * BLOCK_M / PIECE_M
    with Survey.write(path) as survey, survey.transaction():
        for day in range(int(np.ceil(count / a_street))):
            street = 7 * day % (2 * (BLOCKS + 1))
            add_pass(survey, f"{day:032x}", START_S + day * DAY_S, 9999, elements(street, day))


def measured(*words: object) -> str:
    return timed([str(Path(sys.executable).with_name("roadcap")), *map(str, words)])


def main(folder: Path, counts: list[int]) -> None:
    roads, out = folder / "roads.geojson", folder / "out.csv"
    print(f"{write_roads(roads):,} roads")
    for count in counts:
        write_survey(survey := folder / f"{count}.gpkg", count)
        print(f"{count:,} elements, with no roads:", measured("export", survey, out), flush=True)
        print("  tied:", measured("export", survey, out, "--roads", roads), flush=True)
        with out.open(encoding="utf-8-sig", newline="") as file:
            signs = (row for row in csv.DictReader(file) if row["kind"] == "sign")
            right = Counter(row["text"] == row["road_name"] for row in signs)
        print(f"  {right[False]} of {right.total():,} signs are on another street, or on none")
    write_survey(survey := folder / "summed.gpkg", SUMMED)
    print(f"{SUMMED:,} elements, roads:", measured("roads", survey, "--roads", roads, "-o", out))
    print("  lanes:", measured("lanes", survey, "--roads", roads, "-o", folder / "lanes.osm"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), list(map(int, sys.argv[1:])) or [100_000, 1_000_000])
