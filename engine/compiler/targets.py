"""The instruction sets that the kernels are written for."""

import platform
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..errors import ModelError


@dataclass(frozen=True)
class Target:
    name: str
    machine: str  # empty for any
    lanes: int  # floats in a vector
    registers: int
    depth: int = 1  # 8-bit products that a lane sums at once
    staged_bytes: int = 1  # of an 8-bit input, as its products want it
    halves: bool = False  # it loads FP16 as cheaply as FP32
    features: tuple[str, ...] = ()  # as Linux names them

    @property
    def alignment(self) -> int:
        return 4 * self.lanes

    @property
    def flags(self) -> list[str]:
        wide = ["-mprefer-vector-width=512"] if self.lanes == 16 else []
        return [f"-m{feature.replace('_', '')}" for feature in self.features] + wide


_AVX2 = ("avx2", "fma", "f16c")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl")
PORTABLE = Target("portable", "", 1, 16)
TARGETS = {
    target.name: target
    for target in (  # the fastest first
        Target("avx512vnni", "x86_64", 16, 32, 4, 1, True, (*_AVX512, "avx512_vnni")),
        Target("avx512", "x86_64", 16, 32, 2, 2, True, _AVX512),
        Target("avx2", "x86_64", 8, 15, 2, 2, True, _AVX2),  # With all 16 in use, gcc spills sums.
        Target("sse2", "x86_64", 4, 15),  # a product takes a register of its own
        Target("neon", "aarch64", 4, 32, 1, 2, True),
        PORTABLE,
    )
}


@cache
def usable() -> tuple[Target, ...]:
    """Those that this CPU runs, the fastest first."""
    machine, features = platform.machine().lower(), set[str]()
    machine = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    if sys.maxsize < 2**32:  # a 32-bit system on a 64-bit kernel
        return (PORTABLE,)
    with suppress(OSError), Path("/proc/cpuinfo").open() as facts:
        features.update(next((line for line in facts if line.startswith("flags")), "").split())
    fitting = (target for target in TARGETS.values() if target.machine in (machine, ""))
    return tuple(target for target in fitting if features.issuperset(target.features))


def find_target(name: str) -> Target:
    if name == "host":
        return usable()[0]
    if name not in TARGETS:
        raise ModelError(f"no target is named {name!r}. Choose from {['host', *TARGETS]}")
    return TARGETS[name]
