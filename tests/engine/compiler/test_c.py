"""The C that is written: its API, its size, and its life on a microcontroller."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from c_programs import BOARD, CORTEX_M, EXAMPLES, SANITISED, START_UP, STRICT, THREADS, build, run
from hypothesis import given
from hypothesis import strategies as st
from networks import RELU, Net, two_branches
from random_graphs import assert_same, reference

from roadcap.engine import Model, ModelError
from roadcap.engine.graph.formats import tflite
from roadcap.engine.protection import encrypt
from roadcap.engine.tools.compiling import to_c

TFLITE_MICRO_ARENAS = {  # the tensors' part alone, from tflite-micro's print_allocations
    "kws_ref_model": 16_000,
    "pretrainedResnet": 196_608,
    "pretrainedResnet_quant": 49_152,
}


def dense_model(first="a", second="b"):
    net = Net()
    halves = [
        net.op("FULLY_CONNECTED", net.input(name, 1, 8), net.weights(10, 8), bias, act=RELU)
        for name, bias in ((first, net.weights(10)), (second, None))
    ]
    return net.file(net.op("SOFTMAX", net.op("ADD", *halves), beta=1.0))


def test_the_command_writes_only_what_the_model_needs_and_the_example_runs_it(
    roadcap, compiler, tmp_path
):
    (model := tmp_path / "My dense-model.tflite").write_bytes(content := dense_model())
    said = roadcap("model", "compile", model, "-o", tmp_path / "out")
    assert "my_dense_model.h" in said["files"] and "kernels/winograd.h" not in said["files"]
    assert said["ram"] < 1000 and said["weights"] >= 4 * 170
    assert "malloc" not in "".join((tmp_path / "out" / name).read_text() for name in said["files"])
    build(content, tmp_path, "portable", cc=compiler)
    inputs, expected = reference(content)
    assert_same(run(tmp_path, inputs, expected), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "checks",
    [SANITISED, ["-fsanitize=thread", "-O1"], ["-O2"]],
    ids=["sanitised", "races", "plain"],
)
def test_every_call_of_the_api(program, tmp_path, checks):
    content, main = tflite.write(two_branches()), Path(__file__).with_name("api.c")
    build(content, tmp_path, "host", *THREADS, *checks, cc=program("gcc"), main=main)
    subprocess.run([tmp_path / "program"], check=True)


def test_a_tensors_name_stays_a_string(compiler, tmp_path):
    names = '"}; int main(){} /* ??/\\', "*/\n#include <nothing>\né%s" + "x" * 5000
    (main := tmp_path / "names.c").write_text(
        '#include <stdio.h>\n#include "net.h"\nint main(void) {\n'
        '    printf("%s|%s", net_model.inputs[0].name, net_model.inputs[1].name);\n}\n'
    )
    build(dense_model(*names), tmp_path, "portable", "-O0", cc=compiler, main=main)
    printed = subprocess.check_output([tmp_path / "program"])
    assert printed.split(b"|") == [name.encode()[:200] for name in names]


def test_a_models_header_hides_none_of_the_systems(roadcap, compiler, tmp_path):
    (tmp_path / "float.tflite").write_bytes(dense_model())
    roadcap("model", "compile", tmp_path / "float.tflite", "-o", tmp_path)
    subprocess.run([compiler, "-I.", "-fsyntax-only", "model_float.c"], cwd=tmp_path, check=True)


def test_what_it_cannot_compile_is_refused_and_nothing_is_written(roadcap, tmp_path, monkeypatch):
    net, out = Net(), tmp_path / "out"
    x = net.conv(net.input("x", 1, 4, 4, 3), 4)
    odd = net.op("L2_NORMALIZATION", net.op("POW", x, x, name="raised"), name="unit")
    monkeypatch.setenv("ROADCAP_MODEL_KEY", bytes(32).hex())
    for content, cause in (
        (net.file(odd), "lacks POW, at operator 1 ('raised'); L2_NORMALIZATION, at operator 2"),
        (dense_model()[:-200], "damaged"),
        (encrypt(dense_model(), bytes(32)), "weights unencrypted"),
    ):
        (tmp_path / "m.tflite").write_bytes(content)
        said = roadcap.refusal("model", "compile", tmp_path / "m.tflite", "-o", out)
        assert "m.tflite" in said and cause in said
    assert not out.exists()


DAMAGED = [tflite.write(two_branches(side=8, width=2)), dense_model()]


@given(st.sampled_from(DAMAGED), st.randoms(use_true_random=False))
def test_a_damaged_file_is_refused_or_compiles(content, random):
    changed = bytearray(content)
    for _ in range(4):
        changed[random.randrange(len(changed))] = random.choice([0, 1, 2, 7, 128, 255])
    try:
        files, _ = to_c(Model.load(changed), "avx2", "net", {})
    except ModelError as error:
        assert "\n" not in str(error)
    else:
        assert "net.c" in files


@pytest.mark.parametrize("target", ["portable", "armdsp"])
def test_fp16_weights_take_half_the_flash_of_a_microcontroller(target):
    def flash(dtype):
        net = Net()
        kernel = net.constant(
            np.random.default_rng(0).normal(size=(64, 99)).astype(dtype), np.float32
        )
        content = net.file(net.op("FULLY_CONNECTED", net.input("x", 1, 99), kernel, None))
        return to_c(Model.load(content), target, "net", {})[1].weights

    assert flash(np.float16) < 0.55 * flash(np.float32)


def test_a_residual_block_is_two_kernels():
    net = Net()
    x = net.input("x", 1, 8, 8, 16)
    y = net.op("HARD_SWISH", net.conv(x, 64, size=1))
    files, _ = to_c(
        Model.load(net.file(net.op("ADD", x, net.conv(y, 16, size=1)))), "avx2", "net", {}
    )
    assert "kernels/pointwise.h" in files and not {"kernels/binary.h", "kernels/unary.h"} & {*files}


def test_a_deep_picture_is_streamed():
    net = Net()
    x = net.input("x", 1, 256, 64, 3)
    for _ in range(4):
        x = net.conv(x, 32, act=RELU)
    _, report = to_c(Model.load(net.file(net.conv(x, 1))), "neon", "net", {})
    assert report.arena < net.tensors[x].nbytes / 3


@pytest.mark.parametrize("name", TFLITE_MICRO_ARENAS)
def test_it_needs_no_more_arena_than_tflite_micro(data, name):
    _, report = to_c(Model.load(data / f"models/mlperf-tiny/{name}.tflite"), "portable", "net", {})
    assert report.arena + report.scratch + report.session <= TFLITE_MICRO_ARENAS[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["resnet", "keywords", "dense"])
@pytest.mark.parametrize("target", ["portable", "armdsp"])
def test_a_cortex_m_gives_the_hosts_answers(program, data, tmp_path, target, name):
    if name == "resnet":
        content = (data / "models/mlperf-tiny/pretrainedResnet_quant.tflite").read_bytes()
    elif name == "keywords":
        content = (data / "models/mlperf-tiny/kws_ref_model.tflite").read_bytes()
    else:
        content = dense_model()
    inputs, expected = reference(content)
    flags = *CORTEX_M, "-Os", *START_UP, "-T", EXAMPLES / "cortex_m.ld"
    flags += ("-mfloat-abi=hard",) * (name == "dense")
    build(content, tmp_path, target, *flags, cc=program("arm-none-eabi-gcc"))
    found = run(tmp_path, inputs, expected, program("qemu-system-arm"), *BOARD)
    assert_same(found, expected)
    with Model.load(content).session("native") as session:
        session.bind(inputs)
        session.run()
        for output, value in found.items():
            np.testing.assert_allclose(value, session.outputs[output], atol=1e-6)


@pytest.mark.slow
def test_a_small_dense_model_takes_under_4_kb_of_code(roadcap, program, tmp_path):
    """The model and the whole API, on a part with floating point."""
    (tmp_path / "net.tflite").write_bytes(dense_model())
    roadcap("model", "compile", tmp_path / "net.tflite", "-o", tmp_path)
    flags = *CORTEX_M, "-Os", "-mfloat-abi=hard", "-std=c99", *STRICT
    command = [program("arm-none-eabi-gcc"), *flags, "-c", "net.c", "roadcap.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
    sizes = subprocess.check_output(
        ["arm-none-eabi-size", "-t", "net.o", "roadcap.o"], cwd=tmp_path
    )
    text, initialised = map(int, sizes.splitlines()[-1].split()[:2])
    assert text + initialised < 4096
