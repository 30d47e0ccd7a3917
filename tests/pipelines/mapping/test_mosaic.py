"""The road from above: what it shows and leaves out, and how it is kept and handed on."""

import json
import subprocess
from dataclasses import replace

import cv2
import numpy as np
import pytest
import tifffile
import yaml
from reviewing import execute

from roadcap.app import api
from roadcap.pipelines.geometry.mercator import EQUATOR_M, tiles_from_lon_lat
from roadcap.pipelines.simulator.drive import FPS, write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.render import Renderer
from roadcap.pipelines.simulator.road import LANE_M
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.sources.times import iso
from roadcap.pipelines.sources.video.writing import video_writer

pytestmark = pytest.mark.slow

WORLD = World(seed=3, length_m=70, receiver=Receiver(drift_m=0, jitter_m=0.02))
ALONG_M = np.arange(25, 65, 0.1)


class Picture:
    """A survey's GeoTIFF, read by its own tags."""

    def __init__(self, survey, **filters):
        api.export(survey, path := survey.with_suffix(".tif"), **filters)
        with tifffile.TiffFile(path) as tiff:
            self.rgba, tags = tiff.pages[0].asarray(), tiff.geotiff_metadata
        self._corner, self._pixel_m = tags["ModelTiepoint"][3:5], tags["ModelPixelScale"][0]

    def at(self, along_m, left_m, world=WORLD):
        lon_lat = world.plane.lon_lat(world.place(along_m, left_m))
        metres = (tiles_from_lon_lat(lon_lat, 0) - 0.5) * (EQUATOR_M, -EQUATOR_M)
        columns, rows = ((metres - self._corner) / self._pixel_m * (1, -1)).astype(int).T
        return self.rgba[rows, columns].astype(int)

    def line_m(self):
        """The offset at which the right-hand line shows."""
        offsets_m = np.arange(-LANE_M - 0.55, -LANE_M + 0.9, 0.02)
        light = np.array([self.at(ALONG_M, m)[:, 0].mean() for m in offsets_m])
        assert light.max() > 1.5 * np.median(light)
        return offsets_m[light > (light.max() + np.median(light)) / 2].mean()


def run(roadcap, drive, out, *more, video=None):
    files = ("--gps", drive.gps, "--camera", drive.camera, "--start", iso(WORLD.start_s))
    return roadcap("run", video or drive.video, *files, "-o", out, *more)


