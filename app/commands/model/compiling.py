"""roadcap model compile"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....pipelines.errors import InputError
from ... import console
from ..options import AsJson
from . import options

if TYPE_CHECKING:
    from ....engine.tools.compiling import Report


def compile_model(
    model: options.ModelName,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="DIR")],
    target: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="portable, host, armdsp, neon, neondot, neoni8mm, sse2, avx2, avxvnni, avx512 or"
            " avx512vnni. By default portable, or host for a library.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="In C; by default the file's.")
    ] = None,
    shapes: options.Shapes = None,
    library: Annotated[
        bool, typer.Option("--library", help="Build it, for a box that has no C compiler.")
    ] = False,
    key_file: options.KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Compile a .tflite or .onnx model to C."""
    from ....engine.tools.compiling import to_c, to_library

    loaded, given = options.load(model, key_file), options.shapes(shapes)
    if library:
        files, result = to_library(loaded, target or "host", given, out, name)
    else:
        own = name or options.model_path(model).stem
        files, result = to_c(loaded, target or "portable", own, given)
    _write(files, out)
    if as_json:
        totals = {"flash": result.flash, "ram": result.ram}
        console.print_json({"folder": str(out), "files": list(files), **asdict(result), **totals})
    else:
        print(f"Wrote {len(files)} files to {out}")
        if library and name:
            print("".join(f"  {path}\n" for path in files if not path.endswith(".label")), end="")
        console.print_table(_rows(result, [path for path in files if path.endswith(".c")]))


def _write(files: dict[str, bytes], folder: Path) -> None:
    """Other files stay, so several models can share a folder."""
    from ....pipelines.files import replacing

    for path, content in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(folder, str(error.strerror), "Give a folder for -o.") from error
        with replacing(folder / path) as part:
            part.write_bytes(content)


def _rows(result: "Report", units: list[str]) -> dict[str, object]:
    rows: dict[str, object] = {
        "target": result.target,
        "flash": f"{result.flash:,} bytes and the code: weights {result.weights:,},"
        f" tables {result.tables:,}",
        "RAM": f"{result.ram:,} bytes: arena {result.arena:,}, scratch {result.scratch:,} a thread,"
        f" session {result.session:,}, inputs and outputs {result.buffers:,}",
    }
    return rows | ({"build": " ".join(["cc", *result.flags, "-c", *units])} if units else {})
