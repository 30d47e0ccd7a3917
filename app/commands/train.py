"""roadcap train"""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from ...pipelines.errors import InputError, writing
from .. import console, report
from . import options


def train(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds a folder of crops for each type.")
    ],
    out: Annotated[
        Path,
        typer.Option("-o", "--out", metavar="CARD", help="A .yaml; the model goes beside it."),
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace them.")] = False,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Teach the classifier your own types of sign."""
    from ...models.training.own_signs import read_own_signs

    model = _model_beside(out, overwrite)
    signs = read_own_signs(folder)
    if not (find_spec("torch") and find_spec("resvg_py")):
        raise InputError("train", "it needs the training extra", 'pip install "roadcap[training]"')
    from ...models.training.fine_tuning import fine_tune

    with writing(out):
        out.touch()  # so that a bad place is refused now, and not after the training
        if not out.stat().st_size:
            out.unlink()
    with console.monitored(stoppable=False) as monitor:
        threads = min(max((os.cpu_count() or 1) // 2, 1), 4)
        scores = fine_tune(signs, out, threads, monitor.on_progress)
    if as_json:
        written = {"card": str(out), "model": str(model)}
        console.print_json({**written, "types": scores, "refused": signs.refused})
    else:
        print(f"Wrote {out} and {model}")
        _print_scores(scores)
        print(f"Next: add --set models.signnet.card={out} to roadcap run or detect.")
    report.finish(signs.refused)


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
