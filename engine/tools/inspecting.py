"""What is in a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..backends import readers_of
from ..compiler.compiling import gaps
from ..errors import NoGraphError, OpenShapeError
from ..graph import Array, Graph, Shape, Tensor, costs
from ..loading import graph_of
from ..memory import from_graph
from ..model import Model
from ..plan import plan, working_operators
from ..setup import Setup, Target


@dataclass(frozen=True)
class Row:
    kind: str
    inputs: list[str]  # less its weights
    outputs: dict[str, str]  # each one's type and shape
    macs: int
    stage: int


@dataclass(frozen=True)
class Branch:
    """A stage: a trunk serves several outputs, and a branch its own."""

    serves: list[str]
    operators: int
    macs: int


@dataclass(frozen=True)
class Inspection:
    format: str
    file_mb: float
    inputs: dict[str, str]
    outputs: dict[str, str]
    operators: list[Row] = field(default_factory=list)  # each after those that it depends on
    branches: list[Branch] = field(default_factory=list)
    macs: int | None = None
    memory_mb: dict[str, float] = field(default_factory=dict)
    no_graph: str = ""  # why only the inputs and outputs are known
    compiler_lacks: dict[str, int] = field(default_factory=dict)  # It counts operators.


def inspect(model: Model, input_shapes: Mapping[str, Shape]) -> Inspection:
    with model.opened() as source:
        file_mb = source.nbytes / 1e6
        try:
            graph = graph_of(source, Setup(input_shapes=input_shapes))
        except OpenShapeError as error:
            from ..graph.formats.onnx_reading import declared  # noqa: PLC0415 - It imports onnx.

            return Inspection(
                model.format, file_mb, *declared(source.packed()), no_graph=str(error)
            )
        except NoGraphError as error:
            with model.session(readers_of(model.format), input_shapes=input_shapes) as session:
                ends = _forms(session.inputs), _forms(session.outputs)
            return Inspection(model.format, file_mb, *ends, no_graph=str(error))
        line = from_graph(source, Setup(input_shapes=input_shapes))
    working = dict.fromkeys(working_operators(graph), Target(""))
    parts, fixed = plan(graph, [(name,) for name in graph.outputs], working), graph.constants()
    stage_of = {operator: at for at, part in enumerate(parts) for operator in part.operators}
    rows = [
        Row(
            operator.kind,
            [name for name in operator.sources if name not in fixed],
            described(graph, operator.outputs),
            costs.macs(operator, graph),
            stage_of[operator],
        )
        for operator in working
    ]
    branches = [
        Branch(
            [name for name in graph.outputs if name in part.serves],
            len(part.operators),
            sum(row.macs for row in rows if row.stage == at),
        )
        for at, part in enumerate(parts)
    ]
    memory = {
        key: getattr(line, key) for key in ("weights", "feature_maps", "model_buffer", "total")
    }
    ends = described(graph, graph.inputs), described(graph, graph.outputs)
    lacks = {what: len(operators) for what, operators in gaps(graph).items()}
    macs = sum(row.macs for row in rows)
    return Inspection(model.format, file_mb, *ends, rows, branches, macs, memory, "", lacks)


def described(graph: Graph, names: tuple[str, ...]) -> dict[str, str]:
    """Each tensor's type and shape."""
    return _forms({name: graph.tensors[name] for name in names})


def _forms(tensors: Mapping[str, Tensor | Array]) -> dict[str, str]:
    return {n: f"{t.dtype} {'x'.join(map(str, t.shape))}".strip() for n, t in tensors.items()}
