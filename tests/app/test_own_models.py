"""A user's own model, from its card to the map. It tells things by their colour alone."""

import json
import sqlite3
from contextlib import closing
from subprocess import check_output

import cv2
import numpy as np
import pytest
import shapely
import yaml
from networks import Net

from roadcap.pipelines.simulator.drive import FPS, write_camera, write_gpx
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.sources.times import iso
from roadcap.pipelines.sources.video.writing import video_writer

WORLD = World(seed=3, length_m=70, receiver=Receiver(drift_m=0, jitter_m=0.01))
COLOURS = {  # BGR
    "other": (128, 128, 128),
    "manhole": (0, 0, 255),
    "patch": (0, 255, 0),
    "guard_rail": (255, 0, 0),
    "tram_rail": (0, 255, 255),
    "speed_camera": (255, 0, 255),
}
ELEMENTS = {
    "manhole": {"flat": True},
    "patch": {"shape": "area"},
    "guard_rail": {"shape": "line"},
    "tram_rail": {"shape": "line", "flat": True},
    "speed_camera": {},
}
ALONG_M = np.arange(0, 90, 0.5)


def lying(start_m, end_m, left_m, right_m):
    corners = WORLD.place(
        np.array([start_m, end_m, end_m, start_m]), np.repeat([left_m, right_m], 2)
    )
    return np.insert(corners, 2, 0, axis=1)


def standing(start_m, end_m, left_m):
    feet = WORLD.place(np.array([start_m, end_m, end_m, start_m]), left_m)
    return np.column_stack([feet, [0, 0, 0.7, 0.7]])


THINGS = {
    "manhole": [lying(24.5, 25.5, -1.2, -2.2), lying(44.5, 45.5, -1.2, -2.2)],
    "patch": [lying(33, 37, -0.5, -3.0)],
    "guard_rail": [standing(m, m + 0.5, -4.5) for m in ALONG_M],
    "tram_rail": [lying(m, m + 0.5, 1.1, 0.9) for m in ALONG_M],
    "speed_camera": [WORLD.board(50, 4, 3, (1, 1))],
}


# A pass shows that a thing has gone only if its picture has something to follow.
SCENERY = [
    WORLD.board(along_m, left_m, 3 + along_m % 3, (0.6, 0.6))
    for along_m in range(10, 130, 2)
    for left_m in (-14, -9, 9, 14)
]


def film(time_s, without=()):
    lens = WORLD.camera.lens
    picture = np.full((lens.height, lens.width, 3), COLOURS["other"], np.uint8)
    for kind, faces in ({"scenery": SCENERY if without else []} | THINGS).items():
        colour = COLOURS.get(kind, (70, 70, 70))
        for points in (WORLD.in_camera(face, time_s) for face in faces):
            if points[:, 2].min() > 1 and kind not in without:
                cv2.fillPoly(picture, [(lens.pixels(points) * 16).astype(int)], colour, 8, 4)
    return picture


def nearest_colour(dtype=np.uint8, nchw=False, rgb=False, scale=1.0):
    net, colours = Net(), np.array(list(COLOURS.values()), float)[:, :: -1 if rgb else 1]
    x = net.input("image", *((1, 3, 180, 320) if nchw else (1, 180, 320, 3)), dtype=dtype)
    x = x if dtype == np.float32 else net.op("CAST", x)
    x = net.op("TRANSPOSE", x, [0, 2, 3, 1]) if nchw else x
    colours -= 128 * (dtype == np.int8)
    kernel = net.constant(colours[:, None, None] / scale / 2000, np.float32)
    biases = net.constant(-(colours**2).sum(axis=1) / 4000, np.float32)
    net.op("CONV_2D", x, kernel, biases, strideH=1, strideW=1, name="classes")
    return net.file("classes")


def write_card(folder, name, content, head="segmentation", **described):
    (folder / f"{name}.tflite").write_bytes(content)
    branch = {"head": head, "outputs": "classes", "labels": list(COLOURS), "layout": "nhwc"}
    card = {
        "file": f"{name}.tflite",
        "input": {"name": "image", "width": 320, "height": 180, **described},
        "branches": {"things": {**branch, "elements": ELEMENTS}},
    }
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(card))
    return folder / f"{name}.yaml"


def only(**cards):
    sets = ["models.roadnet.enabled=false", "models.signnet.enabled=false"]
    sets += [f"models.{name}.card={card}" for name, card in cards.items()]
    return [word for one in sets for word in ("--set", one)]


