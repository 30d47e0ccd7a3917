"""The instruction sets that the kernels are written for."""

import platform
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..errors import ModelError


@dataclass(frozen=True)
class Products:
    """An instruction that multiplies 8-bit values, as dot.h uses it."""

    name: str
    depth: int  # products that a lane sums at once
    staged_bytes: int  # of an input, as it wants them
    offset: int = 0  # It is added to the inputs, for an instruction that takes them unsigned.
    order: tuple[int, ...] | None = None  # of a vector's weights, if not [lane][depth]
    weight_registers: int = 1  # for one vector's
    spare_registers: int = 0  # for products before they are added, and inputs loaded early
    pixels: int = 1  # that it takes at once


@dataclass(frozen=True)
class Target:
    name: str
    machine: str  # empty for any
    lanes: int  # floats in a vector
    registers: int
    products: Products
    guard: str = ""  # It is the macro that a compiler defines for it.
    features: tuple[str, ...] = ()  # as Linux names them
    architecture: str = ""  # for -march
    older: str = ""  # It is the target to build instead, if the compiler doesn't know this one.

    @property
    def alignment(self) -> int:
        return 4 * self.lanes

    @property
    def has_intrinsics(self) -> bool:
        """The kernels know its instructions: it is AVX or NEON."""
        return self.lanes > 4 or self.is_neon

    @property
    def is_neon(self) -> bool:
        return self.machine == "aarch64"

    @property
    def flags(self) -> list[str]:
        if self.machine != "x86_64":
            return [f"-march={self.architecture}"] if self.architecture else []
        wide = ["-mprefer-vector-width=512"] if self.lanes == 16 else []
        return [f"-m{feature.replace('_', '')}" for feature in self.features] + wide


_PLAIN = Products("plain", 1, 1, offset=128)
_VPDPBUSD = Products("vpdpbusd", 4, 1, offset=128)
_VPMADDWD = Products("vpmaddwd", 2, 2, spare_registers=1)
_SMMLA = Products("smmla", 8, 1, weight_registers=2, pixels=2)
_SDOT = Products("sdot", 4, 1)
_BY_DEPTH = tuple(4 * lane + depth for depth in range(4) for lane in range(4))
_SMLAL = Products("smlal", 4, 2, order=_BY_DEPTH, weight_registers=2)
_SMLAD = Products("smlad", 4, 2, order=(0, 2, 1, 3), weight_registers=2, spare_registers=2)
_AVX2 = ("avx2", "fma", "f16c")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl")
PORTABLE = Target("portable", "", 1, 16, _PLAIN)
# With all 16 registers in use, gcc spills sums. On SSE2 a product takes one of its own.
_NARROW = Target("avx2", "x86_64", 8, 15, _VPMADDWD, "__AVX2__", _AVX2)
_WIDE = Target("avx512", "x86_64", 16, 32, _VPMADDWD, "__AVX512BW__", _AVX512)
_NEON = Target("neon", "aarch64", 4, 32, _SMLAL, "__aarch64__")
TARGETS = {
    target.name: target
    for target in (  # the fastest first
        replace(
            _WIDE,
            name="avx512vnni",
            products=_VPDPBUSD,
            guard="__AVX512VNNI__",
            features=(*_AVX512, "avx512_vnni"),
        ),
        _WIDE,
        replace(
            _NARROW,
            name="avxvnni",
            products=_VPDPBUSD,
            guard="__AVXVNNI__",
            features=(*_AVX2, "avx_vnni"),
            older="avx2",
        ),
        _NARROW,
        Target("sse2", "x86_64", 4, 15, _PLAIN, "__SSE2__"),
        replace(
            _NEON,
            name="neoni8mm",
            products=_SMMLA,
            guard="__ARM_FEATURE_MATMUL_INT8",
            features=("asimddp", "i8mm"),
            architecture="armv8.2-a+dotprod+i8mm",
            older="neondot",
        ),
        replace(
            _NEON,
            name="neondot",
            products=_SDOT,
            guard="__ARM_FEATURE_DOTPROD",
            features=("asimddp",),
            architecture="armv8.2-a+dotprod",
        ),
        _NEON,
        Target("armdsp", "arm", 1, 11, _SMLAD, "__ARM_FEATURE_SIMD32"),
        PORTABLE,
    )
}


@cache
def usable() -> tuple[Target, ...]:
    """Those that this CPU runs, the fastest first."""
    if sys.maxsize < 2**32:  # a 32-bit system on a 64-bit kernel
        return (PORTABLE,)
    facts = ""
    with suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text(errors="replace")
    return usable_on(platform.machine(), facts)


def machine_named(name: str) -> str:
    """Returns Linux's name for an architecture that another system names otherwise."""
    return {"amd64": "x86_64", "arm64": "aarch64"}.get(name.lower(), name.lower())


def usable_on(machine: str, cpuinfo: str) -> tuple[Target, ...]:
    """A thread may move to any core, so only the features that all have count."""
    machine = machine_named(machine)
    cores = [set(line.split()) for line in re.findall(r"(?m)^(?:flags|Features)\s*:(.*)", cpuinfo)]
    features = set.intersection(*cores) if cores else set()
    fitting = (target for target in TARGETS.values() if target.machine in (machine, ""))
    return tuple(target for target in fitting if features.issuperset(target.features))


def find_target(name: str) -> Target:
    if name == "host":
        return usable()[0]
    if name not in TARGETS:
        raise ModelError(f"no target is named {name!r}. Choose from {['host', *TARGETS]}")
    return TARGETS[name]
