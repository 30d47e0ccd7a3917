"""From review to a training set, and from that to a better map of another drive."""

import json

import numpy as np
import pytest
from reviewing import add, decide, execute, held, signs, viewing

from roadcap.models.training.objects.dataset import part_to_train
from roadcap.models.training.own_signs import read_own_signs
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.road import HYDRANT_LEFT_M, HYDRANT_M
from roadcap.pipelines.simulator.world import World


def test_reviewed_signs_give_frames_crops_and_counter_examples(roadcap, survey, tmp_path):
    before, (first, second, third) = held(survey), signs(survey)
    assert "Review or box some" in roadcap.refusal("export", survey, "--training", tmp_path / "a")
    decide(survey, first, review="accepted", label="warning--dip")
    for key in (second, third):
        decide(survey, key, review="rejected")
    add(survey, label=before[third]["label"], lon_lat=[before[third]["at"]])  # It was a double.
    done = roadcap("export", survey, "--training", folder := tmp_path / "set")
    assert done["warnings"][0].startswith("1 rejected signs are counter-examples")
    crops = {(path.parent.name, path.name[:36]) for path in folder.glob("crops/*/*.png")}
    assert crops == {("warning--dip", first), ("not-a-sign", second)}
    own = read_own_signs(part_to_train(folder))
    assert [len(own.learnt[name] + own.held_out[name]) for name in own.learnt] == [5, 5]
    coco = json.loads((folder / "frames/annotations.json").read_text())
    assert sorted(one["file_name"] for one in coco["images"]) == sorted(
        p.name for p in folder.glob("frames/*.jpg")
    )
    boxed = {one["attributes"]["element"] for one in coco["annotations"] if not one["iscrowd"]}
    assert boxed == {first}
    execute(survey, "DELETE FROM runs")
    done = roadcap("export", survey, "--training", tmp_path / "bare")
    assert ("isn't where it was mapped" in done["warnings"][0], done["elements"]) == (True, 2)


def hydrants(world):
    return np.array([world.place(along_m, HYDRANT_LEFT_M)[:2] for along_m in world.hydrants_m])


def errors_m(world, survey):
    """Returns each mapped hydrant's distance from each true one."""
    found = [one["at"] for one in held(survey, review=(), kind="hydrant").values()]
    return np.linalg.norm(
        world.plane.metres(np.reshape(found, (-1, 1, 2))) - hydrants(world), axis=2
    )


def box_one(viewer, world, along_m):
    """It clicks on the map, and draws round the hydrant in the frame that opens, a little askew."""
    lon, lat = world.plane.lon_lat(world.place(along_m, HYDRANT_LEFT_M)[:2])
    take = viewer(f"/takes?lon={lon}&lat={lat}")["takes"][0]
    time_s = take["frames"][take["best"]]["time_s"]
    board = world.board(along_m, HYDRANT_LEFT_M, HYDRANT_M[1] / 2, HYDRANT_M)
    pixels = world.camera.lens.pixels(world.in_camera(board, time_s))
    corners = np.r_[pixels.min(axis=0), pixels.max(axis=0)] + world.random(str(along_m)).normal(
        0, 1, 4
    )
    where = {"pass": take["pass"], "time_s": time_s, "corners": corners.tolist()}
    return viewer("/api/box", where | {"changes": {"kind": "Hydrant"}})


@pytest.mark.slow
def test_what_the_models_miss_is_boxed_on_one_drive_and_mapped_on_another(roadcap, tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    exact = Receiver(0, 0, 0, 0.1)
    first = World(seed=1, length_m=130, receiver=exact, hydrants_m=(28.0, 50.0, 75.0, 98.0, 120.0))
    second = World(
        seed=2, length_m=130, receiver=exact, hydrants_m=(45.0, 80.0, 112.0), has_kerbs=True
    )

    def mapped(world, *options):
        (folder := tmp_path / str(world.seed)).mkdir()
        drive, survey = write_drive(world, folder), folder / "survey.gpkg"
        roadcap(
            "run", drive.video, "--gps", drive.gps, "--camera", drive.camera, "-o", survey, *options
        )
        return survey

    survey = mapped(first)
    standing = [one["at"] for one in held(survey, review=(), kind="sign,traffic_light").values()]
    assert np.linalg.norm(first.plane.metres(standing)[:, None] - hydrants(first), axis=2).min() > 1
    with viewing(roadcap, survey) as viewer:
        assert all(box_one(viewer, first, along_m)["frames"] > 8 for along_m in first.hydrants_m)
        viewer("/api/accept-all?kind=sign", {})
    assert errors_m(first, survey).diagonal().max() < 1
    roadcap("export", survey, "--training", folder := tmp_path / "set")
    done = roadcap("train", folder, "-o", tmp_path / "hydrants.yaml", "--length", 0.15)
    assert list(done["kinds"]) == ["hydrant"]
    errors = errors_m(second, mapped(second, "--set", done["set"]))
    assert (errors.shape, errors.min(axis=0).max() < 1) == ((3, 3), True)
