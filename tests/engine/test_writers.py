"""Every operator that a writer takes gives LiteRT's answer on every backend."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import BACKENDS, RELU, RELU6, SAME, VALID, Net, assert_close, fill, plain_litert

from roadcap.engine import Model

POOL = {"filterHeight": 3, "filterWidth": 2, "strideH": 2, "strideW": 2}
UNARY = ["ABS", "ELU", "EXP", "HARD_SWISH", "LOGISTIC", "NEG", "RELU", "RELU6", "RELU_N1_TO_1"]
UNARY += ["SQUARE", "TANH"]
STEP = {"strideH": 2, "strideW": 2}


def depthwise(n, x, times, **how):
    kernel, bias = n.weights(1, 3, 3, 8 * times), n.weights(8 * times)
    return n.op("DEPTHWISE_CONV_2D", x, kernel, bias, depthMultiplier=times, **how)


def positive(n, x):
    return n.op("ADD", n.op("RELU", x), n.constant(0.5, np.float32))


def transposed_conv(n, x, size, padding, sides):
    kernel = n.weights(3, size, size, 8)
    return n.op("TRANSPOSE_CONV", [1, *sides, 3], kernel, x, n.weights(3), padding=padding, **STEP)


def resize(kind, sides, **grid):
    return lambda n, x: n.op(f"RESIZE_{kind}", x, sides, **{"alignCorners": False, **grid})


# Each takes a 1x6x10x8 tensor that a convolution made, so that it meets the writers' own layout.
CASES = {
    "conv": lambda n, x: n.conv(x, 5, act=RELU),
    "conv, strided": lambda n, x: n.conv(x, 4, (5, 2), 2, act=RELU6),
    "conv, valid and dilated": lambda n, x: n.conv(x, 4, padding=VALID, dilationHFactor=2, act=2),
    "conv, grouped": lambda n, x: n.conv(x, 6, groups=2),
    "depthwise": lambda n, x: depthwise(n, x, 1, **STEP),
    "depthwise, multiplied": lambda n, x: depthwise(n, x, 2, strideH=1, strideW=1, act=RELU),
    "transposed conv, same": lambda n, x: transposed_conv(n, x, 3, SAME, (12, 20)),
    "transposed conv, valid": lambda n, x: transposed_conv(n, x, 3, VALID, (13, 21)),
    "connected": lambda n, x: n.op("FULLY_CONNECTED", x, n.weights(7, 480), None, act=RELU),
    "connected, rows": lambda n, x: n.op(
        "FULLY_CONNECTED", x, n.weights(3, 8), n.weights(3), keepNumDims=True
    ),
    "matrices": lambda n, x: n.op("BATCH_MATMUL", x, x, adjY=True),
    **{
        f"{kind}, padding {padding}": lambda n, x, k=kind, p=padding: n.op(k, x, padding=p, **POOL)
        for kind in ("MAX_POOL_2D", "AVERAGE_POOL_2D")
        for padding in (SAME, VALID)
    },
    **{
        kind: lambda n, x, k=kind: n.op(k, x)
        for kind in [
            "ABS",
            "ELU",
            "EXP",
            "HARD_SWISH",
            "LOGISTIC",
            "NEG",
            "RELU",
            "RELU6",
            "RELU_0_TO_1",
            "RELU_N1_TO_1",
            "SQUARE",
            "TANH",
        ]
    },
    **{k: lambda n, x, k=k: n.op(k, positive(n, x)) for k in ("LOG", "RSQRT", "SQRT", "FLOOR")},
    **{
        kind: lambda n, x, k=kind: n.op(k, positive(n, x), positive(n, n.conv(x, 8)))
        for kind in ["ADD", "DIV", "MAXIMUM", "MINIMUM", "MUL", "POW", "SQUARED_DIFFERENCE", "SUB"]
    },
    "by channel": lambda n, x: n.op("SUB", n.weights(8), n.op("MUL", x, n.weights(8), act=RELU)),
    "by column": lambda n, x: n.op("ADD", x, n.weights(10, 1)),
    "squeeze and excite": lambda n, x: n.op("MUL", x, n.op("MEAN", x, [1, 2], keepDims=True)),
    "across ranks": lambda n, x: n.op("ADD", x, n.op("MEAN", x, [1, 2])),
    "gelu": lambda n, x: n.op("GELU", x, approximate=False),
    "rough gelu": lambda n, x: n.op("GELU", x, approximate=True),
    "leaky": lambda n, x: n.op("LEAKY_RELU", x, alpha=0.1),
    "prelu": lambda n, x: n.op("PRELU", x, n.weights(1, 1, 8)),
    "softmax": lambda n, x: n.op("SOFTMAX", x, beta=0.5),
    "sum": lambda n, x: n.op("SUM", x, [1]),
    "max": lambda n, x: n.op("REDUCE_MAX", x, [-1], keepDims=True),
    "arg max": lambda n, x: n.op("ARG_MAX", x, 3, outputType=2, dtype=np.int32),
    "joined": lambda n, x: n.op("CONCATENATION", x, n.conv(x, 3), x, axis=-1),
    "joined by rows": lambda n, x: n.op("CONCATENATION", x, n.weights(1, 2, 10, 8), axis=1),
    "packed": lambda n, x: n.op("PACK", x, n.op("TANH", x), axis=1, valuesCount=2),
    "split": lambda n, x: n.op("SUB", *n.op("SPLIT", 3, x, count=2, numSplits=2)),
    "split unevenly": lambda n, x: n.op("SPLIT_V", x, [4, -1], 2, count=2, numSplits=2)[1],
    "slice": lambda n, x: n.op("SLICE", x, [0, 1, 2, 3], [1, 3, -1, 2]),
    "slice in steps": lambda n, x: n.op(
        "STRIDED_SLICE", x, [0, 1, 0, 0], [1, 0, -1, 8], [1, 2, 3, 1], endMask=2
    ),
    "slice, shrunk": lambda n, x: n.op(
        "STRIDED_SLICE", x, [0, -2], [0, 0], [1, 1], ellipsisMask=1, shrinkAxisMask=2
    ),
    "slice, backward": lambda n, x: n.op(
        "STRIDED_SLICE", x, [0] * 4, [0] * 4, [1, 1, 1, -1], beginMask=15, endMask=15
    ),
    "gather": lambda n, x: n.op("GATHER", x, [2, 1, 0], axis=3),
    "pad": lambda n, x: n.op("PAD", x, [[0, 0], [1, 2], [0, 3], [2, 0]]),
    "pad with a value": lambda n, x: n.op(
        "PADV2", x, [[0, 0], [1, 0], [2, 1], [0, 0]], n.constant(-3, np.float32)
    ),
    "reshape": lambda n, x: n.op("RESHAPE", x, [1, -1, 4]),
    "squeeze": lambda n, x: n.op("SQUEEZE", n.op("EXPAND_DIMS", x, 2), squeezeDims=[2]),
    "transpose": lambda n, x: n.op("TRANSPOSE", x, [0, 2, 3, 1]),
    "depth to space": lambda n, x: n.op("DEPTH_TO_SPACE", x, blockSize=2),
    "space to depth": lambda n, x: n.op("SPACE_TO_DEPTH", x, blockSize=2),
    "nearest": resize("NEAREST_NEIGHBOR", [12, 20], halfPixelCenters=True),
    "nearest, uneven": resize("NEAREST_NEIGHBOR", [7, 13]),
    "nearest, centred": resize("NEAREST_NEIGHBOR", [7, 13], halfPixelCenters=True),
    "nearest, cornered": resize("NEAREST_NEIGHBOR", [8, 14], alignCorners=True),
    "bilinear": resize("BILINEAR", [12, 20]),
    "bilinear, centred": resize("BILINEAR", [9, 20], halfPixelCenters=True),
    "bilinear, cornered": resize("BILINEAR", [9, 20], alignCorners=True),
}
LACKING = {
    "litert": set(),
    "openvino": {"slice, backward"},
    "onnxruntime": {"slice, backward"},
    "native": {"POW", "slice, backward"},
    "mnn": {"slice, backward", "nearest, centred"},
    "ncnn": {
        *("slice, backward", "slice in steps", "gather", "arg max", "matrices", "connected, rows"),
        *(
            "across ranks",
            "gelu",
            "rough gelu",
            "SQUARED_DIFFERENCE",
            "bilinear",
            "nearest, centred",
            "nearest, cornered",
        ),
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
def test_each_operator_runs_right_or_goes_to_the_next_backend(backend):
    net = Net()
    x = net.conv(net.input("x", 1, 6, 10, 3), 8, size=1)
    made, owners = {}, {}
    for case, build in CASES.items():
        known = len(net.operators)
        made[case] = build(net, x)
        owners |= {operator.outputs[0]: case for operator in net.operators[known:]}
    content = net.file(*made.values())
    model = Model.load(content)
    whole = [name for case, name in made.items() if case not in LACKING[backend]]
    within = 2e-3 if backend == "mnn" else 1e-4  # its Winograd convolutions are coarser
    with model.session(backend, branches=[whole]) as session:
        expected = plain_litert(content, fill(session))
        session.run()
        wrong = [
            owners.get(name, name)
            for name, array in session.outputs.items()
            if not np.allclose(array, expected[name], atol=within, rtol=1e-3)
        ]
        assert wrong == []
    for case in sorted(LACKING[backend]):
        with model.session([backend, "litert"], branches=[made[case]]) as session:
            fill(session)
            session.run()
            assert session.backend == f"{backend}+litert", case
            assert_close(session.outputs, {made[case]: expected[made[case]]})


@st.composite
def turned_networks(draw):
    """Transposes, with operators between them that do and don't care about the order of axes."""
    net = Net(draw(st.integers(0, 99)))
    made = [net.input("x", 1, 4, 6, 8)]
    for _ in range(draw(st.integers(1, 8))):
        x, axis = draw(st.sampled_from(made[-3:])), draw(st.integers(1, 3))
        twin = draw(
            st.sampled_from([m for m in made if net.tensors[m].shape == net.tensors[x].shape])
        )
        ends = [side - (at == axis and side > 1) for at, side in enumerate(net.tensors[x].shape)]
        steps = {
            "turn": ("TRANSPOSE", x, [0, *draw(st.permutations([1, 2, 3]))]),
            "add": ("ADD", x, twin),
            "scale": ("MUL", x, net.weights(net.tensors[x].shape[3])),
            "tanh": ("TANH", x),
            "pad": ("PAD", x, [[int(at == axis), 0] for at in range(4)]),
            "slice": ("SLICE", x, [0] * 4, ends),
        }
        step = draw(st.sampled_from([*steps, "turn", "conv", "join", "mean"]))
        if step == "conv":
            made.append(net.conv(x, 4))
        elif step == "join":
            made.append(net.op("CONCATENATION", x, twin, axis=axis))
        elif step == "mean":
            made.append(net.op("EXPAND_DIMS", net.op("MEAN", x, [axis]), draw(st.integers(1, 3))))
        else:
            made.append(net.op(*steps[step]))
    return net.file(*draw(st.lists(st.sampled_from(made[1:]), min_size=1, max_size=3, unique=True)))


@pytest.mark.parametrize("backend", ["onnxruntime", "ncnn"])
@settings(max_examples=80)
@given(turned_networks())
def test_any_mix_of_transposes_keeps_its_answers(backend, content):
    with Model.load(content).session(backend) as session:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(content, inputs))
