"""The native backend's cache, and its life without a C compiler."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from networks import Net, assert_close, fill, plain_litert
from random_graphs import Grower, assert_same, reference

from roadcap.engine import Model, ModelError
from roadcap.engine.compiler.targets import TARGETS, usable, usable_on
from roadcap.engine.graph.formats import tflite
from roadcap.engine.protection import encrypt


def model(seed=0):
    net = Net(seed)
    return net.file(net.conv(net.input("x", 1, 4, 4, 3), 16, size=1))


CONTENT = model()


@pytest.fixture(autouse=True)
def cache(compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("ROADCAP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def builds(compiler, tmp_path, monkeypatch):
    """A folder that gets a copy of all that the C compiler is given, each time."""
    (seen := tmp_path / "builds").mkdir()
    (script := tmp_path / "cc").write_text(
        f'#!/bin/sh\ncp -r . {shlex.quote(str(seen))}/$$\nexec {compiler} "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script))
    return seen


def works(content=CONTENT, loaded=None, **arguments):
    with (loaded or Model.load(content)).session("native", **arguments) as session:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(content, inputs))


def test_it_compiles_once_for_each_shape_and_compiler_whatever_the_weights(builds, monkeypatch):
    counts = []
    for content, shape in ((CONTENT, 4), (CONTENT, 4), (model(1), 4), (CONTENT, 5)):
        works(content, input_shapes={"x": (1, shape, 4, 3)})
        counts.append(len(list(builds.iterdir())))
    monkeypatch.setenv("CC", f"{builds.with_name('cc')} -g")
    works()
    assert [*counts, len(list(builds.iterdir()))] == [1, 1, 1, 2, 3]


def test_a_damaged_cache_is_mended(cache):
    works()
    for kept in sorted(cache.rglob("*.*")):
        size = kept.stat().st_size
        kept.write_bytes(kept.read_bytes()[: size // 2])
        works()
        assert kept.stat().st_size == size


def test_a_later_start_gives_the_same_session_without_reading_the_graph(cache, monkeypatch):
    def opened():
        with Model.load(content).session("native") as session:
            session.bind(inputs)
            session.run()
            assert_same(session.outputs, expected)
            steps = {
                n: (q.scale.tolist(), q.zero_point.tolist())
                for n, q in session.quantisation.items()
            }
            return session.stages, steps

    net = Grower(0, int8=True)
    inputs, expected = reference(content := net.net.file(net.add_conv(net.made[0])))
    first = opened()
    with monkeypatch.context() as patch:
        patch.delattr(tflite, "read")
        assert opened() == first and first[1]
    next(cache.rglob("*.so")).unlink()
    assert opened() == first


def test_it_works_where_the_cache_cannot_be_written(cache):
    cache.write_text("in the way")
    works()


def test_a_protected_models_weights_reach_no_file(cache, builds):
    for _ in range(2):
        works(loaded=Model.load(encrypt(CONTENT, bytes(32)), key=bytes(32)))

    def holders():
        files = [path for folder in (cache, builds) for path in folder.rglob("*.*")]
        return [path.suffix for path in files if bias in path.read_bytes()]

    with Model.load(CONTENT).opened() as source:
        graph = source.graph()
        bias = graph.tensors[graph.operators[0].inputs[2]].data.tobytes()[:16]
    assert holders() == []
    assert not list(builds.rglob("*_weights.c"))
    works(plain := model(1))
    with Model.load(plain).opened() as source:
        bias = source.graph().tensors[graph.operators[0].inputs[2]].data.tobytes()[:16]
    assert holders() == [".weights"]


def test_with_no_compiler_it_takes_a_library_from_elsewhere(roadcap, tmp_path, monkeypatch):
    (tmp_path / "m.tflite").write_bytes(CONTENT)
    how = "--library", "--target", "portable", "--shape", "x=1x2x2x3"
    roadcap("model", "compile", tmp_path / "m.tflite", *how, "-o", tmp_path / "built")
    monkeypatch.setenv("CC", "no-such-compiler")
    options = {"native": {"libraries": str(tmp_path / "built")}}
    works(options=options, input_shapes={"x": (1, 2, 2, 3)})
    with pytest.raises(ModelError, match=r"no C compiler.*x=1x4x4x3"):
        works(options=options)
    with Model.load(CONTENT).session(["native", "litert"]) as session:
        assert session.backend == "litert" and "no C compiler" in session.stages[0].why


def test_a_named_library_serves_the_backend_and_a_c_program(
    roadcap, compiler, tmp_path, monkeypatch
):
    (tmp_path / "m.tflite").write_bytes(CONTENT)
    roadcap("model", "compile", tmp_path / "m.tflite", "--library", "--name", "eye", "-o", tmp_path)
    (library,) = tmp_path.glob("eye-*.so")
    source = '#include "eye.h"\nint main(void) { return eye_model.inputs[0].shape[3]; }'
    (tmp_path / "main.c").write_text(source)
    subprocess.run([compiler, "main.c", library, "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "main"], check=False).returncode == 3
    monkeypatch.setenv("CC", "no-such-compiler")
    works(options={"native": {"libraries": str(tmp_path)}})


@pytest.mark.parametrize(
    ("machine", "cpuinfo", "best"),
    [
        ("aarch64", "Features\t: fp asimd evtstrm crc32 cpuid\n", "neon"),
        ("aarch64", "Features\t: fp asimd asimdrdm asimddp\n", "neondot"),
        ("aarch64", "Features\t: asimddp i8mm\n\nFeatures\t: asimddp i8mm\n", "neoni8mm"),
        ("aarch64", "Features\t: asimddp i8mm\n\nFeatures\t: asimddp\n", "neondot"),
        ("arm64", "", "neon"),
        ("x86_64", "flags\t\t: fma f16c avx2 avx_vnni\nvmx flags\t: ept\n", "avxvnni"),
        ("riscv64", "isa\t: rv64imafdc\n", "portable"),
    ],
)
def test_the_target_is_the_best_that_every_core_has(machine, cpuinfo, best):
    assert usable_on(machine, cpuinfo)[0].name == best


@pytest.mark.skipif(
    sys.platform != "linux" or os.cpu_count() < 2, reason="needs Linux, and two cores"
)
def test_threads_last_for_the_session_and_a_forked_process_starts_its_own():
    def threads():
        return set(Path("/proc/self/task").iterdir())

    net = Net()
    loaded, before = Model.load(net.file(net.conv(net.input("x", 1, 96, 96, 32), 32))), threads()
    with loaded.session("native", threads=2) as session:
        fill(session)
        session.run()
        (output,), (helper,) = session.outputs.values(), threads() - before
        first = output.copy()
        if not (child := os.fork()):
            output[...] = 0
            session.run()
            os._exit(int((output != first).any()))
        session.run()
        assert os.waitpid(child, 0)[1] == 0 and threads() - before == {helper}
    assert not helper.exists()


def test_cc_may_be_a_relative_path(builds, monkeypatch):
    monkeypatch.chdir(builds)
    monkeypatch.setenv("CC", "../../" + builds.parent.name + "/cc")
    works()


def test_a_compiler_for_another_machine_is_blamed(roadcap, tmp_path):
    other = next(t for t in (TARGETS["neon"], TARGETS["sse2"]) if t not in usable())
    (tmp_path / "m.tflite").write_bytes(CONTENT)
    how = "--library", "--target", other.name, "-o", tmp_path / "built"
    said = roadcap.refusal("model", "compile", tmp_path / "m.tflite", *how)
    assert f"later for {other.machine}" in said


def test_a_compiler_that_fails_is_named(monkeypatch):
    monkeypatch.setenv("CC", "false")
    with pytest.raises(ModelError, match=r"false fails for .*gcc"):
        works()


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
def test_sessions_share_their_weights_and_all_is_unmapped_with_the_last(cache):
    def mapped():
        lines = Path("/proc/self/maps").read_text().splitlines()
        return [Path(line.split()[-1]).suffix for line in lines if str(cache) in line]

    loaded = Model.load(CONTENT)
    with loaded.session("native"), loaded.session("native"):
        assert mapped().count(".weights") == 1 and ".so" in mapped()
    assert mapped() == []


@pytest.mark.slow
def test_a_run_with_no_compiler_says_so(roadcap, drive, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setenv("ROADCAP_CACHE", str(tmp_path))
    done = roadcap.attempt("run", drive.video, "--to", "0:01", "-o", tmp_path / "survey.gpkg")
    assert "roadnet on litert" in done.stdout and "there is no C compiler" in done.stdout
