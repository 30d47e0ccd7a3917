"""The `roadcap` command."""

import io
import sys
import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from ..pipelines.errors import InputError
from .commands import (
    bench,
    calibrate,
    collect,
    demo,
    detect,
    diff,
    doctor,
    evaluate,
    export,
    gps,
    merge,
    model,
    remap,
    roads,
    run,
    serve,
    train,
    view,
)
from .console import EXIT_BAD_INPUT, EXIT_OTHER, set_up_logs
from .process import tune_process

_TYPER_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    run.run,
    remap.remap,
    merge.merge,
    diff.diff,
    view.view,
    export.export,
    roads.roads,
    roads.lanes,
    detect.detect,
    gps.gps,
    calibrate.calibrate,
    bench.bench,
    train.train,
    serve.serve,
    doctor.doctor,
    collect.collect,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate)
app.add_typer(model.app, name="model")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"roadcap {version('roadcap')}")
        raise typer.Exit


@app.callback()
def _start(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Maps road signs and lane lines from a camera and a GPS receiver, offline."""
    set_up_logs(verbose=False)


def main() -> None:
    tune_process()
    warnings.filterwarnings("ignore", "ai-edge-litert support for Python", FutureWarning)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="replace")
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(EXIT_OTHER)


def _users_errors() -> tuple[type[Exception], ...]:
    """Asked only once something is raised, so that a command with no model loads no engine."""
    engine = sys.modules.get("roadcap.engine.errors")
    return (InputError, engine.ModelError) if engine else (InputError,)


def _run() -> None:
    try:
        app()
    except _users_errors() as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    except OSError as error:
        if error.filename is None:
            raise
        print(f"Error: {error.filename}: {error.strerror}. Check the path.", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    except SystemExit as leaving:
        sys.exit(EXIT_OTHER if leaving.code == _TYPER_INTERRUPTED else leaving.code)