def tiles(survey):
    return dict(
        execute(survey, "SELECT zoom_level || tile_column || tile_row, tile_data FROM road_picture")
    )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return write_drive(WORLD, tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def once(roadcap, plain):
    run(roadcap, plain, path := plain.video.with_name("a.gpkg"))
    return path.read_bytes()


@pytest.fixture
def path(once, tmp_path):
    (path := tmp_path / "a.gpkg").write_bytes(once)
    return path


def test_it_shows_the_paint_in_its_place_and_is_transparent_where_nothing_was_seen(path):
    picture = Picture(path)
    assert picture.line_m() == pytest.approx(-LANE_M, abs=0.22)
    assert (picture.at(ALONG_M, -1.75)[:, 3] == 255).all()
    assert not picture.at(ALONG_M[::10], 9.0)[:, 3].any()


@pytest.mark.parametrize(("east", "north", "is_coarser"), [(40, 40, False), (30_000, 60, True)])
def test_drives_that_lie_far_apart_are_one_geotiff(roadcap, path, east, north, is_coarser):
    execute(
        path,
        f"""INSERT INTO road_picture SELECT NULL, zoom_level, tile_column + {east},
        tile_row - {north}, tile_data FROM road_picture WHERE zoom_level = 21""",
    )
    said = roadcap("export", path, out := path.with_suffix(".tif"))
    with tifffile.TiffFile(out) as tiff:
        filled, overviews = np.count_nonzero(tiff.pages[0].databytecounts), len(tiff.pages) - 1
    assert (filled > 4, overviews > 0, bool(said["warnings"])) == (True, True, is_coarser)


def test_a_box_cuts_it_and_other_filters_are_refused(roadcap, path):
    lon, lat = WORLD.plane.lon_lat(WORLD.place(40.0))
    whole, part = (
        Picture(path),
        Picture(path, bbox=(lon - 1e-5, lat - 1e-5, lon + 1e-5, lat + 1e-5)),
    )
    assert part.rgba.size < whole.rgba.size / 3
    assert (part.at(np.array([40.0]), 0) == whole.at(np.array([40.0]), 0)).all()
    out = path.with_name("other.tif")
    assert "Give only --bbox" in roadcap.refusal("export", path, out, "--kind", "sign")
    assert "nothing within --bbox" in roadcap.refusal("export", path, out, "--bbox", "1,1,2,2")
    assert not out.exists()


def test_gdal_reads_the_same_picture_in_the_survey_and_in_the_geotiff(program, path):
    line_m = Picture(path).line_m()
    places = [WORLD.plane.lon_lat(WORLD.place(40.0, m)) for m in (line_m, -1.75, 9.0)]
    text = "".join(f"{lon} {lat}\n" for lon, lat in places)
    for name in (path, path.with_suffix(".tif")):
        command = [program("gdallocationinfo"), "-wgs84", "-valonly", name]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        line, lane, unseen = np.reshape(done.stdout.split(), (3, 4)).astype(int)
        assert (line[0] > 1.3 * lane[0], lane[3], unseen[3], done.stderr) == (True, 255, 0, "")
    said = json.loads(subprocess.check_output([program("gdalinfo"), "-json", path]))
    assert said["bands"][0]["overviews"]


def test_remap_makes_the_same_picture_again_and_another_camera_moves_it(roadcap, plain, path):
    before, line_m = tiles(path), Picture(path).line_m()
    roadcap("remap", path)
    assert tiles(path) == before
    camera = yaml.safe_load(plain.camera.read_text())
    camera["antenna_m"]["left"] = -0.5
    (other := path.with_name("camera.yaml")).write_text(yaml.safe_dump(camera))
    roadcap("remap", path, "--camera", other)
    assert Picture(path).line_m() == pytest.approx(line_m + 0.5, abs=0.06)


def test_a_setting_keeps_it_out_of_the_survey_and_the_lines_stay(roadcap, path):
    lengths = roadcap("remap", path)["length_m"]
    assert roadcap("remap", path, "--set", "mapping.keep_picture=false")["length_m"] == lengths
    assert not tiles(path)
    assert not execute(path, "SELECT 1 FROM gpkg_contents WHERE data_type = 'tiles'")
    assert "keep_picture" in roadcap.refusal("export", path, path.with_suffix(".tif"))


def test_without_its_model_there_is_a_picture_and_no_line_was_looked_for(roadcap, path):
    said = roadcap("remap", path, "--set", "models.markingnet.enabled=false")
    assert (set(said["elements"]), bool(tiles(path))) == ({"sign"}, True)
    [(kinds,)] = execute(path, "SELECT kinds FROM passes WHERE state = 'ended'")
    assert json.loads(kinds) == ["sign", "traffic_light"]


def test_a_second_drive_lies_over_the_first_which_shows_again_without_it(roadcap, path, tmp_path):
    first, line_m = Picture(path).at(ALONG_M, -1.75), Picture(path).line_m()
    later = write_drive(
        replace(WORLD, length_m=50, wear=1.0, start_s=WORLD.start_s + 999), tmp_path
    )
    options = ("run", later.video, "--gps", later.gps, "--camera", later.camera, "-o", path)
    roadcap(*options)
    near, far = np.split(Picture(path).at(np.r_[20:40, 70:78], line_m)[:, 0], [20])
    assert np.median(far) > 1.3 * np.median(near)
    roadcap(*options, "--redo", "--set", "mapping.keep_picture=false")
    assert (Picture(path).at(ALONG_M, -1.75) == first).all()
    assert len(execute(path, "SELECT DISTINCT pass FROM observations WHERE ground NOT NULL")) == 2
    assert Picture(path).line_m() == line_m


def test_the_bonnet_and_burnt_in_text_are_left_out_with_no_mask(roadcap, plain, tmp_path):
    renderer, lens = Renderer(WORLD), WORLD.camera.lens
    with video_writer(video := tmp_path / "a.mp4", FPS, (lens.width, lens.height)) as write:
        for number in range(int(WORLD.duration_s * FPS)):
            frame = renderer.frame(number / FPS)
            cv2.ellipse(frame, (480, 560), (700, 90), 0, 0, 360, (100, 100, 150), -1)
            cv2.putText(frame, f"N48.1372 {number:03} KM/H", (380, 452), 0, 0.7, (0, 255, 255), 2)
            write(frame)
    run(roadcap, plain, path := tmp_path / "a.gpkg", video=video)
    picture = Picture(path)
    lane = np.vstack([picture.at(ALONG_M, left_m) for left_m in np.arange(-3, -0.5, 0.1)])
    assert (lane[:, 3] == 255).all()
    assert np.mean(lane[:, 0] - lane[:, 2] > 12) < 0.002
    start = np.vstack([picture.at(np.arange(3, 12, 0.1), left_m) for left_m in (-2, -1.75, -1.5)])
    assert np.mean(start[:, 0] - start[:, 2] > 12) < 0.02
    assert picture.line_m() == pytest.approx(-LANE_M, abs=0.22)


def test_a_vehicle_that_stands_logs_no_views(roadcap, tmp_path):
    world = replace(WORLD, length_m=50, driving=Driving(pace=((2, 1), (4, 0), (16, 0), (18, 1))))
    run(roadcap, write_drive(world, tmp_path), path := tmp_path / "a.gpkg")
    # Most of the wait is skipped, but a view is due in the frames on either side of that.
    query = """SELECT count(*), count(ground) FROM observations
        WHERE branches LIKE '%ground%' AND time_s BETWEEN {} AND {}"""
    [(frames, views)], [(_, moving)] = (execute(path, query.format(*s)) for s in ((5, 16), (0, 2)))
    assert (frames > 0, views, moving > 5) == (True, 0, True)


def test_a_damaged_view_is_passed_over_and_a_damaged_tile_is_named(roadcap, path):
    execute(path, "UPDATE observations SET ground_webp = x'00' WHERE time_s BETWEEN 3 AND 3.2")
    assert roadcap("remap", path)["length_m"]["lane_line"] > 180
    execute(path, "UPDATE road_picture SET tile_data = x'00'")
    assert "a.gpkg" in roadcap.refusal("export", path, path.with_suffix(".tif"))
