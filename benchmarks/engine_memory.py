"""The forecast beside the real peak, and what many runs and many sessions leave behind.

Every figure is taken in a fresh process.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np
from data import DATA

from roadcap.engine import Model, forecast
from roadcap.engine.system import give_back_memory, memory_mb

T = TypeVar("T")
BACKENDS = ["native", "litert", "openvino", "onnxruntime", "mnn", "ncnn"]
ROADNET = Path(str(files("roadcap.models") / "roadnet.tflite"))
YOLOX = DATA / "models/yolox_nano_float16.tflite"
SMALL = {"image": (1, 64, 96, 3)}  # so that 10,000 runs take seconds
RUNS, CYCLES, WARM_UP = 10_000, 200, 20


def in_fresh_process(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peaks(path: Path, backends: list[str]) -> tuple[float, float]:
    """Forecast, and real over 50 runs on noise."""
    noise = np.random.default_rng(0)  # Its library is loaded at first use, and isn't the model's.
    before_mb, _ = memory_mb()
    model = Model.load(path)
    with model.session(backends) as session:
        for _ in range(50):
            for array in session.inputs.values():
                array[...] = noise.integers(0, 256, array.shape, np.uint8)
            session.run()
    real_mb = memory_mb()[1] - before_mb
    return forecast({"model": (model, {"backend": backends})}).peak_mb, real_mb


def growth(step: Callable[[], object], count: int) -> str:
    def held() -> tuple[float, int, int]:
        give_back_memory()
        return memory_mb()[0], len(list(Path("/proc/self/fd").iterdir())), threading.active_count()

    for _ in range(WARM_UP):
        step()
    before = held()
    for _ in range(count):
        step()
    mb, descriptors, threads = np.subtract(held(), before)
    return f"{mb:+.2f} MB, {descriptors:+.0f} files, {threads:+.0f} threads"


def leaks(backend: str) -> dict[str, str]:
    def cycle() -> None:
        with Model.load(ROADNET).session(backend, input_shapes=SMALL) as session:
            session.run()

    with Model.load(ROADNET).session(backend, input_shapes=SMALL) as session:
        grown = {
            f"{RUNS} runs": growth(session.run, RUNS),
            f"{RUNS} submits": growth(lambda: session.submit().result(), RUNS),
        }
    return grown | {f"{CYCLES} cycles": growth(cycle, CYCLES)}


if __name__ == "__main__":
    for backend in BACKENDS:
        for path in (ROADNET, YOLOX):
            expected_mb, real_mb = in_fresh_process(peaks, path, [backend, "litert"])
            print(f"{backend} {path.stem}: forecast {expected_mb:.0f} MB, real {real_mb:.0f} MB")
        print(f"{backend}:", in_fresh_process(leaks, backend), flush=True)
