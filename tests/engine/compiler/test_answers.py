"""Compiled models give the answers of LiteRT's reference kernels."""

import os
import re
import struct
from dataclasses import replace
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from c_programs import BOARD, CORTEX_M, EXAMPLES, SANITISED, START_UP, THREADS, build, run
from networks import RELU, VALID, Net
from random_graphs import assert_same, random_model, reference
from scipy.special import expit

from roadcap.engine import Model
from roadcap.engine.compiler.reference import evaluated
from roadcap.engine.compiler.targets import TARGETS, usable
from roadcap.engine.graph import Operator, Quantisation, Tensor
from roadcap.engine.graph.formats import tflite
from roadcap.engine.tools.compiling import to_c

SEEDS = int(os.environ.get("ROADCAP_SEEDS", "8"))  # for each instruction set, and each type
EMULATED = {"avx2": ["qemu-x86_64", "-cpu", "max"]}
EMULATED |= {name: ["qemu-aarch64"] for name in ("neon", "neondot", "neoni8mm")}
ONLY_INT8 = ("neondot", "neoni8mm", "avx512vnni", "avxvnni")  # Their floats are another's.
CASES = [
    (name, int8)
    for name, target in TARGETS.items()
    for int8 in (False, True)
    if (target in usable() or name in EMULATED) and (int8 or name not in ONLY_INT8)
]
PLAIN_X86 = Path(__file__).with_name("plain_x86.h")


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
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize(("target", "int8"), CASES)
def test_random_graphs_agree_on_each_instruction_set(program, tmp_path, target, seed, int8):
    content = random_model(len(TARGETS) * seed + list(TARGETS).index(target), int8)
    agrees_in_c(program, tmp_path, target, content)


def agrees_in_c(program, tmp_path, target, content):
    """Optimised on three threads, and then under the sanitisers, which emulators can't hold."""
    inputs, expected = reference(content)
    here = TARGETS[target] in usable()
    cc = program("gcc" if here else f"{TARGETS[target].machine}-linux-gnu-gcc")
    launcher = [] if here else [program(EMULATED[target][0]), *EMULATED[target][1:]]
    checked = SANITISED if here else ["-Os", "-static"]
    for flags in ([*THREADS, "-DTHREADS=3", "-static"], checked):
        build(content, tmp_path, target, *flags, cc=cc)
        assert_same(run(tmp_path, inputs, expected, *launcher), expected)


def heavy_layers():
    """They have FP16 weights and odd sizes, and are larger than a random graph's."""
    net = Net()
    x = net.input("x", 1, 11, 53, 37)
    halved = net.conv(x, 70, stride=2, act=RELU)
    gated = net.op("HARD_SWISH", net.conv(halved, 203, size=1))
    ends = [
        net.op("ADD", halved, net.conv(net.conv(x, 24, size=1), 70, stride=2)),
        net.op("ADD", halved, net.conv(gated, 70, size=1)),
        net.conv(net.input("wide", 1, 6, 250, 32), 48, stride=2, padding=VALID),
        net.conv(x, 21, size=5),
    ]
    for name, tensor in net.tensors.items():
        if tensor.data is not None:
            net.tensors[name] = replace(tensor, data=np.float32(np.float16(tensor.data)))
    return net.file(*ends)


def test_heavy_layers_take_the_faster_forms():
    files = to_c(Model.load(heavy_layers()), "avx2", "net", {})[0]
    assert files["net.c"].count(b"rc_winograd_strided(") == 3
    assert files["net.c"].count(b".widens_once") == 3


