"""Other people's models, each runtime's own format, and files that are wrong."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from networks import Net, assert_close, fill, plain_litert, two_branches

from roadcap.engine import Model, ModelError
from roadcap.engine.graph.formats import ncnn, onnx, tflite
from roadcap.pipelines.perception.cards import shipped_folder

READERS = [
    ("m.tflite", "litert"),
    *(("m.onnx", backend) for backend in ("onnxruntime", "openvino", "mnn")),
    ("m.xml", "openvino"),
    ("m.mnn", "mnn"),
    ("n.param", "ncnn"),
]
CONVERT = """
import os, sys
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
import openvino, _tools
openvino.save_model(openvino.Core().read_model("m.onnx"), "m.xml", compress_to_fp16=False)
_tools.mnnconvert(["", "-f", "ONNX", "--modelFile", "m.onnx", "--MNNModel", "m.mnn"])
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """One float model in each format; two of them by the runtimes' own converters."""
    folder, net = tmp_path_factory.mktemp("formats"), Net()
    trunk = net.conv(net.input("image", 1, 16, 16, 3), 8, stride=2, act=1)
    graph = net.graph(
        net.conv(trunk, 4, name="first"), net.op("MEAN", trunk, [1, 2], name="second")
    )
    (folder / "m.tflite").write_bytes(tflite.write(graph))
    (folder / "m.onnx").write_bytes(onnx.write(graph))
    layers, weights = ncnn.write(graph)
    (folder / "n.param").write_text(layers)
    (folder / "n.bin").write_bytes(weights)
    subprocess.run([sys.executable, "-c", CONVERT], cwd=folder, capture_output=True, check=True)
    return folder


@pytest.mark.parametrize(("name", "backend"), READERS)
def test_a_file_runs_on_each_runtime_that_reads_it_from_a_path_or_from_bytes(files, name, backend):
    path = files / name
    weights = path.with_suffix(".bin").read_bytes() if path.suffix in (".xml", ".param") else None
    for model in (Model.load(path), Model.load(path.read_bytes(), weights=weights)):
        with model.session(backend) as session:
            inputs = fill(session)
            session.run()
            assert_close(session.outputs, plain_litert((files / "m.tflite").read_bytes(), inputs))


@pytest.mark.parametrize(("name", "backend"), READERS)
def test_a_file_that_is_cut_short_gives_one_line_and_no_crash(
    files, tmp_path, capfd, name, backend
):
    parts = [name, *([f"{name[0]}.bin"] * name.endswith((".xml", ".param")))]
    for broken in parts:
        for share in (0, 0.002, 0.1, 0.5, 0.9):
            for part in parts:
                content = (files / part).read_bytes()
                (tmp_path / part).unlink(missing_ok=True)
                (tmp_path / part).write_bytes(
                    content[: int(share * len(content))] if part == broken else content
                )
            with pytest.raises(ModelError, match=name) as refusal:
                Model.load(tmp_path / name).session(backend)
            assert "\n" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_a_foreign_file_is_refused_and_a_misplaced_one_is_sent_to_its_runtimes(files, root):
    for path in (root / "docs/demo.jpg", root / "README.md", files / "n.bin"):
        with pytest.raises(ModelError, match=f"{path.name}: not a .tflite, .onnx"):
            Model.load(path)
    with pytest.raises(ModelError, match=r"n\.param: litert: it reads no ncnn.*ncnn"):
        Model.load(files / "n.param").session()
    assert Model.load(files / "n.param").session(["litert", "ncnn"]).backend == "ncnn"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"backend": "lightrt"}, "litert"),
        ({"input_shapes": {"picture": (1, 64, 64, 3)}}, "'image'"),
        ({"input_shapes": {"image": (64, 64, 3)}}, "4 sides"),
        ({"input_shapes": {"image": (1, 64, 64, 4)}}, "4 channels don't suit"),
        ({"input_shapes": {"image": (1, 50, 64, 3)}}, r"can't take \(1, 50, 64, 3\): at ADD"),
        ({"branches": ["mask"]}, "surface"),
    ],
)
def test_a_wrong_name_or_shape_is_refused_with_the_right_one(arguments, message):
    with pytest.raises(ModelError, match=f"roadnet.tflite: .*{message}"):
        Model.load(shipped_folder() / "roadnet.tflite").session(**arguments)


def test_operators_may_be_stored_in_any_order():
    graph = two_branches()
    shuffled = type(graph)(graph.tensors, graph.operators[::-1], graph.inputs, graph.outputs)
    with Model.load(tflite.write(shuffled)).session() as session:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(tflite.write(graph), inputs))


@pytest.mark.parametrize(
    ("name", "backends", "within"),
    [
        ("yolox_nano_float16.tflite", ["litert", "openvino", "onnxruntime", "mnn"], 1e-3),
        ("mlperf-tiny/pretrainedResnet.tflite", ["openvino", "onnxruntime", "mnn", "ncnn"], 1e-4),
        ("mlperf-tiny/pretrainedResnet_quant.tflite", ["litert", "onnxruntime"], 0.05),
        ("mlperf-tiny/kws_ref_model.tflite", ["litert", "onnxruntime"], 0.05),
    ],
)
def test_real_models_keep_their_answers(data, name, backends, within):
    content = (data / "models" / name).read_bytes()
    for backend in backends:
        with Model.load(content).session(backend) as session:
            inputs = fill(session)
            session.run()
            assert_close(session.outputs, plain_litert(content, inputs), within)


def test_yolox_runs_on_ncnn_but_for_its_stepped_slices(data):
    content = (data / "models/yolox_nano_float16.tflite").read_bytes()
    with Model.load(content).session(["ncnn", "litert"]) as session:
        assert [(stage.backend, stage.operators) for stage in session.stages] == [
            ("litert", 6),
            ("ncnn", 609),
        ]
        (image,) = session.inputs.values()
        picture = cv2.imread(str(min((data / "pictures/gtsdb").glob("*.jpg"))))
        image[0] = cv2.resize(picture, (416, 416)).transpose(2, 0, 1)
        session.run()
        assert_close(session.outputs, plain_litert(content, dict(session.inputs)), 1e-3)


def test_onnx_runtime_binds_its_own_values_and_anything_that_speaks_dlpack(files):
    class Foreign:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    with Model.load(files / "m.onnx").session("onnxruntime") as session:
        inputs, values = fill(session), sys.modules["onnxruntime"].OrtValue
        first = values.ortvalue_from_shape_and_type([1, 8, 8, 4], np.float32)
        session.inputs["image"][...] = 0
        session.bind({"image": Foreign(inputs["image"]), "first": first})
        session.run()
        found = {"first": first.numpy(), "second": session.outputs["second"]}
        assert_close(found, plain_litert((files / "m.tflite").read_bytes(), inputs))
        with pytest.raises(ModelError, match=r"'second' is float32 \(1, 8\)"):
            session.bind({"second": first})
    with pytest.raises(ModelError, match="only a numpy array"):
        Model.load(files / "m.tflite").session().bind({"first": first})
