"""roadcap model bench"""

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ....pipelines.errors import InputError
from ... import console, report
from ..options import AsJson
from . import options

_PLOTS = (".png", ".svg", ".pdf")
_TIMED = ("import", "load", "session", "first run", "steady run")


def bench(
    model: options.ModelName,
    backends: Annotated[
        list[str] | None,
        typer.Option(
            "--backend",
            metavar="NAME[:DEVICE]",
            help="Can be repeated; A+B falls back from A to B. Default: all that are installed.",
        ),
    ] = None,
    outputs: Annotated[
        list[str] | None,
        typer.Option("--output", metavar="NAME", help="Only this output; can be repeated."),
    ] = None,
    threads: options.Threads = 1,
    precision: Annotated[str, typer.Option(metavar="fp32|fp16|bf16")] = "fp32",
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="Of steady runs, each.")] = 1.0,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it too: .png, .svg or .pdf.")
    ] = None,
    shapes: options.Shapes = None,
    key_file: options.KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model's time and memory on each backend."""
    from ....engine.backends import backend_names, is_installed
    from ....engine.tools import benching
    from ....pipelines.files import replacing

    if plot and plot.suffix.lower() not in _PLOTS:
        raise InputError(plot, "a plot can't be of this type", f"Choose from: {', '.join(_PLOTS)}.")
    if plot and not find_spec("matplotlib"):
        raise InputError("--plot", "it needs matplotlib", 'Add the extra: pip install ".[plot]"')
    arguments = {
        "threads": threads,
        "precision": precision,
        "input_shapes": options.shapes(shapes),
        "branches": [outputs] if outputs else [],
    }
    asked = backends or list(filter(is_installed, backend_names()))
    result = benching.bench(options.load(model, key_file), asked, arguments, seconds)
    if plot:
        with replacing(plot) as part, part.open("wb") as file:
            benching.plot(result, file, plot.suffix[1:].lower())
    ran = [trial for trial in result.trials if not trial.refused]
    refused = [trial.refused for trial in result.trials if trial.refused]
    if as_json:
        console.print_json(asdict(result))
    else:
        times = [(t.backend, *(f"{t.ms[step]:.2f}" for step in _TIMED)) for t in ran]
        console.print_columns([("ms", *_TIMED), *times], 1)
        estimate = f"{result.estimate_mb:.1f}" if result.estimate_mb else ""
        memory = [
            (t.backend, *(f"{mb:.1f}" for mb in (*t.memory_mb.values(), t.peak_mb)), estimate)
            for t in ran
        ]
        print()
        console.print_columns([("MB after", *ran[0].memory_mb, "peak", "from graph"), *memory], 1)
        for cause in () if backends else refused:
            print(f"  not on {cause}")
    report.finish(refused if backends else [])
