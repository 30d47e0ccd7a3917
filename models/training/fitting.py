"""A resumable training loop."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np
import torch
from loguru import logger
from numpy.random import Generator
from torch import Tensor, nn

from ...pipelines.files import replacing
from .augment import Picture
from .networks import Conv

Losses = Callable[[nn.Module, Generator], dict[str, Tensor]]
CHECKPOINT_EVERY_S = 120
WARM_UP_STEPS = 100
WEIGHT_DECAY = 0.04
# Where the CPU has it, a step takes 0.6 of the time. Elsewhere it is emulated, and slower.
_BFLOAT16 = hasattr(torch.cpu, "get_capabilities") and bool(
    torch.cpu.get_capabilities().get("avx512_bf16")
)


def use_threads(count: int) -> None:
    """Also seeds torch, so that a run can be repeated."""
    torch.set_num_threads(count)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)


def as_batch(pictures: Iterable[Picture], device: torch.device | None = None) -> Tensor:
    """uint8 HWC pictures as the networks take them, in channels-last memory."""
    levels = torch.from_numpy(np.stack(list(pictures))).to(device)
    return levels.permute(0, 3, 1, 2).float().div_(255)


class Muon(torch.optim.Optimizer):
    """Momentum whose update is orthogonalised (Jordan et al. 2024).

    torch's own takes only matrices and always computes in bfloat16, which most CPUs emulate.
    """

    def __init__(self, kernels: list[nn.Parameter]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for kernel in group["params"]:
                speed = self.state[kernel].setdefault("speed", torch.zeros_like(kernel))
                speed.lerp_(kernel.grad, 0.1)
                update = _orthogonal(kernel.grad.lerp(speed, 0.9).reshape(len(kernel), -1))
                size = 0.2 * max(update.shape) ** 0.5  # an Adam update's RMS, so one rate serves
                kernel.mul_(1 - group["lr"] * WEIGHT_DECAY)
                kernel.add_(update.view(kernel.shape), alpha=-group["lr"] * size)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients of the Muon authors."""
    x: Tensor = matrix / (matrix.norm() + 1e-12)
    x = x.bfloat16() if _BFLOAT16 else x
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.float()


def fit(
    network: nn.Module,
    losses: Losses,
    steps: int,
    rate: float,
    checkpoint: Path,
    on_gpu: bool = False,
) -> None:
    """Trains in place up to `steps`, carrying on from the checkpoint if there is one.

    With `on_gpu`, it uses a CUDA GPU if there is one. `losses` must then put its batch there.
    """
    network.to("cuda" if on_gpu and torch.cuda.is_available() else "cpu")
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimisers = _optimisers(network)
    done = _resume(network, optimisers, checkpoint)
    saved_at, seed = time.monotonic(), int.from_bytes(checkpoint.stem.encode(), "big")
    recent: list[dict[str, float]] = []
    for step in range(done + 1, steps + 1):
        with torch.autocast("cpu", enabled=_BFLOAT16):
            parts = losses(network, np.random.default_rng([seed, step]))
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * min(step / WARM_UP_STEPS, 1, (1.002 - step / steps) / 0.7)
            optimiser.step()
            optimiser.zero_grad()
        recent.append({name: part.item() for name, part in parts.items()})
        if step == steps or time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
            _save(network, optimisers, step, checkpoint)
            means = {name: round(float(np.mean([r[name] for r in recent])), 3) for name in parts}
            logger.info("{}: step {} of {}, losses {}", checkpoint.stem, step, steps, means)
            saved_at, recent = time.monotonic(), []
    network.cpu().eval()


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    learnt = [p for p in network.parameters() if p.requires_grad]
    convs = {id(layer.conv.weight) for layer in network.modules() if isinstance(layer, Conv)}
    kernels = [p for p in learnt if id(p) in convs and p.shape[-1] > 1]
    rest = [p for p in learnt if not any(p is kernel for kernel in kernels)]
    return [Muon(kernels), torch.optim.AdamW(rest, weight_decay=0.005, fused=True)]


def _resume(network: nn.Module, optimisers: list[torch.optim.Optimizer], path: Path) -> int:
    if not path.exists():
        return 0
    saved = torch.load(path, map_location="cpu")
    network.load_state_dict(saved["network"])
    for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    return int(saved["step"])


def _save(
    network: nn.Module, optimisers: list[torch.optim.Optimizer], step: int, path: Path
) -> None:
    states = [optimiser.state_dict() for optimiser in optimisers]
    with replacing(path) as staged:
        torch.save({"network": network.state_dict(), "optimisers": states, "step": step}, staged)
