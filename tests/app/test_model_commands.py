import json
import stat
from dataclasses import replace

import cv2
import pytest
from networks import two_branches

from roadcap.engine.graph.formats import onnx, tflite
from roadcap.pipelines.simulator.render import Renderer

GRAPH = two_branches()


@pytest.fixture
def model(tmp_path):
    (tmp_path / "m.tflite").write_bytes(tflite.write(GRAPH))
    return tmp_path / "m.tflite"


@pytest.fixture(scope="module")
def pictures(short_world, tmp_path_factory):
    folder, renderer = tmp_path_factory.mktemp("pictures"), Renderer(short_world)
    for time_s in (1.6, 2.0, 4.4):
        cv2.imwrite(folder / f"{time_s}.jpg", cv2.pyrDown(renderer.frame(time_s)))
    return folder


def differing(roadcap, *args):
    done = roadcap.attempt("model", "compare", *args, "--json")
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)["first_divergence"]


def test_inspect_counts_what_a_hand_calculation_does(roadcap, model):
    found = roadcap("model", "inspect", model)
    first = next(o for o in found["operators"] if o["kind"] == "CONV_2D")
    assert first["macs"] == 16 * 16 * 8 * 3 * 3 * 3
    assert [o["kind"] for o in found["operators"]] == [o.kind for o in GRAPH.operators]
    assert "DEPTH_TO_SPACE" in roadcap.attempt("model", "inspect", model).stdout


def test_bench_measures_each_step_and_draws_it(roadcap, model, tmp_path):
    backends = ("--backend", "litert", "--backend", "ncnn")
    found = roadcap(
        "model", "bench", model, *backends, "--seconds", 0, "--plot", tmp_path / "b.png"
    )
    assert [trial["backend"] for trial in found["trials"]] == ["litert", "ncnn"]
    for trial in found["trials"]:
        assert {"load", "session", "first run", "steady run"} <= trial["ms"].keys()
        assert {"load", "session", "first run", "close"} <= trial["memory_mb"].keys()
    assert cv2.imread(tmp_path / "b.png").std() > 10


def test_compare_names_the_operator_whose_weight_was_changed(roadcap, model, tmp_path):
    kernel = next(o for o in GRAPH.operators if o.outputs == ("second",)).inputs[1]
    values = GRAPH.tensors[kernel].data.copy()
    values[:, 1, 1, :] *= -1
    tensors = {**GRAPH.tensors, kernel: replace(GRAPH.tensors[kernel], data=values)}
    (tmp_path / "bad.tflite").write_bytes(tflite.write(replace(GRAPH, tensors=tensors)))
    found = differing(roadcap, model, tmp_path / "bad.tflite")
    assert (found["operator"], found["tensor"]) == ("CONV_2D", "second")


def test_compare_names_the_operator_that_a_backend_gets_wrong(roadcap, install, model, pictures):
    """It leaves out a fused RELU6."""
    source = """
        from dataclasses import replace

        from roadcap.engine.backends.litert import LiteRT

        class Faulty(LiteRT):
            formats = ()

            def __init__(self, job):
                operators = tuple(
                    replace(o, options={**o.options, "fusedActivationFunction": 0})
                    if o.options.get("fusedActivationFunction") == 3 else o
                    for o in job.model.operators
                )
                super().__init__(replace(job, model=replace(job.model, operators=operators)))
    """
    install("roadcap.backends", "faulty = faulty:Faulty", source)
    backends = ("--backend", "litert", "--backend", "faulty")
    assert differing(roadcap, model, *backends, "--data", pictures)["tensor"] == "deep"


def test_compare_walks_two_formats(roadcap, model, pictures, tmp_path):
    (tmp_path / "m.onnx").write_bytes(onnx.write(GRAPH))
    found = roadcap("model", "compare", model, tmp_path / "m.onnx", "--data", pictures)
    assert (found["agree"], found["tensors_walked"], len(found["errors"])) == (True, 5, 4)


def test_optimize_resizes_and_cuts(roadcap, model, tmp_path):
    out = tmp_path / "cut.tflite"
    found = roadcap("model", "optimize", model, "-o", out, "--size", "64x48", "--to", "trunk")
    assert "1x24x32x8" in found["outputs"]["trunk"]
    assert "itself" in roadcap.refusal("model", "optimize", model, "-o", model)
    assert "--data" in roadcap.refusal("model", "optimize", model, "-o", out, "--int8")


@pytest.mark.slow
def test_a_quantised_shipped_model_keeps_its_accuracy_and_maps_the_drive(
    roadcap, pictures, run_args, mapped, tmp_path
):
    out = tmp_path / "int8.tflite"
    found = roadcap(
        "model", "optimize", "roadnet", "-o", out, "--max-drop", 0.05, "--data", pictures
    )
    assert found["int8_layers"]
    assert len(found["accuracy"]) >= 3
    assert all(after >= before - 0.05 for before, after in found["accuracy"].values())
    summary = roadcap(*run_args, "-o", tmp_path / "s.gpkg", "--set", f"models.roadnet.file={out}")
    assert summary["elements"]["sign"] == mapped[1]["elements"]["sign"]


@pytest.mark.slow
def test_an_encrypted_model_is_used_through_a_change_of_key(roadcap, pictures, tmp_path):
    old, new, one, two = (tmp_path / name for name in ("old.key", "new.key", "1.enc", "2.enc"))
    roadcap("model", "encrypt", "signnet", "-o", one, "--key-file", old, "--new-key")
    again = ("model", "encrypt", one, "-o", two, "--old-key-file", old, "--new-key", "--key-file")
    assert "never overwritten" in roadcap.refusal(*again, old)
    roadcap(*again, new)
    assert stat.S_IMODE(new.stat().st_mode) == 0o600
    detect = ("detect", pictures, "--crops", "-o")
    sealed = (*detect, tmp_path / "sealed", "--set", f"models.signnet.file={two}", "--set")
    assert "2.enc: the key is wrong" in roadcap.refusal(*sealed, f"engine.key_file={old}")
    roadcap(*sealed, f"engine.key_file={new}")
    roadcap(*detect, tmp_path / "plain")
    rows = [(tmp_path / name / "boxes.csv").read_text() for name in ("sealed", "plain")]
    assert rows[0] == rows[1]
