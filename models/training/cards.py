"""Writes a trained network out as a .tflite file and its card."""

import hashlib
from pathlib import Path
from typing import Any

import yaml
from torch import nn

from ...engine.graph.formats import tflite
from ...pipelines.files import replacing
from ...pipelines.mapping.markings.model import OUTPUTS
from ...pipelines.mapping.surface.mosaic import CHANNELS
from ...pipelines.perception.crops import NAMER_MARGIN
from ...pipelines.types import AREA_KINDS, LINE_KINDS
from .export import INPUT, rounded, to_graph
from .markings import patch
from .networks import CROP_PX, DAMAGES, KINDS, SURFACES
from .signs.vocabulary import FAMILIES, LABELS, LIGHT

SOURCES = yaml.safe_load(Path(__file__).with_name("sources.yaml").read_text(encoding="utf-8"))
_WEAKNESSES = yaml.safe_load(Path(__file__).with_name("weaknesses.yaml").read_text("utf-8"))
_CARDS: dict[str, dict[str, Any]] = {
    "roadnet": {
        "description": "Finds signs and traffic lights, and marks road, kerb, paint and obstacles.",
        "input": {"name": INPUT, "width": 768, "height": 448, "multiple": 32},
        "branches": {
            "detect": {"head": "centre_point", "outputs": ["heat", "box"], "labels": list(KINDS)},
            "segment": {"head": "segmentation", "outputs": ["surface"], "labels": list(SURFACES)},
        },
    },
    "signnet": {
        "description": "Names a cropped sign, or says that it is none. Checks traffic lights.",
        "input": {
            "name": INPUT,
            "width": CROP_PX,
            "height": CROP_PX,
            "margin": NAMER_MARGIN,
            "stretch": True,
        },
        "branches": {
            "name": {
                "head": "classifier",
                "kind": "sign",
                "outputs": ["logits"],
                "labels": LABELS,
                "checks": [LIGHT],
            }
        },
        "families": FAMILIES,
    },
    "markingnet": {
        "description": "Reads lines, edges, crossings and symbols from the road seen from above.",
        "input": {
            "name": INPUT,
            "width": patch.WIDTH,
            "height": patch.HEIGHT,
            "pixel_m": patch.PIXEL_M,
            # roadnet takes some kerbs for paint, and markingnet would believe it.
            "channels": ["zero" if name == "paint" else name for name in CHANNELS],
        },
        "branches": {
            "read": {
                "head": "markings",
                "outputs": list(OUTPUTS),
                "labels": [*LINE_KINDS, *AREA_KINDS],
            }
        },
    },
    "damagenet": {
        "description": "Outlines potholes and cracked patches of road.",
        "input": {"name": INPUT, "width": 768, "height": 448, "multiple": 16},
        "branches": {
            "damage": {
                "head": "segmentation",
                "outputs": ["damage"],
                "labels": list(DAMAGES),
                "elements": {label: {"shape": "area"} for label in DAMAGES[1:]},
            }
        },
    },
}


def absent_sources(data: Path, *names: str) -> list[str]:
    """Returns the folders that these models need and `data` lacks, with where to get each."""
    needed = (key for key, source in SOURCES.items() if {*names} & {*source["models"]})
    return [f"{key} ({SOURCES[key]['from']})" for key in needed if not (data / key).is_dir()]


def write_model(name: str, network: nn.Module, folder: Path, training: dict[str, object]) -> None:
    sources = {
        key: {field: value for field, value in source.items() if field != "models"}
        for key, source in SOURCES.items()
        if name in source["models"]
    }
    card = {**_CARDS[name], "training": {**training, "sources": sources}}
    write(network, card, folder / f"{name}.yaml")


def write(network: nn.Module, card: dict[str, Any], path: Path) -> None:
    """The card goes to `path`, and the model beside it."""
    graph = to_graph(network, card["input"]["height"], card["input"]["width"])
    content = tflite.write(rounded(graph))
    model = path.with_suffix(".tflite")
    with replacing(model) as part:
        part.write_bytes(content)
    identity = {"file": model.name, "sha256": hashlib.sha256(content).hexdigest()}
    _dump(path, identity | card | identity)


def read_card(name: str, folder: Path) -> dict[str, Any]:
    return dict(yaml.safe_load((folder / f"{name}.yaml").read_text(encoding="utf-8")))


def rows_by_label(name: str, earlier: dict[str, Any]) -> dict[str, list[int | None]]:
    """For each labelled output, where an earlier card has each of today's labels, if it does."""
    rows = {}
    for key, branch in _CARDS[name]["branches"].items():
        then = {label: row for row, label in enumerate(earlier["branches"][key]["labels"])}
        rows[branch["outputs"][0]] = [then.get(label) for label in branch["labels"]]
    return rows


def add_scores(name: str, folder: Path, scores: dict[str, Any]) -> None:
    judged = {"scores": scores, "weaknesses": _WEAKNESSES[name]}
    _dump(folder / f"{name}.yaml", read_card(name, folder) | judged)


class _Dumper(yaml.SafeDumper):
    """Writes lists of words along the line, which keeps a card with hundreds of labels short."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        sentences = any(" " in str(each) for each in sequence)
        return super().represent_sequence(tag, sequence, flow_style=not sentences)


def _dump(path: Path, card: dict[str, Any]) -> None:
    text = yaml.dump(card, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    with replacing(path) as part:
        part.write_text(f"# Written by the code in models/training.\n{text}", encoding="utf-8")
