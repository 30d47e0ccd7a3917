"""Compiled models give the answers of LiteRT's reference kernels."""

import os

import numpy as np
import pytest
from c_programs import SANITISED, THREADS, build, run
from networks import Net
from random_graphs import assert_same, random_model, reference

from roadcap.engine import Model
from roadcap.engine.compiler.targets import TARGETS, usable

SEEDS = int(os.environ.get("ROADCAP_SEEDS", "1"))  # for each instruction set
EMULATED = {"avx2": ["qemu-x86_64", "-cpu", "max"], "neon": ["qemu-aarch64"]}


def agrees(content, **arguments):
    inputs, expected = reference(content)
    with Model.load(content).session("native", **arguments) as session:
        session.bind(inputs)
        session.run()
        assert_same(session.outputs, expected)


@pytest.mark.parametrize("int8", [False, True])
def test_a_random_graph_agrees(compiler, int8):
    agrees(random_model(1000, int8))


@pytest.mark.slow
@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize(
    "target", [n for n, t in TARGETS.items() if t in usable() or n in EMULATED]
)
def test_random_graphs_agree_on_each_instruction_set(program, tmp_path, target, seed, int8):
    """Optimised on three threads, and then under the sanitisers, which emulators can't hold."""
    content = random_model(len(TARGETS) * seed + list(TARGETS).index(target), int8)
    inputs, expected = reference(content)
    here = TARGETS[target] in usable()
    cc = program("gcc" if here else f"{TARGETS[target].machine}-linux-gnu-gcc")
    launcher = [] if here else [program(EMULATED[target][0]), *EMULATED[target][1:]]
    checked = SANITISED if here else ["-Os", "-static"]
    for flags in ([*THREADS, "-DTHREADS=3", "-static"], checked):
        build(content, tmp_path, target, *flags, cc=cc)
        assert_same(run(tmp_path, inputs, expected, *launcher), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "yolox_nano_float16",
        "mlperf-tiny/kws_ref_model",
        "mlperf-tiny/pretrainedResnet",
        "mlperf-tiny/pretrainedResnet_quant",
    ],
)
def test_real_models_agree(compiler, data, name):
    agrees((data / f"models/{name}.tflite").read_bytes(), threads=2)


def test_ends_that_share_their_values_each_get_them(compiler):
    net = Net()
    a, b = net.input("a", 2, 6), net.input("b", 1, 6)
    total = net.op("ADD", a, b, name="total")
    turned = net.op("TRANSPOSE", net.weights(6, 4), [1, 0])
    ends = [
        total,
        net.op("RESHAPE", total, [3, 4], name="again"),
        net.op("RESHAPE", a, [12], name="input"),
        net.op("TANH", net.weights(3), name="constant"),
        net.op("FULLY_CONNECTED", total, turned, None, keepNumDims=False, name="dense"),
    ]
    agrees(net.file(*ends))


def test_each_of_many_outputs_can_be_asked_for(compiler):
    net = Net()
    made = [net.input("x", 1, 3)]
    for _ in range(35):
        made.append(net.op("ADD", made[-1], made[0]))
    with Model.load(net.file(*made[1:])).session("native") as session:
        session.inputs["x"][...] = 1
        for times in (3, 33, 36):
            session.run([made[times - 1]])
            np.testing.assert_array_equal(session.outputs[made[times - 1]], [[times] * 3])


def test_fast_math_leaves_exponentials_right(compiler, tmp_path):
    net = Net()
    x = net.input("x", 1, 10)
    content = net.file(net.op("SOFTMAX", x, beta=1.0), net.op("TANH", x), net.op("EXP", x))
    inputs, expected = reference(content)
    build(content, tmp_path, "host", "-ffast-math", cc=compiler)
    assert_same(run(tmp_path, inputs, expected), expected)


def test_a_reduction_takes_axes_that_lie_apart(compiler):
    """A transpose is put off, so it can part axes that are neighbours in the file."""
    net = Net()
    x = net.input("x", 2, 3, 4, 5)
    turned = net.op("TRANSPOSE", x, [0, 1, 3, 2])
    ends = [
        net.op("MEAN", turned, [1, 2], keepDims=True),
        net.op("SUM", x, [0, 2]),
        net.op("REDUCE_MAX", x, [0, 1, 3], keepDims=True),
    ]
    agrees(net.file(*ends))
