"""Exported models, run just as the product runs them."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import yaml

from ...pipelines.perception.perceiver import Perceiver
from ...pipelines.settings import TEXT_MODELS, Settings

_WHOLE = {"enabled": True, "skip_top": 0.0}  # some sets show road up to the top


def perceiver_of(folders: Mapping[str, Path]) -> Perceiver:
    """Has the default settings, with each model from its folder, the reader, and no others."""
    values = yaml.safe_load((files("roadcap.configs") / "default.yaml").read_text())
    cards = {name: {"card": str(at / f"{name}.yaml"), **_WHOLE} for name, at in folders.items()}
    names = (*cards, *TEXT_MODELS)
    values["models"] = {name: values["models"][name] | cards.get(name, {}) for name in names}
    return Perceiver(Settings.model_validate(values), stills=True)
