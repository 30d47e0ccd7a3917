"""roadcap model inspect"""

from dataclasses import asdict

from ... import console
from ..options import AsJson
from . import options


def inspect(
    model: options.ModelName,
    shapes: options.Shapes = None,
    key_file: options.KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Show a model's operators, shapes, MACs, branches and memory."""
    from ....engine.tools.inspecting import inspect as inspected

    found = inspected(options.load(model, key_file), options.shapes(shapes))
    if as_json:
        console.print_json(asdict(found))
        return
    if found.operators:
        rows = [
            (
                str(at),
                str(op.stage),
                op.kind,
                _macs(op.macs),
                form,
                f"{name} <- {', '.join(op.inputs)}",
            )
            for at, op in enumerate(found.operators)
            for name, form in op.outputs.items()
        ]
        console.print_columns(
            [("#", "stage", "operator", "MACs", "makes", "tensor <- from"), *rows], 6
        )
        print()
    facts: dict[str, object] = {"file": f"{found.format}, {found.file_mb:.2f} MB"}
    facts |= {f"input {name}": form for name, form in found.inputs.items()}
    facts |= {f"output {name}": form for name, form in found.outputs.items()}
    for at, branch in enumerate(found.branches):
        count = f"{branch.operators} operator" + "s" * (branch.operators > 1)
        work = f"{count}, {_macs(branch.macs) or 0} MACs"
        facts[f"stage {at}"] = f"for {', '.join(branch.serves)}: {work}"
    if found.no_graph:
        facts["operators"] = f"not listed: {found.no_graph}. `model bench` measures its memory"
    else:
        *parts, total = (
            f"{mb:.1f} MB {what.replace('_', ' ')}" for what, mb in found.memory_mb.items()
        )
        facts["MACs"] = _macs(found.macs or 0) or 0
        facts["peak memory"] = f"about {total} ({' + '.join(parts)}), and the runtime's own"
    if found.compiler_lacks:
        lacking = (f"{what} ({count})" for what, count in found.compiler_lacks.items())
        facts["the compiler lacks"] = ", ".join(lacking)
    console.print_table(facts)


def _macs(count: int) -> str:
    for size, prefix in ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, "")):
        if count >= 0.9995 * size:
            return f"{count / size:.3g}{prefix}"
    return ""
