"""Says a compiled model in C. Only numbers and escaped strings pass from the model to the text."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..graph import Tensor
from .compiling import Compiled
from .steps import Port, Step, Word

_HERE = Path(__file__).parent
_LONGEST_NAME = 200  # bytes of a tensor's name; C99 promises strings of 4095
_NOTICE = "/* Written by `roadcap model compile`. */"
_SYSTEM_HEADERS = re.compile(  # with the folder on the include path, NAME.h would hide one
    "alloca|arm_neon|assert|complex|ctype|endian|errno|fcntl|features|fenv|float|inttypes|limits"
    "|locale|malloc|math|memory|newlib|pthread|sched|setjmp|signal|strings?|threads|time|unistd"
    "|wchar|std(align|arg|atomic|bool|def|int|io|lib)"
)


def identifier(text: str) -> str:
    """A file's name as one that C takes, and that isn't the runtime's or the system's."""
    name = re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:40]
    free = re.match(r"(?!roadcap|rc_|rc$)[a-z]", name) and not _SYSTEM_HEADERS.fullmatch(name)
    return name if free else f"model_{name}".rstrip("_")


def sources(model: Compiled, name: str, with_weights: bool) -> dict[str, str]:
    """Every file that it takes to build the model, by its path."""
    files = {path.name: path.read_text() for path in sorted((_HERE / "runtime").iterdir())}
    waiting = [f"{step.kernel}.h" for step in model.steps]
    while waiting:
        if (path := f"kernels/{waiting.pop()}") not in files:
            files[path] = (_HERE / path).read_text()
            waiting += re.findall(r'#include "(\w+\.h)"', files[path])
    files[f"{name}.h"] = _header(model, name)
    files[f"{name}.c"] = _plan(model, name, with_weights)
    if with_weights:
        files[f"{name}_weights.c"] = _weights(model, name)
    return files


def _header(model: Compiled, name: str) -> str:
    prefix, buffers = name.upper(), len(model.graph.inputs + model.graph.outputs)
    return f"""{_NOTICE}
#ifndef {prefix}_MODEL_H
#define {prefix}_MODEL_H

#include "roadcap.h"

/* What roadcap_memory_bytes gives for a session with its own arena. */
#define {prefix}_MEMORY_BYTES(threads) \\
    (ROADCAP_SESSION_BYTES({buffers}) + {model.arena.nbytes}u + {model.scratch_bytes}u * (threads))

