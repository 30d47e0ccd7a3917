"""The memory that a set of models will take, known before any of them is loaded here."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from .cache import remembered
from .compiler.compiling import packed_weights
from .compiler.targets import usable
from .errors import ModelError, NoGraphError, UnsupportedError
from .graph import Graph, costs
from .loading import graph_of, runs_as_it_is
from .measuring import Measurement, Step, TrialError, measure
from .model import Model, resolved
from .plan import plan, working_operators
from .setup import Setup, Target
from .source import Source


@dataclass(frozen=True)
class Line:
    """In MB. The first three come from the graph, and are None for a file that has none."""

    name: str
    backend: str = ""
    weights: float | None = None
    feature_maps: float | None = None
    model_buffer: float | None = None
    overhead: float | None = None  # what the runtime was measured to take beyond those

    @property
    def total(self) -> float:
        parts = (self.weights, self.feature_maps, self.model_buffer, self.overhead)
        return sum(filter(None, parts))


@dataclass(frozen=True)
class Forecast:
    lines: list[Line]

    @property
    def peak_mb(self) -> float:
        return sum(line.total for line in self.lines)

    def __str__(self) -> str:
        rows: list[tuple[str, ...]] = [
            ("MB", "backend", "weights", "feature maps", "model buffer", "overhead", "total")
        ]
        for line in self.lines:
            name, backend, *parts = *asdict(line).values(), line.total
            rows.append((name, backend, *("" if mb is None else f"{mb:.1f}" for mb in parts)))
        rows.append(("peak", *[""] * 5, f"{self.peak_mb:.1f}"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        aligned = "  ".join(f"{{:{'<' if at < 2 else '>'}{n}}}" for at, n in enumerate(widths))
        return "\n".join(f"  {aligned.format(*row)}" for row in rows)


def forecast(
    models: Mapping[str, tuple[Model, Mapping[str, Any]]], budget_mb: float | None = None
) -> Forecast:
    """For one session of each model, with these arguments. Refuses a set over the budget.

    A runtime's own use is measured once, in a child process. What the graphs alone show to be too
    large is refused before that, so that the trial can't exhaust the box.
    """
    if not models:
        return Forecast([])
    jobs, lines = [], []
    for name, (model, arguments) in models.items():
        with model.opened() as source:
            setup = Setup.of(**{k: v for k, v in arguments.items() if k != "requests"})
            lines.append(replace(from_graph(source, setup), name=name))
            jobs.append((source, setup))
    least = [replace(line, model_buffer=None) for line in lines]  # not every runtime keeps it
    _require(Forecast(least), budget_mb, "at least ")
    for at, (model, _) in enumerate(models.values()):
        with model.opened():
            jobs[at] = jobs[at][0], resolved(*jobs[at])[0]
    question = ("memory", [(source.sha256(), setup) for source, setup in jobs])
    try:
        measured = remembered(question, lambda: asdict(measure(jobs)), _measurement)
    except TrialError as error:
        model, _ = list(models.values())[error.model]
        raise ModelError(f"{model.name}: {error}") from error
    return _require(_with_overheads(lines, measured), budget_mb, "")


def from_graph(source: Source, setup: Setup) -> Line:
    """Each stage has feature maps of its own. Compiled models share theirs, but for their ends."""
    if runs_as_it_is(source, setup):
        return Line("")
    with suppress(NoGraphError):
        graph = graph_of(source, setup)
        if setup.targets[0].backend == "native" and (weights := _compiled_weights(graph)):
            ends = sum(graph.tensors[name].nbytes for name in graph.inputs + graph.outputs)
            return Line("", "", weights / 1e6, ends / 1e6, 0)
        anywhere = dict.fromkeys(working_operators(graph), Target(""))
        stages = plan(graph, setup.branches or [(name,) for name in graph.outputs], anywhere)
        maps = sum(costs.feature_map_bytes(stage.graph) for stage in stages)
        return Line("", "", costs.weight_bytes(graph) / 1e6, maps / 1e6, source.nbytes / 1e6)
    return Line("")


def _compiled_weights(graph: Graph) -> int | None:
    with suppress(UnsupportedError):
        return len(packed_weights(graph, usable()[0]))
    return None


def _measurement(stored: dict[str, Any]) -> Measurement:
    return Measurement([Step(**step) for step in stored["steps"]], list(stored["backends"]))


def _with_overheads(lines: list[Line], measured: Measurement) -> Forecast:
    grown_mb, before_mb = Counter[int | str](), 0.0
    for step in (step for step in measured.steps if step.name != "close"):
        payer = measured.backends[step.model] if step.name == "import" else step.model
        grown_mb[payer] += step.resident_mb - before_mb  # type: ignore[assignment]
        before_mb = step.resident_mb
    models = [
        replace(line, backend=measured.backends[at], overhead=grown_mb[at] - line.total)
        for at, line in enumerate(lines)
    ]
    runtimes = [
        Line("(runtime)", n, overhead=mb) for n, mb in grown_mb.items() if isinstance(n, str)
    ]
    passing = Line("(while loading)", overhead=max(measured.steps[-1].peak_mb - before_mb, 0))
    return Forecast([*models, *runtimes, passing])


def _require(expected: Forecast, budget_mb: float | None, qualifier: str) -> Forecast:
    if budget_mb is not None and expected.peak_mb > budget_mb:
        raise ModelError(
            f"The models need {qualifier}{expected.peak_mb:.0f} MB, and the budget is"
            f" {budget_mb:g}. Raise it, or use fewer models or runtimes, or smaller inputs."
            f"\n{expected}"
        )
    return expected
