"""Compiled models beside the runtimes: their speed, and the memory of twelve in turn."""

import ctypes
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from data import DATA
from direct import Call
from engine_memory import ROADNET, YOLOX, in_fresh_process
from engine_speed import side_by_side
from many_models import optimised

from roadcap.engine import Model
from roadcap.engine.compiler import targets
from roadcap.engine.compiler.building import Compiler
from roadcap.engine.graph import costs
from roadcap.engine.system import memory_mb
from roadcap.engine.tools.compiling import to_c

SIGNNET, TINY = ROADNET.with_name("signnet.tflite"), DATA / "models/mlperf-tiny"
RUNTIMES = ("litert", "openvino", "onnxruntime")
_PEAK_ROUNDS = 2_000_000


def peak(folder: Path) -> tuple[Call, int]:
    """A call that keeps the widest multipliers full, and how many products it makes."""
    compiler, target = Compiler.found(), targets.usable()[0]
    assert compiler, "this needs a C compiler"
    source = f"#define LANES {target.lanes}\n{Path(__file__).with_name('peak.c').read_text()}"
    (folder / "peak.so").write_bytes(compiler.library({"peak.c": source}, target))
    function = ctypes.CDLL(str(folder / "peak.so")).multiply_adds
    function.restype, result = ctypes.c_long, ctypes.pointer(ctypes.c_float())
    call = partial(function, ctypes.c_long(_PEAK_ROUNDS), ctypes.c_float(0.5), result)
    return call, call()


def speed(path: Path, more: Mapping[str, dict[str, Any]], fastest: tuple[Call, int]) -> None:
    """Each row's time, and how many times that of native on one thread it is."""
    rows = {name: {"backend": name} for name in ("native", *RUNTIMES)} | dict(more)
    with ExitStack() as stack:
        graph = stack.enter_context(Model.load(path).opened()).graph()
        sessions = [
            stack.enter_context(Model.load(path).session(**row, branches=[graph.outputs]))
            for row in rows.values()
        ]
        *times, (_, peak_ratio) = side_by_side(*(one.run for one in sessions), fastest[0])
        macs = sum(costs.macs(operator, graph) for operator in graph.operators)
    said = (
        f"{name} {ms:.3g} ms ({ratio:.2f}x)" for name, (ms, ratio) in zip(rows, times, strict=True)
    )
    print(f"{path.stem}: {', '.join(said)}; native at {macs / fastest[1] * peak_ratio:.0%} of peak")


def in_turn(paths: list[Path]) -> float:
    """MB from the first load to the last run."""
    with Model.load(TINY / "kws_ref_model.tflite").session("native") as session:
        session.run()  # so that Python's imports aren't counted
    before_mb, _ = memory_mb()
    with ExitStack() as stack:
        sessions = [stack.enter_context(Model.load(path).session("native")) for path in paths]
        for session in sessions * 3:
            for array in session.inputs.values():
                array[...] = 1
            session.run()
        return memory_mb()[0] - before_mb


def twelve(folder: Path) -> None:
    paths = [SIGNNET, TINY / "pretrainedResnet.tflite", TINY / "pretrainedResnet_quant.tflite"]
    paths += [ROADNET.with_name("damagenet.tflite"), ROADNET, YOLOX]
    for model in (ROADNET, YOLOX):
        for size in ("320x192", "416x256", "640x192"):
            paths.append(optimised(model, folder / f"{model.stem}-{size}.tflite", "--size", size))
    reports = [to_c(Model.load(path), "host", "net", {})[1] for path in paths]
    weights, buffers = sum(one.weights for one in reports), sum(one.buffers for one in reports)
    arena = max(one.arena + one.scratch for one in reports)
    in_fresh_process(in_turn, paths)  # which compiles them
    print(
        f"{len(paths)} models in turn take {in_fresh_process(in_turn, paths):.1f} MB: weights"
        f" {weights / 1e6:.1f}, inputs and outputs {buffers / 1e6:.1f}, the largest arena"
        f" {arena / 1e6:.1f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fastest, int8 = peak(Path(scratch)), Path(scratch, "roadnet-int8.tflite")
        narrow: dict[str, dict[str, Any]] = {
            f"native {target.name}": {
                "backend": "native",
                "options": {"native": {"target": target.name}},
            }
            for target in targets.usable()[1:]
            if target.name == "avx2"
        }
        modes = dict(narrow)
        modes |= {f"{b} 2 threads": {"backend": b, "threads": 2} for b in ("native", "litert")}
        modes |= {
            f"openvino {p}": {"backend": "openvino", "precision": p} for p in ("fp16", "bf16")
        }
        speed(ROADNET, modes, fastest)
        optimised(ROADNET, int8, "--int8", "--data", DATA / "pictures/camvid")
        for other in (int8, SIGNNET, YOLOX, TINY / "pretrainedResnet_quant.tflite"):
            speed(other, narrow, fastest)
        twelve(Path(scratch))