@pytest.mark.slow
@pytest.mark.parametrize("target", [name for name, int8 in CASES if not int8])
def test_heavy_layers_agree_on_each_instruction_set(program, tmp_path, target):
    agrees_in_c(program, tmp_path, target, heavy_layers())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_graphs_agree_on_a_cortex_m(program, tmp_path, seed):
    """The example's part is given all of the board's memory."""
    inputs, expected = reference(content := random_model(500 + seed, int8=seed % 4 > 0))
    layout = (EXAMPLES / "cortex_m.ld").read_text().replace("= 1M", "= 4M").replace("128K", "4M")
    (tmp_path / "board.ld").write_text(layout)
    flags = *CORTEX_M, "-O2", "-mfloat-abi=hard", *START_UP, "-T", "board.ld"
    build(content, tmp_path, "armdsp", *flags, cc=program("arm-none-eabi-gcc"))
    assert_same(run(tmp_path, inputs, expected, program("qemu-system-arm"), *BOARD), expected)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("target", "int8"),
    [("avx512", False), ("avx512", True), ("avx512vnni", True), ("avxvnni", True)],
)
def test_what_qemu_lacks_assembles_and_agrees_in_plain_c(program, tmp_path, target, int8, seed):
    """On a CPU that has them, the test of each instruction set runs the real instructions."""

    def in_plain_c(found):
        name, operands = found[1], re.split(r'\s*[:,]\s*"[=+\w]+"', found[2])[1:]
        is_known = f"#define {name}(" in PLAIN_X86.read_text()
        return f"{name}({', '.join(operands)});" if is_known else found[0]

    def edited(files):
        statement = r'__asm__\("(?:%{vex%} )?(\w+)[^"]*"( :.*)\);'
        hint = '__asm__ volatile("" : "+v"(sum));'  # It only guides the choice of registers.
        texts = {name: text.decode().replace(hint, "") for name, text in files.items()}
        return {name: re.sub(statement, in_plain_c, text) for name, text in texts.items()}

    inputs, expected = reference(content := random_model(600 + 10 * seed + len(target), int8))
    cc = program("x86_64-linux-gnu-gcc")
    build(content, tmp_path, target, "-O1", cc=cc)
    only_avx2 = "-mno-avx512f", "-mno-avxvnni", "-include", PLAIN_X86, "-w", "-Wno-psabi"
    build(content, tmp_path, target, *only_avx2, "-O0", "-static", "-lm", cc=cc, edit=edited)
    assert_same(run(tmp_path, inputs, expected, program("qemu-x86_64"), "-cpu", "max"), expected)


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


@pytest.mark.parametrize(("scale", "zero_point"), [(1.0, -128), (1.7, -100)])
def test_a_picture_is_quantised_from_its_bytes(compiler, scale, zero_point):
    net = Net()
    pixels = net.op("CAST", net.input("x", 1, 9, 37, 3, dtype=np.uint8))
    steps = net.op("QUANTIZE", pixels, dtype=np.int8)
    own = Quantisation(np.float32([scale]), np.int64([zero_point]))
    net.tensors[steps] = replace(net.tensors[steps], quantisation=own)
    agrees(net.file(steps))


@pytest.mark.parametrize("target", ["host", "portable"])
def test_int8_sums_are_exact_for_every_pair_of_values(compiler, target):
    """The last scales put many pairs exactly between two results."""
    net, draw = Net(), np.random.default_rng(0)
    pairs = np.mgrid[-128:128, -128:128].astype(np.int8)
    scales = [*(0.02 * draw.lognormal(0, 1, (10, 3))), (0.5, 0.25, 1.0), (0.1, 0.1, 0.2)]
    inputs, ends = {}, []
    for at, three in enumerate(scales):
        a, b = (net.input(f"{name}{at}", 256, 256, dtype=np.int8) for name in "ab")
        inputs |= {a: pairs[0], b: pairs[1]}
        kind = "SUB" if at % 3 == 1 else "ADD"
        ends.append(net.op(kind, a, b, dtype=np.int8, fusedActivationFunction=at % 2))
        for name, scale in zip((a, b, ends[-1]), three, strict=True):
            own = Quantisation(np.float32([scale]), draw.integers(-128, 100, 1))
            net.tensors[name] = replace(net.tensors[name], quantisation=own)
    expected = evaluated(tflite.read(content := net.file(*ends)), *inputs.values())
    with Model.load(content).session("native", options={"native": {"target": target}}) as session:
        session.bind(inputs)
        session.run()
        np.testing.assert_array_equal(list(session.outputs.values()), expected)


@pytest.mark.parametrize("kind", ["SILU", "LOGISTIC"])
def test_the_logistic_function_holds_far_from_zero(compiler, kind):
    net = Net()
    values = np.float32([np.outer([-1, 1], np.geomspace(1e-9, 1e9, 800)).ravel()])
    gate = net.op("LOGISTIC", x := net.input("x", *values.shape))
    end = net.op("MUL", x, gate) if kind == "SILU" else gate
    true = expit(values.astype(float)) * (values if kind == "SILU" else 1)
    with Model.load(net.file(end)).session("native") as session:
        session.bind({"x": values})
        session.run()
        np.testing.assert_allclose(session.outputs[end], true, rtol=1e-5, atol=1e-20)


