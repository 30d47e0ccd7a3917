"""Sound files that are easy to run wrongly."""

import shutil

import numpy as np
import onnx
import pytest
from networks import Net, assert_close, fill, plain_litert, two_branches

from roadcap.engine import Model, ModelError, forecast
from roadcap.engine.graph import Operator, Tensor
from roadcap.engine.graph.formats import onnx as onnx_writer
from roadcap.engine.graph.formats import tflite

CONTENT = tflite.write(two_branches())
PARAM = """7767517
2 2
Input in0 0 1 in0
{kind} first 1 1 in0 out0 0=16 1=3 11=3 3=2 4=1 6=432
"""


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["onnxruntime", "openvino", "mnn"])
def test_weights_beside_an_onnx_file_are_run_and_sealed_with_it(roadcap, tmp_path, backend):
    whole = onnx.load_model_from_string(onnx_writer.write(two_branches()))
    path, key = tmp_path / "m.onnx", tmp_path / "key"
    onnx.save(whole, path, save_as_external_data=True, location="m.data", size_threshold=200)
    roadcap("model", "encrypt", path, "-o", tmp_path / "m.enc", "--key-file", key, "--new-key")
    sessions = [Model.load(path).session(backend)]
    (tmp_path / "m.data").unlink()
    sessions.append(Model.load(tmp_path / "m.enc", key=key.read_bytes()).session(backend))
    for session in sessions:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(CONTENT, inputs), 1e-3)
    with pytest.raises(ModelError, match="weights are in another file"):
        Model.load(path.read_bytes())
    assert "Put their file" in roadcap.refusal(
        "model", "encrypt", path, "-o", tmp_path / "again.enc", "--key-file", key
    )


def test_an_onnx_output_whose_size_varies_is_refused_on_loading():
    make = onnx.helper
    ends = [
        [make.make_tensor_value_info(*end)]
        for end in (("x", onnx.TensorProto.FLOAT, [1, 4]), ("y", onnx.TensorProto.INT64, [2, None]))
    ]
    graph = make.make_graph([make.make_node("NonZero", ["x"], ["y"])], "main", *ends)
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 17)], ir_version=8)
    with pytest.raises(ModelError, match="shape varies"):
        Model.load(model.SerializeToString()).session("onnxruntime")


def test_a_tflite_that_sizes_tensors_as_it_runs_falls_back_whole():
    net = Net()
    level = net.op("RELU", net.input("x", 1, 8))
    for kind, inputs, name, shape, dtype in [
        ("GREATER", (level, net.constant(0.5, np.float32)), "over", (1, 8), bool),
        ("WHERE", ("over",), "where", (1, 2), np.int64),
        ("CAST", ("where",), "places", (1, 2), np.float32),
    ]:
        net.tensors[name] = Tensor(shape, np.dtype(dtype))
        net.operators.append(Operator(kind, inputs, (name,), None, {}))
    content = net.file(net.op("SUM", "places", [0], keepDims=True))
    with Model.load(content).session(["openvino", "litert"]) as session:
        for seed in range(3):
            inputs = fill(session, seed)
            session.run()
            assert_close(session.outputs, plain_litert(content, inputs))
        assert session.stages[0].fell_back


@pytest.mark.parametrize(
    ("kind", "shape", "message"),
    [
        ("Convolution", None, "doesn't fix the shape of 'in0'"),
        ("Convolution", (1, 64, 64, 3), "Give 1 x 3 x H x W"),
        ("ConvolutionDepthWise", (1, 4000, 64, 3), "doesn't run on"),
        ("Convolve", (1, 3, 64, 64), "no layer 'Convolve'"),
    ],
)
def test_a_param_file_with_a_wrong_shape_or_layer_is_refused(kind, shape, message):
    model = Model.load(PARAM.format(kind=kind).encode(), weights=bytes(4 + 4 * 432))
    with pytest.raises(ModelError, match=message):
        model.session("ncnn", input_shapes=shape and {"in0": shape})


def test_a_file_that_is_overwritten_is_refused_and_its_sessions_go_on(tmp_path):
    path, other = tmp_path / "m.tflite", tmp_path / "other.tflite"
    path.write_bytes(CONTENT)
    other.write_bytes(CONTENT[:100])
    model = Model.load(path)
    with model.session() as session:
        shutil.copyfile(other, path)
        with pytest.raises(ModelError, match=r"m\.tflite: the file was overwritten"):
            model.session("openvino")
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(CONTENT, inputs))


def test_a_forecast_names_the_model_that_fails_its_trial(tmp_path):
    (tmp_path / "m.onnx").write_bytes(onnx_writer.write(two_branches()))
    models = {
        "good": (Model.load(CONTENT), {"requests": 1}),
        "bad": (Model.load(tmp_path / "m.onnx"), {"backend": "onnxruntime:nowhere"}),
    }
    with pytest.raises(ModelError, match=r"m\.onnx: .*no device"):
        forecast(models)
