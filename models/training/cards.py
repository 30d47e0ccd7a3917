"""Writes a trained network out as a .tflite file and its card."""

import hashlib
from pathlib import Path
from typing import Any

import yaml
from torch import nn

from ...engine.graph.formats import tflite
from .export import INPUT, to_graph
from .networks import CROP_MARGIN, CROP_PX, SURFACES
from .vocabulary import LABELS

SOURCES = yaml.safe_load(Path(__file__).with_name("sources.yaml").read_text(encoding="utf-8"))
_CARDS: dict[str, dict[str, Any]] = {
    "roadnet": {
        "description": "Finds signs of any type, and tells road, kerb and paint apart.",
        "input": {"name": INPUT, "width": 768, "height": 448, "multiple": 32},
        "branches": {
            "detect": {"head": "centre_point", "outputs": ["heat", "box"], "labels": ["sign"]},
            "segment": {"head": "segmentation", "outputs": ["surface"], "labels": list(SURFACES)},
        },
    },
    "signnet": {
        "description": "Names a cropped sign, or says that it is no sign.",
        "input": {
            "name": INPUT,
            "width": CROP_PX,
            "height": CROP_PX,
            "margin": CROP_MARGIN,
            "stretch": True,
        },
        "branches": {
            "name": {"head": "classifier", "kind": "sign", "outputs": ["logits"], "labels": LABELS}
        },
    },
}


def write_model(name: str, network: nn.Module, folder: Path, steps: list[int]) -> None:
    described = _CARDS[name]
    content = tflite.write(
        to_graph(network, described["input"]["height"], described["input"]["width"])
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.tflite").write_bytes(content)
    sources = {
        key: {field: value for field, value in source.items() if field != "models"}
        for key, source in SOURCES.items()
        if name in source["models"]
    }
    identity = {"file": f"{name}.tflite", "sha256": hashlib.sha256(content).hexdigest()}
    training = {"steps_by_round": steps, "sources": sources}
    _dump(folder / f"{name}.yaml", {**identity, **described, "training": training})


def add_scores(name: str, folder: Path, scores: dict[str, float]) -> None:
    path = folder / f"{name}.yaml"
    card = yaml.safe_load(path.read_text(encoding="utf-8"))
    _dump(path, {**card, "scores": {what: round(score, 3) for what, score in scores.items()}})


def _dump(path: Path, card: dict[str, Any]) -> None:
    text = yaml.safe_dump(card, sort_keys=False, allow_unicode=True, width=100)
    path.write_text(f"# Written by the recipe in models/training.\n{text}", encoding="utf-8")
