"""Writes a simulated drive as the files that a user would bring, and its truth."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from ..errors import writing
from ..export import geojson
from ..sources.times import iso
from ..sources.video.mp4 import set_creation_time
from ..sources.video.writing import video_writer
from ..types import Fix
from .ideal import truth
from .render import Renderer
from .world import World

FPS = 10


@dataclass(frozen=True)
class Drive:
    video: Path
    gps: Path
    camera: Path
    truth: Path

    @classmethod
    def at(cls, folder: Path) -> "Drive":
        names = (
            "simulated.mp4",
            "simulated.gpx",
            "simulated-camera.yaml",
            "simulated-truth.geojson",
        )
        return cls(*(folder / name for name in names))


def write_drive(
    world: World, folder: Path, on_progress: Callable[[str, float, float], None] = lambda *_: None
) -> Drive:
    drive = Drive.at(folder)
    with writing(drive.video):
        write_gpx(world.fixes(), drive.gps)
        write_camera(world, drive.camera)
        numbered = (replace(one, id=str(number)) for number, one in enumerate(truth(world)))
        geojson.write_features(((one, one.properties("mapping")) for one in numbered), drive.truth)
        renderer, lens = Renderer(world), world.camera.lens
        with video_writer(drive.video, FPS, (lens.width, lens.height)) as write:
            for number in range(int(world.duration_s * FPS)):
                write(renderer.frame(number / FPS))
                on_progress("rendering", number / FPS, world.duration_s)
        set_creation_time(drive.video, world.start_s)
    return drive


def write_gpx(fixes: Iterable[Fix], path: Path) -> None:
    points = (
        f'<trkpt lat="{f.lat:.8f}" lon="{f.lon:.8f}"><time>{iso(f.time_s)}</time></trkpt>\n'
        for f in fixes
    )
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="roadcap" xmlns="http://www.topografix.com/GPX/1/1">\n'
        f"<trk><trkseg>\n{''.join(points)}</trkseg></trk>\n</gpx>\n",
        encoding="utf-8",
    )


def write_camera(world: World, path: Path) -> None:
    """Without the mount's angles, which are left for roadcap to find."""
    camera = world.camera
    values = {n: getattr(camera.lens, n) for n in ("width", "height", "fx", "fy", "cx", "cy")}
    antenna = dict(zip(("forward", "left", "up"), camera.antenna_m, strict=True))
    values |= {"above_road_m": camera.above_road_m, "antenna_m": antenna}
    path.write_text(yaml.safe_dump(values, sort_keys=False), encoding="utf-8")
