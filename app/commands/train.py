"""roadcap train"""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...pipelines.errors import InputError, writing
from .. import console, report
from . import options

if TYPE_CHECKING:
    from ...models.training.objects.annotations import Listing

_LENGTHS = (0.01, 100.0)


def train(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER",
            help="Holds boxed pictures in YOLO's or COCO's form, or a folder of crops for each "
            "type of sign.",
        ),
    ],
    out: Annotated[
        Path,
        typer.Option("-o", "--out", metavar="CARD", help="A .yaml; the model goes beside it."),
    ],
    length: Annotated[
        float,
        typer.Option("--length", metavar="TIMES", help="Train a detector so many times as long."),
    ] = 1.0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace them.")] = False,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Teach a detector your own objects, or the classifier your own types of sign."""
    from ...models.training.objects.annotations import Listing
    from ...models.training.objects.dataset import holds_boxes, part_to_train

    model = _model_beside(out, overwrite)
    if not _LENGTHS[0] <= length <= _LENGTHS[1]:
        remedy = f"Give a number from {_LENGTHS[0]:g} to {_LENGTHS[1]:g}."
        raise InputError("--length", f"it can't be {length:g}", remedy)
    folder = part_to_train(folder)
    if holds_boxes(listing := Listing.of(folder)):
        _train_objects(listing, out, model, length, as_json)
    elif length != 1 and folder.is_dir():
        cause = "it has no boxes in YOLO's or COCO's form, and --length is only for those"
        raise InputError(folder, cause, "Add the labels, or leave the option out.")
    else:
        _train_signs(folder, out, model, as_json)


def _train_signs(folder: Path, out: Path, model: Path, as_json: bool) -> None:
    from ...models.training.own_signs import read_own_signs

    signs = read_own_signs(folder)
    _require_extra()
    from ...models.training.fine_tuning import fine_tune

    _require_writable(out)
    with console.monitored(stoppable=False) as monitor:
        scores = fine_tune(signs, out, _threads(), monitor.on_progress)
    if as_json:
        written = {"card": str(out), "model": str(model)}
        console.print_json({**written, "types": scores, "refused": signs.refused})
    else:
        print(f"Wrote {out} and {model}")
        _print_scores(scores)
        print(f"Next: add --set models.signnet.card={out} to roadcap run or detect.")
    report.finish(signs.refused)


def _train_objects(
    listing: "Listing", out: Path, model: Path, length: float, as_json: bool
) -> None:
    from ...models.training.objects.dataset import read_own_objects

    with console.monitored(stoppable=False) as monitor:
        objects = read_own_objects(listing, monitor.on_progress)
        _require_extra()
        from ...models.training.objects.training import MIN_SCORE, train_detector

        _require_writable(out)
        scores = train_detector(objects, out, length, _threads(), monitor.on_progress)
    setting = f"models.{_model_name(out)}.card={out}"
    if as_json:
        written = {"card": str(out), "model": str(model), "set": setting}
        scored = {"min_score": MIN_SCORE, "kinds": scores, "renamed": objects.renamed}
        console.print_json({**written, **scored, "refused": objects.refused})
    else:
        print(f"Wrote {out} and {model}")
        for name, kind in objects.renamed.items():
            print(f"The class '{name}' is mapped as {kind}, since roadcap uses that name itself.")
        print(f"On {len(objects.held_out)} held-out pictures, with a min_score of {MIN_SCORE}:")
        _print_object_scores(scores)
        typed = setting if re.fullmatch(r"[\w.=/\\:-]+", setting) else f'"{setting}"'
        print(f"Next: add --set {typed} to roadcap run or detect.")
    report.finish(objects.refused)


def _model_name(card: Path) -> str:
    """Returns a name for the settings under which the card replaces no shipped model."""
    from ...pipelines.perception.cards import shipped_cards
    from ...pipelines.types import kind_named

    name = kind_named(card.stem) or "objects"
    return f"own_{name}" if name in shipped_cards() else name


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("resvg_py")):
        raise InputError("train", "it needs the training extra", 'pip install "roadcap[training]"')


def _require_writable(out: Path) -> None:
    """Refuses a bad place now, and not after the training."""
    with writing(out):
        out.touch()
        if not out.stat().st_size:
            out.unlink()


def _threads() -> int:
    return min(max((os.cpu_count() or 1) // 2, 1), 4)


def _model_beside(card: Path, overwrite: bool) -> Path:
    if card.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(card, "this isn't a card's name", "End it in .yaml.")
    model = card.with_suffix(".tflite")
    for path in (card, model):
        if path.exists() and not overwrite:
            raise InputError(path, "it exists", "Choose another name, or add --overwrite.")
    return model


def _print_scores(scores: dict[str, dict[str, Any]]) -> None:
    rows = [["type", "learnt from", "held out", "right before", "right now"]]
    for label, own in scores.items():
        shares = (own["right_before"], own["right_after"])
        percent = ["-" if share is None else f"{share:.0%}" for share in shares]
        rows.append([label, str(own["learnt_from"]), str(own["held_out"]), *percent])
    console.print_columns(rows, left=1)


def _print_object_scores(scores: dict[str, dict[str, Any]]) -> None:
    rows = [["kind", "boxes learnt from", "held out", "AP50", "precision", "recall"]]
    for kind, own in scores.items():
        shares = (own["ap50"], own["precision"], own["recall"])
        figures = ["-" if share is None else f"{share:.2f}" for share in shares]
        rows.append([kind, str(own["learnt_from"]), str(own["held_out"]), *figures])
    console.print_columns(rows, left=1)
