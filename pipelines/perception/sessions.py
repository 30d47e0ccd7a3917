"""Opens a carded model on the engine, and checks that the card tells the truth about it."""

import numpy as np
from loguru import logger

from ...engine import Session
from ..errors import did_you_mean
from ..settings import EngineSettings, ModelSettings
from .cards import CardedModel


def open_session(
    model: CardedModel, own: ModelSettings, engine: EngineSettings, size: tuple[int, int]
) -> Session:
    """A session whose input is `size`, as width and height."""
    described, shape = model.card.input, (1, size[1], size[0], 3)
    session = model.model.session(
        own.backend or engine.backend,
        own.threads or engine.threads,
        input_shapes={described.name: shape} if described.multiple else None,
    )
    found = {name: (array.dtype.name, array.shape) for name, array in session.inputs.items()}
    if found != {described.name: (np.dtype(np.uint8).name, shape)}:
        remedy = f"It must take one uint8 picture of shape {shape}, named '{described.name}'."
        raise model.mismatch("input", f"the model takes {found}", remedy)
    for name, branch in model.card.branches.items():
        for output in branch.outputs:
            if output not in session.outputs:
                cause, remedy = (
                    f"the model has no output '{output}'",
                    did_you_mean(output, session.outputs),
                )
                raise model.mismatch(f"branches.{name}.outputs", cause, remedy)
        first = session.outputs[branch.outputs[0]]
        if first.dtype != np.float32 or first.shape[-1] != len(branch.labels):
            cause = f"'{branch.outputs[0]}' is {first.dtype} of shape {first.shape}"
            remedy = (
                f"It must be float32, and end in one logit for each of {len(branch.labels)} labels."
            )
            raise model.mismatch(f"branches.{name}.labels", cause, remedy)
    logger.info("{} runs on {}, at {}x{}", model.card.file, session.backend, *size)
    return session
