import csv

import cv2
import pytest

from roadcap.pipelines.simulator.render import Renderer
from roadcap.pipelines.simulator.sprites import face


def rows(folder):
    with (folder / "boxes.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_the_demo_maps_its_drive_and_leaves_its_files(roadcap, tmp_path):
    scores = roadcap("demo", "-o", tmp_path)["scores"]
    assert scores["sign"]["named_right"] == scores["sign"]["true"]
    assert scores["sign"]["extra"] == 0
    assert scores["lane_line"]["styled_right"] > 0.9
    assert cv2.imread(str(tmp_path / "map.png")).std() > 10
    assert cv2.VideoCapture(str(tmp_path / "overlay.mp4")).grab()


def test_the_demo_spares_files_that_are_not_its_own(roadcap, tmp_path):
    (tmp_path / "map.png").write_text("mine")
    assert "map.png" in roadcap.refusal("demo", "-o", tmp_path)


def test_detect_writes_boxes_and_masks_and_names_what_it_skips(roadcap, short_world, tmp_path):
    cv2.imwrite(str(tmp_path / "=road.PNG"), Renderer(short_world).frame(1.8))
    (tmp_path / "torn.jpg").write_text("no picture")
    done = roadcap.attempt("detect", tmp_path, "-o", tmp_path / "out")
    assert (done.returncode, "torn.jpg" in done.stderr) == (3, True)
    best = max(rows(tmp_path / "out"), key=lambda row: float(row["score"]))
    assert (best["image"], best["label"]) == ("'=road.PNG", short_world.signs[0].label)
    mask = cv2.imread(str(tmp_path / "out/masks/=road.png"), cv2.IMREAD_UNCHANGED)
    assert (mask.shape, mask[20, 480], mask[450, 480], mask.max()) == ((540, 960), 0, 1, 3)


def test_detect_names_crops_or_says_that_they_are_no_signs(roadcap, short_world, tmp_path):
    stop = cv2.copyMakeBorder(
        face("regulatory--stop")[..., :3], *[20] * 4, cv2.BORDER_CONSTANT, value=(125,) * 3
    )
    cv2.imwrite(str(tmp_path / "a.png"), stop)
    cv2.imwrite(str(tmp_path / "b.png"), Renderer(short_world).frame(0)[300:360, 20:80])
    roadcap("detect", tmp_path, "-o", tmp_path / "out", "--crops")
    found = [(row["kind"], row["label"]) for row in rows(tmp_path / "out")]
    assert found == [("sign", "regulatory--stop"), ("none", "not-a-sign")]
    assert not (tmp_path / "out/masks").exists()


def test_an_export_has_each_signs_properties(roadcap, survey):
    sign = roadcap.elements(survey, "sign")[0]
    wanted = {"id", "label", "confidence", "height_m", "size_m", "facing_deg", "sightings", "time"}
    assert wanted <= sign["properties"].keys()
    assert sign["properties"]["sigma_m"] == pytest.approx(3.2, abs=0.2)
    assert sign["geometry"]["coordinates"] == pytest.approx([7.5, 47], abs=0.002)


def test_a_refused_export_leaves_nothing(roadcap, survey, tmp_path):
    assert ".geojson" in roadcap.refusal("export", survey, tmp_path / "out.dxf")
    assert "no such survey" in roadcap.refusal(
        "export", tmp_path / "no.gpkg", tmp_path / "o.geojson"
    )
    assert list(tmp_path.iterdir()) == [survey]


@pytest.mark.slow
def test_bench_accounts_for_each_stage(roadcap, drive):
    result = roadcap("bench", drive.video, "--gps", drive.gps)
    assert {"decode", "resize", "roadnet", "naming", "mapping", "survey"} <= result["stages"].keys()
    assert result["real_time_factor"] == pytest.approx(
        result["video_s"] / result["job_s"], abs=0.03
    )
    assert result["peak_memory_mb"] > 50
