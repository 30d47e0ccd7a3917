"""From a model and a setup to a program: each operator goes to the first backend that takes it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from . import outlines
from .backends import find_backend, readers_of
from .backends.base import Backend, Job, Runner
from .backends.native import Native
from .errors import ModelError, NoGraphError, UnsupportedError, briefly
from .graph import Graph, Operator, Quantisation
from .graph.passes.resize import check_input_shapes, resized
from .plan import Part, each_alone, placed, plan, with_outputs
from .program import Loaded, Program, Stage
from .setup import Setup, Target
from .source import FORMATS, Source
from .system import HAS_MEMORY_FILES, on_cores, quietly

_WRITES_FILES = ("cache", "dump")  # in the name of a runtime's option


def load(source: Source, setup: Setup, why: str = "as asked") -> Program:
    first = setup.targets[0]
    is_native = first.backend == "native" and not setup.places
    if not (is_native and (path := outlines.path_for(source, setup))):
        return _read_and_loaded(source, setup, why)
    if outline := outlines.recalled(path):
        with suppress(ModelError):
            return _from_outline(source, setup, why, outline)
    program = _read_and_loaded(source, setup, why)
    only, *others = program.stages
    if isinstance(only.backend, Native) and not (others or program.idle or only.stage.fell_back):
        ends = replace(only.backend.outline.ends, inputs=program.inputs, outputs=program.outputs)
        operators = only.stage.operators or 0
        outlines.keep(path, replace(only.backend.outline, ends=ends, operators=operators))
    return program


def _from_outline(source: Source, setup: Setup, why: str, outline: outlines.Outline) -> Program:
    target, ends, options = setup.targets[0], outline.ends, setup.options.get("native", {})
    backend = Native(Job(source, target.device, setup.threads, "fp32", options), outline)
    stage = replace(_stage(target, backend, ends.outputs, [], why), operators=outline.operators)
    return Program([Loaded(stage, backend, [])], ends.inputs, ends.outputs, _quantisation(ends))


def _read_and_loaded(source: Source, setup: Setup, why: str) -> Program:
    loader = _Loader(source, setup, why)
    with on_cores(setup.cores):
        if runs_as_it_is(source, setup):
            with suppress(ModelError):
                return _Loader(source, setup, why).whole("")
        try:
            graph = graph_of(source, setup)
        except NoGraphError as error:
            if setup.places:
                raise ModelError(f"it can only run whole: {error}. Place no part of it") from error
            return loader.whole(str(error))
        try:
            return loader.split(graph)
        except ModelError:
            if not setup.places:  # a cut may have fallen on a tensor whose size varies
                with suppress(ModelError):
                    return _Loader(source, setup, why).whole("its stages don't load apart")
            raise


def graph_of(source: Source, setup: Setup) -> Graph:
    whole = source.graph(setup.input_shapes)
    return resized(with_outputs(whole, setup.branches), setup.input_shapes)


def runs_as_it_is(source: Source, setup: Setup) -> bool:
    """An .onnx goes whole to a first choice that reads it, unless a part of it is placed."""
    with suppress(ModelError):
        if source.format == "onnx" and not setup.places:
            return source.format in find_backend(setup.targets[0].backend).formats
    return False


class _Loader:
    def __init__(self, source: Source, setup: Setup, why: str) -> None:
        self._source, self._setup, self._why = source, setup, why
        self._failed: dict[Target, str] = {}

    def whole(self, why_whole: str) -> Program:
        for target in filter(self._usable, self._setup.targets):
            if self._source.format not in find_backend(target.backend).formats:
                self._failed[target] = self._unreadable(why_whole)
            elif started := self._start(target, self._source):
                return self._whole_program(target, *started)
        raise ModelError(self._refusal(self._setup.targets, {}))

    def split(self, graph: Graph) -> Program:
        """A backend that fails to load a stage is struck off, and the plan is made again."""
        places, pieces, stages = placed(graph, self._setup.places), each_alone(graph), None
        while stages is None:
            targets, passed_over = {}, {}
            for operator, piece in pieces.items():
                place = places.get(operator)
                wishes = Target.all_of(place.backend) if place else self._setup.targets
                targets[operator], passed_over[operator] = self._choose(piece, wishes)
            parts = plan(graph, self._branches(graph, {*targets.values()}), targets)
            stages = self._start_all(graph, parts, passed_over, {*places})
        ends = {name: graph.tensors[name] for name in graph.inputs + graph.outputs}
        busy = {name for part in parts for name in part.graph.inputs + part.graph.outputs}
        idle = {name: tensor for name, tensor in ends.items() if name not in busy}
        return Program(stages, graph.inputs, graph.outputs, _quantisation(graph), idle)

    def _branches(self, graph: Graph, targets: set[Target]) -> Sequence[Sequence[str]]:
        if len(targets) == 1 and all(find_backend(t.backend).runs_branches for t in targets):
            return [graph.outputs]
        return self._setup.branches or [(name,) for name in graph.outputs]

    def _choose(self, piece: Graph, wishes: Sequence[Target]) -> tuple[Target, list[str]]:
        """And why not those before it."""
        lacking: dict[Target, str] = {}
        listed = any(target.backend == "litert" for target in wishes)
        remedy = "Choose another backend" if listed else "List litert after it, to take those"
        for at, target in enumerate(wishes):
            if self._usable(target):
                try:
                    find_backend(target.backend).check(piece)
                except UnsupportedError as error:
                    lacking[target] = f"it lacks {error}. {remedy}"
                else:
                    return target, self._causes(wishes[:at], lacking)
        raise ModelError(self._refusal(wishes, lacking))

    def _start_all(
        self,
        graph: Graph,
        parts: list[Part],
        passed_over: Mapping[Operator, list[str]],
        placed_apart: set[Operator],
    ) -> list[Loaded] | None:
        stages = []
        for part in parts:
            if not (started := self._start(part.target, part.graph)):
                return None
            causes = list(dict.fromkeys(c for op in part.operators for c in passed_over[op]))
            asked = "placed there" if placed_apart.issuperset(part.operators) else self._why
            serves = tuple(name for name in graph.outputs if name in part.serves)
            stage = _stage(part.target, started[0], serves, causes, asked)
            stages.append(Loaded(replace(stage, operators=len(part.operators)), *started))
        return stages

    def _whole_program(self, target: Target, backend: Backend, runners: list[Runner]) -> Program:
        (runner,), setup = runners, self._setup
        check_input_shapes({name: a.shape for name, a in runner.inputs.items()}, setup.input_shapes)
        wanted = {name for branch in setup.branches for name in branch} or set(runner.outputs)
        if unknown := wanted.difference(runner.outputs):
            raise ModelError(f"no output is named {min(unknown)!r}. It has {list(runner.outputs)}")
        outputs = tuple(name for name in runner.outputs if name in wanted)
        causes = self._causes(setup.targets[: setup.targets.index(target)], {})
        loaded = Loaded(_stage(target, backend, outputs, causes, self._why), backend, runners)
        return Program([loaded], tuple(runner.inputs), outputs, backend.quantisation)

    def _usable(self, target: Target) -> bool:
        if target not in self._failed:
            self._failed[target] = self._obstacle(target)
        return not self._failed[target]

    def _obstacle(self, target: Target) -> str:
        try:
            backend = find_backend(target.backend)
        except ModelError as error:
            return str(error)
        if not backend.installed():
            if extra := backend.extra:
                return (
                    f'it isn\'t installed. Add the extra roadcap[{extra}]: pip install ".[{extra}]"'
                )
            return f"it isn't installed. Install {backend.modules[0].replace('_', '-')}"
        if self._source.protected:
            if backend.needs_files and not HAS_MEMORY_FILES:
                return "here it reads only from the disk. Choose another for a protected model"
            for name in self._setup.options.get(target.backend, ()):
                if any(word in name.lower() for word in _WRITES_FILES):
                    return f"{name} would put a protected model on the disk. Leave that option out"
        return ""

    def _start(self, target: Target, model: Graph | Source) -> tuple[Backend, list[Runner]] | None:
        setup, kind = self._setup, find_backend(target.backend)
        precision = setup.precision if setup.precision in kind.precisions else "fp32"
        shapes = setup.input_shapes if isinstance(model, Source) else {}
        options = setup.options.get(target.backend, {})
        protected = self._source.protected
        job = Job(model, target.device, setup.threads, precision, options, shapes, protected)
        try:
            with quietly(kind.chatter):
                backend = kind(job)
                runner = backend.runner()
            return backend, [_verified(runner, model)]
        except ModelError as error:
            self._failed[target] = str(error)
        except Exception as error:  # each runtime has errors of its own
            remedy = "Check the file and its shapes, or choose another backend"
            self._failed[target] = f"it can't load the model ({briefly(error)}). {remedy}"
        return None

    def _unreadable(self, why_whole: str) -> str:
        name = self._source.format
        cause = f"it can't be converted: {why_whole}" if name in ("tflite", "onnx") else ""
        return f"{cause or f'it reads no {FORMATS[name]} file'}. Choose from {readers_of(name)}"

    def _causes(self, targets: Sequence[Target], lacking: Mapping[Target, str]) -> list[str]:
        """Without their remedies, which come after the last full stop."""
        reasons = {**self._failed, **lacking}
        return [f"{target}: {reasons[target].rpartition('. ')[0]}" for target in targets]

    def _refusal(self, targets: Sequence[Target], lacking: Mapping[Target, str]) -> str:
        reasons = {**self._failed, **lacking}
        return "; ".join(f"{target}: {reasons[target]}" for target in targets)


def _stage(
    target: Target, backend: Backend, serves: tuple[str, ...], causes: list[str], asked: str
) -> Stage:
    why = f"passed over {'; '.join(causes)}" if causes else asked
    return Stage(target.backend, backend.device, serves, None, why, bool(causes))


def _quantisation(graph: Graph) -> dict[str, Quantisation]:
    ends = graph.inputs + graph.outputs
    return {name: steps for name in ends if (steps := graph.tensors[name].quantisation)}


def _verified(runner: Runner, model: Graph | Source) -> Runner:
    """A custom operator's outputs may have no shape in the graph."""
    if isinstance(model, Graph):
        for name, array in (runner.inputs | runner.outputs).items():
            tensor = model.tensors[name]
            if array.dtype != tensor.dtype or (tensor.shape and array.shape != tensor.shape):
                cause = f"it makes {name!r} {array.dtype} {array.shape}, not {tensor.shape}"
                raise ModelError(f"{cause}. Choose another backend")
    return runner