def surveyed(roadcap, folder, *options, without=()):
    lens = WORLD.camera.lens
    with video_writer(folder / "drive.mp4", FPS, (lens.width, lens.height)) as write:
        for number in range(int(WORLD.duration_s * FPS)):
            write(film(number / FPS, without))
    write_gpx(WORLD.fixes(), folder / "drive.gpx")
    write_camera(WORLD, folder / "camera.yaml")
    with (folder / "camera.yaml").open("a") as file:
        file.write("mount_deg: {pitch: -2, yaw: 1.5}\n")
    roadcap(
        *("run", folder / "drive.mp4", "-o", folder / "survey.gpkg", "--start", iso(WORLD.start_s)),
        *("--gps", folder / "drive.gpx", "--camera", folder / "camera.yaml"),
        *(options or only(mine=write_card(folder, "mine", nearest_colour()))),
    )
    return folder / "survey.gpkg"


@pytest.fixture(scope="module")
def own_survey(roadcap, tmp_path_factory):
    return surveyed(roadcap, tmp_path_factory.mktemp("own"))


@pytest.mark.slow
def test_the_only_one_of_a_kind_is_removed_if_the_new_pass_looked_for_it(
    roadcap, own_survey, tmp_path_factory
):
    gone, shipped_models = ("patch", "speed_camera", "tram_rail"), ("--set", "region=DE")
    for options, removed in (((), gone), (shipped_models, ())):
        new = surveyed(roadcap, tmp_path_factory.mktemp("later"), *options, without=gone)
        roadcap("diff", own_survey, new, "-o", out := new.with_name("changes.gpkg"))
        found = roadcap.elements(out, None, "--change", "removed")
        assert {one["properties"]["kind"] for one in found} == set(removed)


@pytest.fixture(scope="module")
def found(roadcap, own_survey):
    """Each kind's shapes in the world's metres, with their properties."""
    kinds = {}
    for feature in roadcap.elements(own_survey):
        shape = shapely.transform(shapely.geometry.shape(feature["geometry"]), WORLD.plane.metres)
        kinds.setdefault(feature["properties"]["kind"], []).append((shape, feature["properties"]))
    return kinds


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "height_m"), [("manhole", 0), ("speed_camera", 3)])
def test_its_points_are_mapped_once_each(found, kind, height_m):
    assert len(found[kind]) == len(THINGS[kind])
    for true in THINGS[kind]:
        centre = shapely.Point(true.mean(axis=0)[:2])
        point, properties = min(found[kind], key=lambda pair: pair[0].distance(centre))
        assert point.distance(centre) < 0.5
        assert properties["height_m"] == pytest.approx(height_m, abs=0.2)
        assert properties["size_m"] == pytest.approx(1, abs=0.35)


@pytest.mark.slow
def test_its_area_is_mapped_as_a_polygon(found):
    ((area, properties),), true = found["patch"], shapely.Polygon(THINGS["patch"][0][:, :2])
    assert (area & true).area / (area | true).area > 0.8
    assert properties["area_m2"] == pytest.approx(true.area, rel=0.15)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "left_m"), [("guard_rail", -4.5), ("tram_rail", 1.0)])
def test_its_lines_are_mapped_whole(found, kind, left_m):
    ((line, _),), true = found[kind], shapely.LineString(WORLD.place(ALONG_M, left_m))
    assert line.length > 60
    assert true.buffer(0.4).contains(line)


@pytest.mark.slow
def test_gdal_reads_its_areas(program, own_survey):
    listing = check_output([program("ogrinfo"), "-ro", own_survey, "areas"], text=True)
    assert listing.count("POLYGON ((7.") == 1


def test_any_type_layout_and_colour_of_input_gives_the_same_boxes(roadcap, tmp_path):
    cards = {
        "plain": (nearest_colour(), {}),
        "twin": (nearest_colour(), {}),
        "signed": (nearest_colour(np.int8), {}),
        "torch": (
            nearest_colour(np.float32, nchw=True, rgb=True, scale=1 / 255),
            {"layout": "nchw", "colour": "rgb", "scale": 1 / 255},
        ),
    }
    cv2.imwrite(tmp_path / "frame.png", film(1.4))
    paths = {n: write_card(tmp_path, n, content, **more) for n, (content, more) in cards.items()}
    apart = ("--set", "models.torch.cores=0")
    roadcap("detect", tmp_path / "frame.png", "-o", tmp_path / "out", *only(**paths), *apart)
    rows = (tmp_path / "out/boxes.csv").read_text().splitlines()[1:]
    assert {rows.count(row) for row in rows} == {len(cards)}
    assert {row.split(",")[5] for row in rows} >= {"manhole", "patch", "speed_camera"}


