"""roadcap model encrypt"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ....pipelines.errors import InputError, writing
from ... import console
from ..options import AsJson
from . import options


def encrypt(
    model: options.ModelName,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="FILE")],
    key_file: Annotated[
        Path | None,
        typer.Option(
            "--key-file", metavar="FILE", help="64 hex digits. Default: the environment's."
        ),
    ] = None,
    new_key: Annotated[bool, typer.Option("--new-key", help="Make the key file first.")] = False,
    old_key_file: Annotated[
        Path | None,
        typer.Option("--old-key-file", metavar="FILE", help="To change an encrypted model's key."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Encrypt a model with AES-256-GCM."""
    from ....engine import protection
    from ....pipelines.files import replacing

    options.require_other(out, model)
    if any(file and file.resolve() == out.resolve() for file in (key_file, old_key_file)):
        raise InputError(out, "this would replace the key", "Give another name.")
    if new_key and (key_file is None or key_file.exists()):
        cause = "a key is never overwritten" if key_file else "it needs a file to go in"
        raise InputError(key_file or "--new-key", cause, "Name a new one with --key-file.")
    with options.load(model, old_key_file).opened() as source:
        key = protection.new_key() if new_key else options.key(key_file) or protection.find_key()
        content = protection.encrypt(source.packed(), key)
    with replacing(out) as part:
        part.write_bytes(content)
        if new_key and key_file:
            with writing(key_file), open(key_file, "xb", opener=_for_owner_alone) as file:
                file.write(key)
    if as_json:
        console.print_json({"file": str(out), "cipher": protection.AES})
    else:
        print(
            f"Wrote {out}"
            + f", and its key to {key_file}. Without that it can't be read." * new_key
        )


def _for_owner_alone(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