#ifdef __cplusplus
extern "C" {{
#endif
extern const roadcap_model {name}_model;
#ifdef __cplusplus
}}
#endif
#endif
"""


def _plan(model: Compiled, name: str, with_weights: bool) -> str:
    graph, place = model.graph, {step: number for number, step in enumerate(model.steps)}
    functions: dict[tuple[str, str], str] = {}
    tables: dict[tuple[int, ...], str] = {}
    steps = [_step(model, step, functions, tables) for step in model.steps]
    turns = [(place[turn.step], turn.first, turn.end) for turn in model.turns]
    ends = [_tensor(end, graph.tensors[end]) for end in graph.inputs + graph.outputs]
    plan = {
        "steps": Word("steps"),
        "turns": Word("turns"),
        "turn_count": len(turns),
        "arena_bytes": model.arena.nbytes,
        "scratch_bytes": model.scratch_bytes,
        "alignment": model.target.alignment,
        "weights": Word(f"{name}_weights" if with_weights else "NULL"),
    }
    counts = len(graph.inputs), len(graph.outputs)
    whole = (*counts, Word("ends"), Word(f"ends + {counts[0]}"), Word("&plan"))
    parts = [
        _preamble(model, name),
        *([f"extern const uint32_t {name}_weights[];"] if with_weights else []),
        *(_function(function, *key) for key, function in functions.items()),
        *(_defined(f"static const uint32_t {table}[]", rows) for rows, table in tables.items()),
        _listed("static const rc_step steps[]", steps),
        _defined("static const rc_turn turns[]", turns),
        _listed("static const roadcap_tensor ends[]", ends),
        _defined("static const struct rc_plan plan", plan),
        _defined(f"const roadcap_model {name}_model", whole),
    ]
    return "\n\n".join(parts) + "\n"


def _preamble(model: Compiled, name: str) -> str:
    target, lines = model.target, [_NOTICE]
    if guard := target.guard:
        flags = " ".join(target.flags) or f"a compiler for {target.machine}"
        lines += [f"#ifndef {guard}", f'#error "This is for {target.name}: use {flags}"', "#endif"]
    products = target.products
    numbers = {"LANES": target.lanes, "DEPTH": products.depth, "INPUT_OFFSET": products.offset}
    lines += [f"#define RC_{macro} {number}" for macro, number in numbers.items()]
    lines += [f"#define RC_DOT_{products.name.upper()}", ""]
    kernels = sorted({step.kernel for step in model.steps})
    return "\n".join(
        [*lines, f'#include "{name}.h"', *(f'#include "kernels/{k}.h"' for k in kernels)]
    )


def _function(name: str, kernel: str, form: str) -> str:
    body = textwrap.indent(_defined(f"static const rc_{kernel}_form form", Word(form)), "    ")
    return f"static void {name}(const rc_call *call) {{\n{body}\n    rc_{kernel}(&form, call);\n}}"


def _step(
    model: Compiled,
    step: Step,
    functions: dict[tuple[str, str], str],
    tables: dict[tuple[int, ...], str],
) -> dict[str, Any]:
    """Steps of the same form share a function."""
    key = step.kernel, _c(step.form)
    return {
        "kernel": Word(functions.setdefault(key, f"{step.kernel}_{len(functions)}")),
        "name": step.name,
        "serves": Word(f"{sum({1 << min(output, 31) for output in step.serves}):#x}u"),
        "rows": step.rows,
        "weights": model.weights.offsets[step],
        "lender": Word(f"RC_BUFFERS + {len(model.graph.inputs) + min(step.serves)}"),
        "operands": [_operand(model, port, tables) for port in (step.out, *step.inputs)],
    }


def _operand(model: Compiled, port: Port, tables: dict[tuple[int, ...], str]) -> tuple[Any, ...]:
    store, offset, rows = port.store, port.offset, "NULL"
    if store.buffer is not None:
        place = f"RC_BUFFERS + {store.buffer}"
    elif store.constant is not None:
        place, offset = "RC_WEIGHTS", offset + model.weights.offsets[store]
    elif len(offsets := model.arena.offsets.get(store, [0])) == 1:
        place, offset = "RC_ARENA", offset + offsets[0]
    else:
        table = tables.setdefault(tuple(offsets), f"rows_{len(tables)}")
        place, offset, rows = "RC_ARENA", 0, f"{table} + {offset // port.pitch}"
    return Word(place), offset, port.pitch, Word(rows)


def _tensor(name: str, tensor: Tensor) -> dict[str, Any]:
    steps = tensor.quantisation
    return {
        "name": name,
        "type": Word(f"ROADCAP_{tensor.dtype.name.upper()}"),
        "rank": len(tensor.shape),
        "shape": tensor.shape or (0,),
        "bytes": tensor.nbytes,
        "scale": float(steps.scale[0]) if steps else 0.0,
        "zero_point": int(steps.zero_point[0]) if steps else 0,
    }


def _weights(model: Compiled, name: str) -> str:
    words = np.frombuffer(model.weights.content, "<u4").tolist()
    lines = (",".join(map(hex, words[at : at + 9])) for at in range(0, len(words), 9))
    aligned = f" __attribute__((aligned({model.target.alignment})))" * (model.target.lanes > 1)
    head = f"{_NOTICE}\n#include <stdint.h>\n\nconst uint32_t {name}_weights[]{aligned} = {{\n"
    return head + ",\n".join(lines) + "\n};\n"


def _defined(declaration: str, value: object) -> str:
    text = f"{declaration} = {_c(value)};"
    return textwrap.fill(text, 96, subsequent_indent="    ", break_on_hyphens=False)


def _listed(declaration: str, values: Iterable[object]) -> str:
    return f"{declaration} = {{\n" + "".join(f"    {_c(value)},\n" for value in values) + "};"


def _c(value: object) -> str:
    if isinstance(value, Word):
        return value
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f".{key} = {_c(one)}" for key, one in value.items()) + "}"
    if isinstance(value, Sequence):
        return "{" + ", ".join(map(_c, value)) + "}"
    if isinstance(value, float):
        return f"{np.float32(value):.8e}f"
    return str(int(value))  # type: ignore[call-overload]


def _string(text: str) -> str:
    """In octal wherever a character could end the string or begin a trigraph."""
    content = text.encode(errors="replace")[:_LONGEST_NAME]
    safe = re.sub(rb"[^\w/:;.,#+-]", lambda odd: b"\\%03o" % odd[0][0], content)
    return f'"{safe.decode()}"'
