"""An .onnx model, read into the graph, gives ONNX Runtime's answers on the other backends."""

import numpy as np
import onnx
import pytest
from networks import assert_close, fill
from onnx import numpy_helper, parser

from roadcap.engine import Model, ModelError, Place
from roadcap.pipelines.perception.cards import CardedModel

WEIGHTS = {"k": (6, 4, 3, 3), "g": (6, 2, 2, 3), "d": (8, 1, 5, 5), "t": (4, 3, 3, 3), "m": (10, 7)}
WEIGHTS |= {"b3": (3,), "b4": (4,), "b6": (6,), "b10": (10,), "each": (4, 1, 1)}
BODIES = {
    "convolutions": """
        a = Conv <pads = [1, 1, 1, 1], strides = [2, 2]> (x, k, b6)
        b = Conv <group = 2, auto_pad = "SAME_LOWER"> (x, g)
        c = Conv <group = 4, pads = [4, 3, 4, 2], dilations = [2, 1]> (x, d)
        y = ConvTranspose <strides = [2, 2], pads = [1, 1, 0, 0], output_padding = [1, 0]>
            (x, t, b3)
    """,
    "pools": """
        a = MaxPool <kernel_shape = [3, 3], strides = [2, 2], ceil_mode = 1> (x)
        b = AveragePool <kernel_shape = [3, 3], pads = [1, 1, 1, 1], count_include_pad = 1> (x)
        c = AveragePool <kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (x)
        y = GlobalAveragePool (x)
    """,
    "resizes": """
        twice = Constant <value = float[4] {1, 1, 2, 2}> ()
        a = Resize (x, , twice)
        b = Resize <mode = "linear"> (x, , twice)
        fine = SpaceToDepth <blocksize = 2> (x)
        c = DepthToSpace <blocksize = 2, mode = "CRD"> (fine)
        y = DepthToSpace <blocksize = 2> (fine)
    """,
    "awkward forms": """
        sizes = Constant <value = int64[4] {1, 4, 58, 46}> ()
        wide = Constant <value = int64[4] {1, 4, 8, 14}> ()
        c = Resize <coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">
            (x, , , wide)
        a = Resize <coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">
            (c, , , sizes)
        root = Constant <value_float = 1.4142135> ()
        one = Constant <value_float = 1.0> ()
        half = Constant <value_float = 0.5> ()
        scaled = Div (x, root)
        odd = Erf (scaled)
        twice = Add (odd, one)
        gate = Mul (half, twice)
        b = Mul (x, gate)
        y = ReduceMean <keepdims = 0> (x)
    """,
    "norms": """
        positive = Abs (b4)
        a = BatchNormalization (x, b4, b4, b4, positive)
        b = InstanceNormalization (x, b4, b4)
        c = LayerNormalization (x, b10, b10)
        y = Softmax <axis = 1> (x)
    """,
    "activations": """
        root = Constant <value_float = 1.4142135> ()
        one = Constant <value_float = 1.0> ()
        scaled = Div (x, root)
        odd = Erf (scaled)
        gate = Add (odd, one)
        a = Mul (x, gate)
        b = HardSigmoid (x)
        c = Clip (x, , one)
        y = PRelu (x, each)
    """,
    "shapes": """
        sides = Shape <end = 2> (x)
        rest = Constant <value = int64[1] {-1}> ()
        shape = Concat <axis = 0> (sides, rest)
        flat = Reshape (x, shape)
        turned = Transpose <perm = [0, 2, 1]> (flat)
        a = MatMul (flat, turned)
        b = MatMul (x, m)
        halves = Constant <value = int64[2] {3, 7}> ()
        c, other = Split <axis = -1> (x, halves)
        y = Gather <axis = 2> (other, rest)
    """,
}


def onnx_model(body, shape="1, 4, 8, 10", outputs="abcy"):
    ends = ", ".join(f"float[] {name}" for name in outputs)
    head = f'<ir_version: 8, opset_import: ["": 17]> net (float[{shape}] x) => ({ends})'
    model, rng = parser.parse_model(f"{head} {{ {body} }}"), np.random.default_rng(0)
    for name, sides in WEIGHTS.items():
        values = rng.normal(0, 0.3, sides).astype(np.float32)
        model.graph.initializer.append(numpy_helper.from_array(values, name))
    return onnx.shape_inference.infer_shapes(model, data_prop=True).SerializeToString()


def answers(model, backend, **arguments):
    with model.session(backend, **arguments) as session:
        fill(session)
        session.run()
        return {name: value.copy() for name, value in session.outputs.items()}


@pytest.mark.parametrize("backend", ["litert", pytest.param("native", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", BODIES)
def test_each_group_of_operators_agrees(backend, name):
    model = Model.load(onnx_model(BODIES[name]))
    assert_close(answers(model, backend), answers(model, "onnxruntime"))


@pytest.mark.slow
def test_the_text_reader_compiles_at_a_given_shape(compiler):
    model = Model.load(CardedModel("text_reader").path)
    shapes = {"input_shapes": {"x": (1, 3, 48, 96)}}
    assert_close(answers(model, "native", **shapes), answers(model, "onnxruntime", **shapes), 5e-3)


def test_a_part_can_be_placed_on_another_backend():
    model = Model.load(onnx_model("a = Conv (x, k) y = Relu (a)", outputs="y"))
    with model.session("onnxruntime", place=[Place("litert", after=["a"])]) as session:
        assert [stage.backend for stage in session.stages] == ["onnxruntime", "litert"]


def test_what_cant_be_read_is_named_and_runs_whole():
    model = Model.load(onnx_model("a = Sin (x) y = Cos (a)", outputs="y"))
    with pytest.raises(ModelError, match="lacks Sin, Cos"):
        model.session("litert")
    assert_close(answers(model, ["litert", "onnxruntime"]), answers(model, "onnxruntime"))


@pytest.mark.slow
def test_the_tools_take_it_once_its_shape_is_given(roadcap, tmp_path):
    (path := tmp_path / "a.onnx").write_bytes(onnx_model("y = Conv (x, k)", "1, 4, H, W", "y"))
    found = roadcap("model", "inspect", path)
    assert found["inputs"] == {"x": "float32 1x4x?x?"}
    assert "--shape x=1x4x?x?" in found["no_graph"]
    shape = ("--shape", "x=1x4x6x6")
    assert roadcap("model", "inspect", path, *shape)["macs"] == 4 * 4 * 6 * 4 * 9
    roadcap("model", "optimize", path, *shape, "-o", out := tmp_path / "a.tflite")
    own = answers(Model.load(path), "onnxruntime", input_shapes={"x": (1, 4, 6, 6)})
    assert_close(answers(Model.load(out), "litert"), own)
    assert "a.c" in roadcap("model", "compile", path, *shape, "-o", tmp_path / "c")["files"]
