"""signnet's features of a few training crops of each class.

They stand in for its training data, which a user doesn't have, when `roadcap train` adds a type.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ....pipelines.files import replacing
from ....pipelines.types import NOT_A_SIGN
from ..fitting import as_batch
from ..networks import SignNet
from .task import BATCH, SignTask

_FILE = "signnet-memory.npz"
_SAMPLES = 16_000
_MOST_OF_A_TYPE = 4
_MOST_OF_NO_SIGN = 400
_LEVELS = 63  # Coarse steps are enough, and compress well.


@torch.no_grad()
def write_memory(network: SignNet, task: SignTask, folder: Path, samples: int = _SAMPLES) -> None:
    rng, counts, pictures = np.random.default_rng(0), Counter[str](), []
    for picture, label in (task.sample(rng) for _ in range(samples)):
        counts[label] += 1
        if counts[label] <= (_MOST_OF_NO_SIGN if label == NOT_A_SIGN else _MOST_OF_A_TYPE):
            pictures.append(picture)
    batches = (as_batch(pictures[at : at + BATCH]) for at in range(0, len(pictures), BATCH))
    features = torch.cat([network.eval().features(batch) for batch in batches]).flatten(1).numpy()
    step = features.max() / _LEVELS
    with replacing(folder / _FILE) as part, part.open("wb") as file:
        np.savez_compressed(file, levels=np.rint(features / step).astype(np.uint8), step=step)


def read_memory(folder: Path) -> Tensor:
    """Returns the features as the last layer takes them."""
    with np.load(folder / _FILE) as stored:
        return torch.tensor(stored["levels"] * stored["step"], dtype=torch.float32)[..., None, None]
