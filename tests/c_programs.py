"""Builds the C example around a compiled model, and runs it."""

import subprocess
from pathlib import Path

import numpy as np

from roadcap.engine import Model
from roadcap.engine.compiler.building import write_all
from roadcap.engine.tools.compiling import to_c

EXAMPLES = Path(__file__).parents[1] / "examples/c"
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
THREADS = ["-DROADCAP_THREADS", "-pthread"]
CORTEX_M = ["-mcpu=cortex-m4", "-mthumb"]
START_UP = [EXAMPLES / "cortex_m.c", "-nostartfiles", "--specs=rdimon.specs"]
BOARD = ["-M", "mps2-an386", "-nographic", "-semihosting", "-kernel"]
SANITISED = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1"]


def build(content, folder, target, *flags, cc="gcc", main=EXAMPLES / "run_model.c", edit=dict):
    files, report = to_c(Model.load(content), target, "net", {})
    write_all(edit(files), folder)
    units = [name for name in files if name.endswith(".c")]
    command = [cc, *report.flags, *STRICT, "-I.", main, *units, *flags, "-o", "program"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr[:3000]
    return report


def run(folder, inputs, like, *launcher):
    """The outputs, in the shapes of `like`."""
    (folder / "input.bin").write_bytes(b"".join(array.tobytes() for array in inputs.values()))
    subprocess.run([*launcher, "./program"], cwd=folder, check=True, timeout=120)
    with (folder / "output.bin").open("rb") as file:
        return {n: np.fromfile(file, a.dtype, a.size).reshape(a.shape) for n, a in like.items()}
