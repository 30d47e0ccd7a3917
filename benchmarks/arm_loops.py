"""Estimates the speed of the convolutions' inner loops on ARM cores, with llvm-mca 17 or later.

These are a model's cycles with every load in the nearest cache, not timings. It needs
aarch64-linux-gnu-gcc and arm-none-eabi-gcc. The Neoverse N1 stands for the Cortex-A76, whose
pipeline it has, since LLVM describes the A76 as an A57.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from data import DATA
from engine_memory import ROADNET

from roadcap.engine import Model
from roadcap.engine.compiler.building import write_all
from roadcap.engine.tools.compiling import to_c

INT8 = DATA / "models/mlperf-tiny/pretrainedResnet_quant.tflite"
A53 = "cortex-a53"
A55 = "cortex-a55"
A76 = "neoverse-n1"
M4 = "cortex-m4"
CASES = (
    (ROADNET, "neon", (A53, A76)),
    (DATA / "models/yolox_nano_float16.tflite", "neon", (A53, A76)),
    (INT8, "neon", (A53, A76)),
    (INT8, "neondot", (A55, A76, "neoverse-n2")),
    (INT8, "neoni8mm", ("neoverse-n2",)),
    (INT8, "portable", (M4,)),
    (INT8, "armdsp", (M4,)),
)
PRODUCTS = {"fmla": 4, "smlal": 4, "smlal2": 4, "sdot": 16, "smmla": 32, "smlad": 2}
PRODUCTS |= {"mla": 1, "smlabb": 1}
KERNELS = ("conv", "conv_int8", "pointwise", "winograd", "winograd_strided")
ROUNDS = 200


def assembly(model: Path, target: str, is_thumb: bool) -> str:
    files, report = to_c(Model.load(model), target, "net", {})
    cc = ["arm-none-eabi-gcc", f"-mcpu={M4}", "-mthumb"] if is_thumb else ["aarch64-linux-gnu-gcc"]
    with tempfile.TemporaryDirectory() as folder:
        write_all(files, Path(folder))
        return subprocess.check_output(
            [*cc, *report.flags, "-S", "net.c", "-o-"], cwd=folder
        ).decode()


def inner_loops(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yields each convolution's kernel, and its loop with the most products for its length."""
    for kernel, body in re.findall(r"(?ms)^(\w+)_\d+:$(.*?)^\t\.size", text):
        blocks = re.findall(r"(?m)^(\.L\d+):\n((?:[\t#@/].*\n)*?\tb\w*\t.*\1\n)", body)
        loops = [re.findall(r"(?m)^\t[a-z].*", block) for _, block in blocks]
        if kernel in KERNELS and any(map(products, loops)):
            yield kernel, max(loops, key=lambda loop: products(loop) / len(loop))


def products(loop: list[str]) -> int:
    return sum(PRODUCTS.get(line.split()[0], 0) for line in loop)


def cycles(loop: list[str], core: str) -> float:
    triple = "thumbv7em" if core == M4 else "aarch64"
    command = ["llvm-mca", f"-mtriple={triple}", f"-mcpu={core}", f"-iterations={ROUNDS}"]
    said = subprocess.check_output(command, input="\n".join(loop), text=True)
    return int(said.partition("Total Cycles:")[2].split()[0]) / ROUNDS


if __name__ == "__main__":
    for model, target, cores in CASES:
        loops = defaultdict(list)
        for kernel, loop in inner_loops(assembly(model, target, M4 in cores)):
            loops[kernel].append(loop)
        for core in cores:
            rates = {k: median(products(x) / cycles(x, core) for x in v) for k, v in loops.items()}
            said = ", ".join(f"{kernel} {rate:.2g}" for kernel, rate in rates.items())
            print(f"{model.stem} for {target}, on {core}: products a cycle in {said}", flush=True)
