"""Optimising changes what a model costs, and keeps its answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import RELU, SAME, VALID, Net, assert_close, fill, noise, plain_litert, two_branches

from roadcap.engine import Model, ModelError
from roadcap.engine.compiler.prepare import prepared
from roadcap.engine.graph.formats import tflite
from roadcap.engine.pixels import Pixels
from roadcap.engine.tools.optimising import Data, optimise
from roadcap.engine.tools.reshaping import Changes
from roadcap.engine.tools.samples import Arrays


def optimised(content, data=None, **changes):
    return optimise(Model.load(content), Changes(**changes), data, lambda *_: None)


def kinds(content):
    return [operator.kind for operator in tflite.read(content).operators]


def inputs_for(content, seed=0):
    with Model.load(content).session() as session:
        return fill(session, seed)


def samples(content, count=12):
    return Data([Arrays(str(seed), inputs_for(content, seed)) for seed in range(count)])


@st.composite
def chains(draw):
    net = Net(draw(st.integers(0, 99)))
    made = [net.input("x", 1, 9, 8, 3)]
    for _ in range(draw(st.integers(2, 8))):
        x, step = made[-1], draw(st.sampled_from(["conv", "conv", "affine", "affine", "other"]))
        *sides, channels = net.tensors[x].shape[1:]
        if step == "conv":
            padding = draw(st.sampled_from([SAME, VALID])) if min(sides) > 4 else SAME
            how = {"padding": padding, "strideH": 1, "strideW": draw(st.integers(1, 2))}
            depthwise = (
                "DEPTHWISE_CONV_2D",
                x,
                net.weights(1, 3, 3, channels),
                net.weights(channels),
            )
            deep = draw(st.booleans())
            made.append(
                net.conv(x, 3, padding=padding)
                if deep
                else net.op(*depthwise, depthMultiplier=1, **how)
            )
        elif step == "affine":
            value = net.constant(
                net.rng.uniform(0.5, 2, draw(st.sampled_from([(), channels]))), np.float32
            )
            kind = draw(st.sampled_from(["ADD", "SUB", "MUL", "DIV"]))
            pair = (value, x) if kind != "DIV" and draw(st.booleans()) else (x, value)
            made.append(net.op(kind, *pair, act=draw(st.sampled_from([0, 0, RELU]))))
        else:
            others = [
                ("RELU6", x),
                ("PAD", x, [[0, 0], [1, 1], [1, 1], [0, 0]]),
                ("TRANSPOSE", x, [0, 2, 1, 3]),
            ]
            kind, *rest = draw(st.sampled_from([*others, ("GATHER", x, [1, 2, 0])]))
            made.append(net.op(kind, *rest, **({"axis": 3} if kind == "GATHER" else {})))
    return net.file(*dict.fromkeys([made[-1], draw(st.sampled_from(made[1:]))]))


@given(chains())
def test_fusing_any_chain_keeps_its_answers(content):
    inputs = inputs_for(content)
    assert_close(plain_litert(optimised(content)[0], inputs), plain_litert(content, inputs))


@st.composite
def moves(draw):
    """Transposes, reshapes and joins of 24 values, or of twice as many."""
    net = Net()
    x = net.input("x", 2, 3, 4)
    for kind in draw(st.lists(st.sampled_from("TTRRJ"), min_size=2, max_size=6)):
        shape = net.tensors[x].shape
        if kind == "T":
            x = net.op("TRANSPOSE", x, draw(st.permutations(range(len(shape)))))
        elif kind == "J":
            x = net.op(
                "CONCATENATION", x, net.op("NEG", x), axis=draw(st.integers(0, len(shape) - 1))
            )
        else:
            sides = [int(np.prod(shape))]
            for _ in range(draw(st.integers(0, 3))):
                side = draw(st.sampled_from([n for n in (1, 2, 3, 4, 6) if not sides[-1] % n]))
                sides[-1:] = side, sides[-1] // side
            x = net.op("RESHAPE", x, sides)
    return net.file(x)


@given(moves())
def test_putting_transposes_off_leaves_each_value_in_its_place(content):
    inputs = inputs_for(content)
    for changed in (optimised(content)[0], tflite.write(prepared(tflite.read(content)))):
        assert_close(plain_litert(changed, inputs), plain_litert(content, inputs))


def test_an_optimised_sequence_model_can_still_take_a_batch():
    """Its batch lies second for a while, as PyTorch has it."""
    net = Net()
    steps = net.op("TRANSPOSE", net.input("x", 1, 6, 4), [1, 0, 2])
    dense = net.op("FULLY_CONNECTED", steps, net.weights(5, 4), net.weights(5), keepNumDims=True)
    content = net.file(net.op("TRANSPOSE", dense, [1, 0, 2], name="y"))
    batched = optimised(optimised(content)[0], batch=2)[0]
    assert plain_litert(batched, inputs_for(batched))["y"].shape == (2, 6, 5)


@pytest.fixture
def exported():
    """As a converter leaves a PyTorch model: channels first, unfused, and with sizes baked in."""
    net = Net()
    padded = net.op("PAD", net.input("x", 1, 3, 16, 16), [[0, 0], [0, 0], [1, 1], [1, 1]])
    conv = net.op(
        "TRANSPOSE",
        net.conv(net.op("TRANSPOSE", padded, [0, 2, 3, 1]), 8, padding=VALID),
        [0, 3, 1, 2],
    )
    normed = net.op("ADD", net.op("MUL", conv, net.weights(8, 1, 1)), net.weights(8, 1, 1))
    trunk = net.op("TRANSPOSE", net.op("RELU", normed), [0, 2, 3, 1], name="trunk")
    net.op("TANH", trunk, name="unused")
    half = net.op("STRIDED_SLICE", trunk, [0] * 4, [1, 16, 16, 8], [1, 2, 2, 1])
    back = net.op("RESIZE_NEAREST_NEIGHBOR", half, [16, 16], alignCorners=False)
    rows = net.op("RESHAPE", net.op("ADD", back, trunk), [1, 512, 4], name="rows")
    whole = {"filterHeight": 16, "filterWidth": 16, "strideH": 16, "strideW": 16}
    return net.file(rows, net.op("AVERAGE_POOL_2D", trunk, padding=VALID, name="mean", **whole))


def test_an_exported_model_is_fused_and_pruned(exported):
    content, report = optimised(exported)
    assert kinds(content)[:4] == ["PAD", "TRANSPOSE", "CONV_2D", "STRIDED_SLICE"]
    assert report.operators == (14, 8)
    inputs = inputs_for(exported)
    assert_close(plain_litert(content, inputs), plain_litert(exported, inputs))


def test_a_new_size_and_batch_carry_through_baked_in_shapes(exported):
    content, report = optimised(exported, size=(24, 8), batch=2)
    assert report.outputs == {"rows": "float32 2x384x4", "mean": "float32 2x1x1x8"}
    inputs = inputs_for(content)
    trunk = plain_litert(optimised(exported, outputs=["trunk"], size=(24, 8), batch=2)[0], inputs)[
        "trunk"
    ]
    rows = (trunk + trunk[:, ::2, ::2].repeat(2, axis=1).repeat(2, axis=2)).reshape(2, -1, 4)
    assert_close(
        plain_litert(content, inputs), {"rows": rows, "mean": trunk.mean((1, 2), keepdims=True)}
    )


def test_a_model_that_works_out_its_own_shapes_runs_elsewhere_at_any_size():
    net = Net()
    x = net.conv(net.input("x", 1, 4, 4, 3), 4)
    sides = net.op(
        "STRIDED_SLICE",
        shape := net.op("SHAPE", x, outType=2, dtype=np.int32),
        [1],
        [3],
        [1],
        dtype=np.int32,
    )
    doubled = net.op("MUL", sides, [2, 2], dtype=np.int32)
    net.op("RESIZE_BILINEAR", x, [8, 8], name="y", halfPixelCenters=True)
    net.operators[-1] = type(net.operators[-1])(
        **{**vars(net.operators[-1]), "inputs": (x, doubled)}
    )
    content = net.file("y")
    assert shape in tflite.read(content).tensors
    with Model.load(content).session("ncnn", input_shapes={"x": (1, 6, 10, 3)}) as session:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(content, inputs))


def test_two_halves_of_a_cut_make_the_whole(exported):
    first, second = (optimised(exported, **{end: ["trunk"]})[0] for end in ("outputs", "inputs"))
    inputs = inputs_for(exported)
    assert_close(plain_litert(second, plain_litert(first, inputs)), plain_litert(exported, inputs))
    with pytest.raises(ModelError, match="no tensor is named 'trunc'"):
        optimised(exported, outputs=["trunc"])


@pytest.mark.parametrize(("mean", "left"), [((0.0,), []), ((120.0, 110.0, 100.0), ["SUB"])])
def test_mean_scale_and_colour_fold_into_the_model(exported, mean, left):
    scale = (0.017, 0.018, 0.019)
    content, report = optimised(exported, pixels=Pixels(True, mean, scale))
    assert report.inputs == {"x": "uint8 1x16x16x3"}
    assert kinds(content)[: 2 + len(left)] == ["CAST", *left, "CONV_2D"]
    bgr = noise(np.empty((1, 16, 16, 3), np.uint8))
    prepared = ((bgr[..., ::-1] - mean) * scale).transpose(0, 3, 1, 2).astype(np.float32)
    assert_close(plain_litert(content, {"x": bgr}), plain_litert(exported, {"x": prepared}))


@pytest.mark.parametrize(("how", "share", "within"), [("fp16", 0.6, 0.005), ("int8", 0.4, 0.06)])
def test_smaller_numbers_make_a_smaller_file_with_the_same_ends(how, share, within):
    original = tflite.write(two_branches(width=64))
    content, _ = optimised(original, samples(original), **{how: True})
    assert len(content) < share * len(original)
    for backend in ("litert", "onnxruntime"):
        with Model.load(content).session(backend) as session:
            inputs = fill(session, 99)
            session.run()
            assert_close(session.outputs, plain_litert(original, inputs), within)


@pytest.fixture
def touchy():
    """One layer's output has a channel a thousand times the others, which the next one ignores."""
    net = Net()
    x = net.conv(net.conv(net.input("x", 1, 8, 8, 3), 8, act=RELU), 8, act=RELU)
    loud = net.conv(x, 8, name="loud")
    net.tensors[net.operators[-1].inputs[1]].data[0] *= 1000
    after = net.conv(loud, 8, name="after", act=RELU)
    net.tensors[net.operators[-1].inputs[1]].data[..., 0] = 0
    return net.file(net.conv(after, 4, name="y"))


def test_only_the_sensitive_layers_stay_float_to_keep_the_accuracy(touchy):
    _, blind = optimised(touchy, samples(touchy), int8=True)
    content, careful = optimised(touchy, samples(touchy), int8=True, max_drop=0.05)
    assert blind.accuracy["y agreement"][1] < 0.5
    assert (sorted(careful.float_layers), careful.int8_layers) == (["after", "loud"], 3)
    assert careful.accuracy["y agreement"][1] >= 0.95
    inputs = inputs_for(touchy, 99)
    assert_close(plain_litert(content, inputs), plain_litert(touchy, inputs), within=0.05)


def test_it_refuses_if_nothing_keeps_the_accuracy(touchy):
    with pytest.raises(ModelError, match=r"least sensitive layer in INT8, y agreement is 0\.9"):
        optimised(touchy, samples(touchy), int8=True, max_drop=0.0001)
