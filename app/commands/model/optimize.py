"""roadcap model optimize"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....pipelines.errors import InputError
from ... import console
from ..options import AsJson
from . import options

if TYPE_CHECKING:
    from ....engine.tools.optimising import Data, Report


def optimize(
    model: options.ModelName,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="FILE.tflite")],
    size: Annotated[
        str | None, typer.Option(metavar="WIDTHxHEIGHT", help="Of the picture.")
    ] = None,
    batch: Annotated[int | None, typer.Option(min=1, max=4096, metavar="N")] = None,
    shapes: options.Shapes = None,
    begin: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="TENSOR", help="Begin at it; can be repeated."),
    ] = None,
    end: Annotated[
        list[str] | None, typer.Option("--to", metavar="TENSOR", help="End at it; can be repeated.")
    ] = None,
    fold: Annotated[
        bool, typer.Option("--fold", help="Take uint8 BGR. --mean, --scale and --rgb imply it.")
    ] = False,
    rgb: options.Rgb = False,
    mean: options.Mean = None,
    scale: options.Scale = None,
    fp16: Annotated[bool, typer.Option("--fp16", help="Store float weights in FP16.")] = False,
    int8: Annotated[bool, typer.Option("--int8", help="Quantise; needs --data.")] = False,
    max_drop: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, help="Quantise as far as this loss of accuracy allows, as 0.01."
        ),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Pictures, or .npy or .npz files.")
    ] = None,
    card: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The result's card, to score it by its heads."),
    ] = None,
    key_file: options.KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Resize, cut, fuse and quantise a .tflite model."""
    from ....engine.tools.optimising import optimise
    from ....engine.tools.reshaping import Changes
    from ....pipelines.files import replacing

    options.require_other(out, model)
    int8 = int8 or (max_drop is not None and not fp16)
    if data is None and (int8 or card or max_drop is not None):
        raise InputError("optimize", "there is nothing to measure on", "Add --data DIR.")
    pixels, own_size = options.pixels(rgb, mean, scale), size and options.sides("--size", size, 2)
    changes = Changes(
        begin or (),
        end or (),
        options.shapes(shapes),
        (own_size[0], own_size[1]) if own_size else None,
        batch,
        pixels if fold or rgb or mean or scale else None,
        fp16,
        int8,
        max_drop,
    )
    loaded = options.load(model, key_file)
    own_card = card or _own_card(model, changes.reshapes)
    with console.monitored(stoppable=False) as monitor:
        tried = _data(data, own_card, model, key_file) if data else None
        content, result = optimise(loaded, changes, tried, monitor.on_progress)
    with replacing(out) as part:
        part.write_bytes(content)
    if as_json:
        console.print_json({"file": str(out), **asdict(result)})
    else:
        print(f"Wrote {out}" + ", encrypted with the same key" * result.encrypted)
        console.print_table(_rows(result))


def _own_card(model: str, reshaped: bool) -> str | None:
    """A model that was given by its card is scored by that, for as long as it fits."""
    return model if options.model_path(model) != Path(model) and not reshaped else None


def _data(folder: Path, card: str | None, model: str, key_file: Path | None) -> "Data":
    from ....engine.pixels import Pixels
    from ....engine.tools.optimising import Data
    from ....pipelines.perception.accuracy import Accuracy
    from ....pipelines.perception.sessions import Configured
    from ....pipelines.settings import ModelSettings
    from ...config import load_settings

    files = options.data_files([folder])
    if card is None:
        return Data(options.samples(files, Pixels()))
    own = ModelSettings(
        card=card, file=str(options.model_path(model)), key_file=str(key_file) if key_file else None
    )
    configured = Configured.load("model", own, load_settings().engine, stills=True)
    accuracy = Accuracy(configured, folder, files)
    return Data(accuracy.samples, accuracy)


def _rows(result: "Report") -> dict[str, object]:
    rows: dict[str, object] = {
        "size": "{:.2f} MB -> {:.2f} MB".format(*result.file_mb),
        "operators": "{} -> {}".format(*result.operators),
    }
    rows |= {f"input {name}": form for name, form in result.inputs.items()}
    rows |= {f"output {name}": form for name, form in result.outputs.items()}
    if result.int8_layers:
        rows["INT8 layers"] = (
            f"{result.int8_layers} of {result.int8_layers + len(result.float_layers)}"
        )
    if result.float_layers:
        rows["kept in float"] = ", ".join(result.float_layers)
    return rows | {name: "{:.4f} -> {:.4f}".format(*pair) for name, pair in result.accuracy.items()}
