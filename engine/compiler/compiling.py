"""From a graph to all that has to be written down."""

from collections import defaultdict
from dataclasses import dataclass

from ..errors import ModelError, UnsupportedError
from ..graph import Array, Graph, Operator
from ..plan import each_alone
from .arena import Arena, allocated
from .lowering import lowered
from .misfits import MisfitError
from .prepare import prepared
from .schedule import scheduled
from .steps import Step, Store, Turn
from .targets import PORTABLE, Target

_MOST_ARENA_BYTES, _MOST_STEPS = 2**31, 65_535
_WORTH_STAGGERING = 0.85  # of the arena without it, since it costs some time
_FREE_TURNS = 1.03  # It costs no time that can be measured, if it adds so few.


@dataclass(frozen=True)
class Weights:
    content: bytes
    offsets: dict[Step | Store, int]  # of a step's own, and of a constant that one reads


@dataclass(frozen=True)
class Compiled:
    graph: Graph
    target: Target
    steps: list[Step]
    turns: list[Turn]
    arena: Arena
    weights: Weights

    @property
    def scratch_bytes(self) -> int:
        """For each thread."""
        most = max(step.scratch_bytes for step in self.steps)
        return most + -most % self.target.alignment


def check(piece: Graph) -> None:
    """Raises UnsupportedError unless the graph's operators can be compiled."""
    lowered(prepared(piece), PORTABLE)


def compiled(graph: Graph, target: Target) -> Compiled:
    if not graph.outputs:
        raise ModelError("it has no outputs. Export it again")
    try:
        steps = lowered(prepared(graph), target)
        weights = _packed(steps, target.alignment)
    except UnsupportedError as error:
        raise _refusal(graph, error) from error
    plain, staggered = (
        (turns, allocated(turns, target.alignment, _lenders(graph)))
        for turns in (scheduled(steps, False), scheduled(steps, True))
    )
    is_free = len(staggered[0]) <= _FREE_TURNS * len(plain[0])
    smaller = staggered[1].nbytes < (1 if is_free else _WORTH_STAGGERING) * plain[1].nbytes
    result = Compiled(graph, target, steps, *(staggered if smaller else plain), weights)
    needed = result.arena.nbytes + result.scratch_bytes + len(weights.content)
    if needed > _MOST_ARENA_BYTES or len(steps) > _MOST_STEPS:
        raise ModelError(f"it needs over 2 GiB or {_MOST_STEPS} steps. Choose another backend")
    return result


def _lenders(graph: Graph) -> dict[int, int]:
    """An 8-bit output's buffer may be misaligned, and those from the 32nd on share their bit."""
    outputs = enumerate(graph.outputs[:31])
    return {len(graph.inputs) + at: at for at, n in outputs if graph.tensors[n].dtype.itemsize > 1}


def packed_weights(graph: Graph, target: Target) -> bytes:
    """The same as `compiled` gives, and sooner."""
    return _packed(lowered(prepared(graph), target), target.alignment).content


def _packed(steps: list[Step], alignment: int) -> Weights:
    content, offsets = bytearray(), dict[Step | Store, int]()
    for step in steps:
        parts: dict[Step | Store, list[Array]] = {step: step.weights() if step.weights else []}
        parts |= {p.store: [p.store.constant] for p in step.inputs if p.store.constant is not None}
        for owner, arrays in parts.items():
            if owner not in offsets:
                offsets[owner] = len(content)
                for array in arrays:
                    content += array.tobytes()
                content += bytes(-len(content) % alignment)
    return Weights(bytes(content) or bytes(alignment), offsets)


def gaps(graph: Graph) -> dict[str, list[Operator]]:
    """Returns each thing that the compiler lacks, with the operators that need it."""
    found = defaultdict[str, list[Operator]](list)
    for operator, piece in each_alone(graph).items():
        try:
            check(piece)
        except UnsupportedError as error:
            found[str(error)].append(operator)
    return dict(found)


def _refusal(graph: Graph, error: UnsupportedError) -> ModelError:
    found = gaps(graph)
    if isinstance(error, MisfitError):
        place = _place(graph, found[str(error)][0]) if str(error) in found else ""
        return ModelError(f"the file is damaged: it has {error}{place}. Export it again")
    lacking = [
        f"{what}{_place(graph, first)}" + f" and {len(others)} more" * bool(others)
        for what, (first, *others) in found.items()
    ]
    cause = f"the compiler lacks {'; '.join(lacking) or error}"
    return UnsupportedError(f"{cause}. Cut the model before it, or choose another backend")


def _place(graph: Graph, operator: Operator) -> str:
    """It counts operators as the file does."""
    return f", at operator {graph.operators.index(operator)} ({operator.outputs[0]!r})"
