"""With other programs, and away from the checkout."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from roadcap.pipelines.sources.video.clip import Clip, Decoder

pytestmark = pytest.mark.slow


def shell(*args, cwd=None):
    done = subprocess.run(
        list(map(str, args)), cwd=cwd, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_gdal_finds_the_survey_valid_and_reads_its_layers(program, roadcap, survey):
    shell("/usr/bin/python3", "-m", "osgeo_utils.samples.validate_gpkg", survey)
    listing = shell(program("ogrinfo"), "-ro", "-al", survey)
    everything = roadcap.elements(survey, None, "--all")
    assert listing.count("POINT (7.5") + listing.count("LINESTRING (7.") == len(everything)


def test_the_spatial_index_follows_a_new_run(program, roadcap, survey, run_args):
    roadcap(*run_args, "-o", survey, "--redo")
    nearby = shell(program("ogrinfo"), "-ro", "-spat", 7.49, 46.99, 7.51, 47.01, survey, "signs")
    points = (roadcap.elements(survey, kind, "--all") for kind in ("sign", "traffic_light"))
    assert nearby.count("POINT (") == sum(map(len, points))


def test_a_variable_frame_rate_gives_real_timestamps(program, drive, tmp_path):
    keep = "select='lt(n,20)+not(mod(n,5))'"
    shell(program("ffmpeg"), "-i", drive.video, "-vf", keep, "-vsync", "vfr", tmp_path / "v.mp4")
    with Decoder(tmp_path / "v.mp4") as decoder:
        assert list(decoder.times(1.8, 3.2)) == [1.8, 1.9, 2.0, 2.5, 3.0]
    with Decoder(tmp_path / "v.mp4") as decoder:
        assert list(decoder.times(5.2, 6.2)) == [5.5, 6.0]


def test_a_rotation_flag_is_obeyed(program, drive, tmp_path):
    flag = ("-c", "copy", "-metadata:s:v", "rotate=90")
    if "display_rotation" in shell(program("ffmpeg"), "-h", "full"):
        shell("ffmpeg", "-display_rotation", 90, "-i", drive.video, *flag[:2], tmp_path / "v.mp4")
    else:
        shell("ffmpeg", "-i", drive.video, *flag, tmp_path / "v.mp4")
    clip = Clip.probe(tmp_path / "v.mp4")
    assert (clip.width, clip.height) == (540, 960)


def test_a_clip_cut_off_by_a_power_cut_is_mapped_as_far_as_it_goes(
    program, roadcap, drive, tmp_path
):
    video = tmp_path / "v.mp4"
    shell(program("ffmpeg"), "-i", drive.video, "-c", "copy", "-movflags", "faststart", video)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    summary = roadcap("run", video, "-o", tmp_path / "survey.gpkg")
    assert summary["elements"]["sign"] >= 1
    assert "no readable picture" in summary["warnings"][0]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="tflite-runtime ends at Python 3.11")
def test_the_wheel_runs_the_demo_on_tflite_runtime(root, tmp_path, monkeypatch):
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        root, source, ignore=shutil.ignore_patterns(".*", "build", "demo", "*.egg-info")
    )
    shell(sys.executable, "-m", "venv", venv)
    shell(venv / "bin/pip", "install", "--no-compile", source, "tflite-runtime", "numpy<2")
    shell(venv / "bin/pip", "uninstall", "--yes", "ai-edge-litert")
    shutil.rmtree(source)
    monkeypatch.setenv("CC", "no-such-compiler")  # or the models would be compiled instead
    scores = json.loads(shell(venv / "bin/roadcap", "demo", "--json", cwd=tmp_path))["scores"]
    assert scores["sign"]["named_right"] == scores["sign"]["true"]
    assert scores["lane_line"]["pieces"] >= 3


def test_the_demo_runs_on_the_oldest_versions_that_are_allowed(root, tmp_path):
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        root, source, ignore=shutil.ignore_patterns(".*", "build", "demo", "*.egg-info")
    )
    shell(sys.executable, "-m", "uv", "venv", "--python", sys.executable, venv)
    oldest = ("--resolution", "lowest-direct", "--only-binary", "numpy,scipy,pyproj,shapely,pyyaml")
    shell(sys.executable, "-m", "uv", "pip", "install", "--python", venv, *oldest, source)
    for command in ((), ("run",), ("model", "compile")):
        assert "Usage" in shell(venv / "bin/roadcap", *command, "--help")
    scores = json.loads(shell(venv / "bin/roadcap", "demo", "--json", cwd=tmp_path))["scores"]
    assert scores["sign"]["named_right"] == scores["sign"]["true"]
    for suffix in ("shp", "kml", "html", "tif", "xlsx"):
        shell(venv / "bin/roadcap", "export", "demo/demo.gpkg", f"out.{suffix}", cwd=tmp_path)
    for suffix in ("shp", "gpkg"):
        shell(
            venv / "bin/roadcap",
            "export",
            "demo/demo.gpkg",
            f"way.{suffix}",
            "--kind",
            "track",
            cwd=tmp_path,
        )
    for roads in ("way_tracks.shp", "way.gpkg"):
        words = "roads", "demo/demo.gpkg", "--roads", roads, "-o", "roads.xlsx"
        assert "on 1 of 1 roads" in shell(venv / "bin/roadcap", *words, cwd=tmp_path)


def test_every_core_dependency_has_an_arm64_wheel_for_the_oldest_python(root, tmp_path):
    declared = (root / "pyproject.toml").read_text().partition("dependencies = [")[2]
    wanted = re.findall(r'"(.+)"', declared.partition("]\n")[0])
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 36))]
    target = ["--python-version=3.10", *(f"--platform={tag}_aarch64" for tag in tags)]
    shell(
        sys.executable,
        "-m",
        "pip",
        "download",
        "--only-binary=:all:",
        "-d",
        tmp_path,
        *target,
        *wanted,
    )
    assert len(list(tmp_path.glob("ai_edge_litert*aarch64.whl"))) == 1