def test_a_head_plugs_in(roadcap, install, tmp_path):
    source = """
        import numpy as np

        class Brightest:
            def __init__(self, setup):
                self.setup = setup

            def read(self, into):
                y, x = np.argwhere(self.setup.outputs[0][0].argmax(axis=2) == 5)[0]
                corners = np.array([[x, y, x + 4, y + 4]])
                into.boxes += self.setup.boxes(corners, np.array([0.9]), np.array([5]))
    """
    install("roadcap.heads", "brightest = own_head:Brightest", source)
    picture = np.full((360, 640, 3), 128, np.uint8)
    picture[100:140, 200:240] = COLOURS["speed_camera"]
    cv2.imwrite(tmp_path / "frame.png", picture)
    card = write_card(tmp_path, "mine", nearest_colour(), head="brightest")
    roadcap("detect", tmp_path / "frame.png", "-o", tmp_path / "out", *only(mine=card))
    row = (tmp_path / "out/boxes.csv").read_text().splitlines()[1].split(",")
    assert (list(map(float, row[1:5])), row[5]) == ([200, 100, 208, 108], "speed_camera")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("outputs: classes", "outputs: clases", "no output 'clases'. Did you mean 'classes'"),
        ("name: image", "name: images", "the model takes {'image'"),
        ("name: image", "name: image\n  scale: 1/255", "Leave out mean and scale"),
        ("    - tram_rail\n", "", "'tram_rail' isn't one of the labels"),
        ("    - other\n", "", "labels for the model's 6 classes"),
    ],
)
def test_a_card_that_is_untrue_of_its_model_is_refused_at_its_line(
    roadcap, tmp_path, old, new, message
):
    card = write_card(tmp_path, "mine", nearest_colour())
    card.write_text(card.read_text().replace(old, new))
    cv2.imwrite(tmp_path / "frame.png", film(0))
    refusal = roadcap.refusal("detect", tmp_path / "frame.png", "-o", tmp_path, *only(mine=card))
    assert "mine.yaml, line" in refusal
    assert message in refusal


@pytest.mark.slow
def test_the_log_and_the_survey_say_what_ran_where_and_why(roadcap, run_args, mapped, tmp_path):
    sets = (
        "engine.backend=[onnxruntime:cuda, litert]",
        "models.roadnet.branches.segment.backend=openvino",
    )
    survey, words = tmp_path / "survey.gpkg", [word for one in sets for word in ("--set", one)]
    done = roadcap.attempt(*run_args, "-o", survey, "--json", *words)
    summary = json.loads(done.stdout)
    assert summary["backends"] == {
        "roadnet": "litert+openvino",
        "signnet": "litert",
        "text_finder": "onnxruntime",
        "text_reader": "onnxruntime",
        "markingnet": "litert",
    }
    assert summary["elements"] == mapped[1]["elements"]
    assert "no device 'cuda'" in done.stderr
    with closing(sqlite3.connect(survey)) as database:
        stages = json.loads(database.execute("SELECT backends FROM runs").fetchone()[0])
    assert "no device 'cuda'" in stages["signnet"][0]["why"]
    assert [s["outputs"] for s in stages["roadnet"] if s["backend"] == "openvino"] == [["surface"]]


@pytest.mark.slow
def test_a_set_over_its_budget_is_refused_with_the_table(roadcap, run_args, tmp_path):
    unread = ("--set", "models.text_reader.enabled=false")
    expected = roadcap("model", "list", "--memory", "960x540", *unread)["memory"]["peak_mb"]
    for budget_mb in (1, expected - 1):  # by the graphs alone, and by the trial
        budget = ("--set", f"engine.memory_budget_mb={budget_mb}")
        done = roadcap.attempt(*run_args, "-o", tmp_path / "survey.gpkg", *budget)
        assert done.returncode == 2
        assert all(word in done.stderr for word in ("budget", "feature maps", "signnet", "peak"))
        assert not (tmp_path / "survey.gpkg").exists()
    budget = ("--set", f"engine.memory_budget_mb={expected + 15}")
    done = roadcap.attempt(*run_args, "-o", tmp_path / "survey.gpkg", *budget)
    assert (done.returncode, done.stderr.count("No sign is read")) == (0, 1)
