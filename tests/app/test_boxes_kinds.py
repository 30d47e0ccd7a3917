"""What a boxes file looked for decides what `diff` can list as removed."""

from dataclasses import replace

import pytest

from roadcap.pipelines.simulator.ideal import observations
from roadcap.pipelines.sources.times import iso

DAY_S = 86_400


@pytest.fixture
def mapped(roadcap, drive, short_world, tmp_path):
    """Maps the drive on a day, with some of its signs boxed as cameras."""

    def on_day(day, kinds, *more_rows):
        world, rows = short_world, ["time,x1,y1,x2,y2,kind,label", *more_rows]
        for seen in observations(world):
            for box in seen.boxes:
                if box.label == world.signs[0].label:
                    box = replace(box, kind="camera")  # noqa: PLW2901
                time = iso(world.start_s + day * DAY_S + seen.time_s)
                rows += [",".join(map(str, (time, *box.corners, box.kind)))] * (box.kind in kinds)
        (boxes := tmp_path / f"{day}.csv").write_text("\n".join(rows))
        fixes = (f"{iso(f.time_s + day * DAY_S)},{f.lat},{f.lon}" for f in world.fixes())
        (gps := tmp_path / f"gps-{day}.csv").write_text("\n".join(["time,lat,lon", *fixes]))
        out = tmp_path / f"{day}.gpkg"
        roadcap("run", "--boxes", boxes, "--gps", gps, "--camera", drive.camera, "-o", out)
        return out

    return on_day


@pytest.mark.slow
def test_a_kind_is_removed_only_by_a_file_that_looked_for_it(roadcap, mapped, tmp_path):
    def changes(new):
        said = roadcap("diff", old, new, "-o", new.with_suffix(".geojson"))
        return said["changes"], [text for text in said["warnings"] if "look for camera" in text]

    old = mapped(0, ("sign", "camera"))
    assert changes(mapped(1, ("sign",), ",,,,,Camera")) == ({"removed": 1}, [])
    found, warnings = changes(mapped(2, ("sign",)))
    assert (found, len(warnings)) == ({}, 1)
    assert changes(mapped(3, ("camera",))) == ({"removed": 2}, [])
