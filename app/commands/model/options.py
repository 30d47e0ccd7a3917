"""Options that the model commands share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....pipelines.errors import InputError
from ....pipelines.sources.text import fraction

if TYPE_CHECKING:
    from ....engine import Model
    from ....engine.pixels import Pixels
    from ....engine.tools.samples import Sample

MOST_SAMPLES = 200
_LONGEST_SIDE = 16384
_ARRAY_SUFFIXES = (".npy", ".npz")

ModelName = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model's file, or a shipped model's name.")
]
KeyFile = Annotated[
    Path | None, typer.Option("--key-file", metavar="FILE", help="For an encrypted model.")
]
Shapes = Annotated[
    list[str] | None,
    typer.Option("--shape", metavar="NAME=1x3x320x320", help="An input's shape; can be repeated."),
]
Threads = Annotated[int, typer.Option("--threads", min=1, max=256, metavar="N")]
Rgb = Annotated[bool, typer.Option("--rgb", help="The model takes RGB, not BGR.")]
Mean = Annotated[
    str | None, typer.Option("--mean", metavar="M[,M,M]", help="It takes (level - mean) * scale.")
]
Scale = Annotated[
    str | None, typer.Option("--scale", metavar="S[,S,S]", help="Such as 0.017, or 1/255.")
]


def model_path(name: str) -> Path:
    from ....pipelines.perception.cards import read_card, shipped_cards

    if name.lower().endswith((".yaml", ".yml")) or (
        name in shipped_cards() and not Path(name).is_file()
    ):
        card, document = read_card(name)
        return Path(document.origin).parent / card.file
    return Path(name)


def key(key_file: Path | None) -> bytes | None:
    from ....engine.protection import read_key

    return read_key(key_file) if key_file else None


def load(name: str, key_file: Path | None) -> "Model":
    from ....engine import Model

    return Model.load(model_path(name), key=key(key_file))


def sides(option: str, text: str, count: int | None = None) -> tuple[int, ...]:
    parts = re.split(r"\s*[x\u00d7,]\s*", text.lower().strip("[]() "))
    fit = all(
        part.isdecimal() and len(part) < 8 and 0 < int(part) <= _LONGEST_SIDE for part in parts
    )
    if not fit or count not in (None, len(parts)):
        example = "WIDTHxHEIGHT, as 640x384" if count else "NAME=1x3x320x320"
        raise InputError(
            f"{option} {text}", f"these aren't sides of 1 to {_LONGEST_SIDE}", f"Write {example}."
        )
    return tuple(map(int, parts))


def shapes(given: Sequence[str] | None) -> dict[str, tuple[int, ...]]:
    found = {}
    for name, _, text in (one.rpartition("=") for one in given or ()):
        if not name:
            raise InputError(f"--shape {text}", "this names no input", f"Write NAME={text}.")
        found[name] = sides("--shape", text)
    return found


def pixels(rgb: bool, mean: str | None, scale: str | None) -> "Pixels":
    from ....engine.pixels import Pixels

    return Pixels(rgb, _numbers("--mean", mean or "0"), _numbers("--scale", scale or "1"))


def data_files(paths: Sequence[Path]) -> list[Path]:
    """Pictures, or else arrays. Of more than MOST_SAMPLES, that many evenly spaced."""
    from ....pipelines.sources.photos.pictures import find_pictures

    found: list[Path] = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else [path]
        arrays = [f for f in inside if f.suffix.lower() in _ARRAY_SUFFIXES and f.name[0] != "."]
        found += arrays or find_pictures([path])
    count = min(len(found), MOST_SAMPLES)
    return [found[number * len(found) // count] for number in range(count)]


def samples(files: Sequence[Path], form: "Pixels") -> list["Sample"]:
    from functools import partial

    from ....engine.tools.samples import Arrays, Picture
    from ....pipelines.sources.photos.pictures import read_picture

    return [
        Arrays.read(file)
        if file.suffix.lower() in _ARRAY_SUFFIXES
        else Picture(str(file), partial(read_picture, file), form)
        for file in files
    ]


def require_other(out: Path, model: str) -> None:
    if out.exists() and out.samefile(model_path(model)):
        raise InputError(out, "this would replace the model itself", "Give another name.")


def _numbers(option: str, text: str) -> tuple[float, ...]:
    try:
        values = tuple(map(fraction, text.strip("[]() ").split(",")))
    except ValueError:
        values = ()
    if len(values) not in (1, 3) or not all(abs(value) < 1e9 for value in values):
        raise InputError(
            f"{option} {text}", "this isn't one number or three", "Write 0.5, or 1/255."
        )
    return values