def test_a_pytorch_detectors_first_and_last_moves_agree_and_need_little_room(compiler):
    """Its picture is cut into four, and its levels' channels are flattened and joined."""
    net = Net()
    x = net.input("x", 1, 3, 64, 64)
    corners = [(0, 0, row, column) for row in (0, 1) for column in (0, 1)]
    parts = [net.op("STRIDED_SLICE", x, at, [1, 3, 64, 64], [1, 1, 2, 2]) for at in corners]
    level, flat = net.op("TRANSPOSE", net.op("CONCATENATION", *parts, axis=1), [0, 2, 3, 1]), []
    for side in (16, 8):
        level = net.conv(level, 4, stride=2)
        heads = [net.op("TRANSPOSE", net.conv(level, n), [0, 3, 1, 2]) for n in (1, 4)]
        flat.append(net.op("RESHAPE", net.op("CONCATENATION", *heads, axis=1), [1, 5, side**2]))
    content = net.file(net.op("TRANSPOSE", net.op("CONCATENATION", *flat, axis=2), [0, 2, 1]))
    agrees(content)
    assert to_c(Model.load(content), "host", "net", {})[1].arena < net.tensors[x].nbytes / 2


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


def test_a_skip_connection_waits_in_the_output_that_needs_it(compiler):
    def network(channels):
        net = Net()
        x = net.input("x", 1, 48, 16, 3)
        skip = net.conv(x, 16)
        whole = net.op("MEAN", net.conv(x, 16), [1, 2], keepDims=True, name="whole")
        early = net.op("MEAN", skip, [1, 2], keepDims=True)
        return net.file(whole, net.conv(net.op("MUL", skip, net.op("ADD", early, whole)), channels))

    narrow, wide = (to_c(Model.load(network(n)), "host", "net", {})[1].arena for n in (1, 24))
    assert wide < 0.85 * narrow
    agrees(network(24), threads=2)
    inputs, expected = reference(network(24))
    with Model.load(network(24)).session("native") as session:
        session.bind(inputs)
        session.run()
        session.run(["whole"])  # The other output stays as it is.
        assert_same(session.outputs, expected)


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


def test_indices_and_roundings_agree(compiler):
    net = Net()
    x = net.input("x", 2, 3, 11)
    best = net.op("ARG_MAX", x, [1], dtype=np.int64, outputType=4)
    ends = [
        best,
        net.op("GATHER", net.weights(3, 2), best, axis=0),
        net.op("FLOOR", x),
        net.op("POW", x, net.constant(3, np.float32)),
        net.op("SQUARED_DIFFERENCE", x, net.weights(11)),
        net.op("BATCH_MATMUL", x, net.weights(11, 4)),
    ]
    agrees(net.file(*ends))


def test_sparse_weights_are_filled_in(compiler):
    """The matrix is stored as blocks of 1x2, with its rows of blocks compressed."""
    net = Net()
    values = net.constant([[1, 2, 0, 0], [0, 0, 0, 0], [3, 4, 5, 6]], np.float32)
    net.tensors["dense"] = Tensor((3, 4), np.dtype(np.float32))
    net.operators.append(Operator("DENSIFY", (values,), ("dense",)))
    content = net.file(net.op("ADD", net.input("x", 3, 4), "dense"))
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    stored = model.subgraphs[0].tensors[0]
    model.buffers[stored.buffer].data = np.arange(1, 7, dtype=np.float32).view(np.uint8)
    rows, blocks, block = (schema.DimensionMetadataT() for _ in range(3))
    rows.denseSize, block.denseSize, blocks.format = 3, 2, schema.DimensionType.SPARSE_CSR
    blocks.arraySegmentsType = blocks.arrayIndicesType = schema.SparseIndexVector.Int32Vector
    blocks.arraySegments = schema.Int32VectorT([0, 1, 1, 3])
    blocks.arrayIndices = schema.Int32VectorT([0, 0, 1])
    stored.sparsity = schema.SparsityParametersT([0, 1, 2], [1], [rows, blocks, block])
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    agrees(bytes(builder.Output()))


def test_mediapipes_transposed_convolution_is_the_standard_one(compiler):
    net = Net()
    x, kernel, bias = net.input("x", 1, 5, 4, 3), net.weights(2, 2, 2, 3), net.weights(2)
    y = net.op("TRANSPOSE_CONV", [1, 10, 8, 2], kernel, x, bias, strideH=2, strideW=2, padding=0)
    inputs, expected = reference(net.file(y))
    options = {"flexbuffer": struct.pack("<3i", 1, 2, 2)}
    net.operators = [
        Operator("Convolution2DTransposeBias", (x, kernel, bias), (y,), "CUSTOM", options)
    ]
    with Model.load(net.file(y)).session("native") as session:
        session.bind(inputs)
        session.run()
        assert_same(session.outputs, expected)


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
