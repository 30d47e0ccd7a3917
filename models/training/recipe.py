"""Rounds of training, with mining between them. Whatever is already done is skipped."""

import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from loguru import logger
from torch import nn

from ...engine.graph.formats import tflite
from ...pipelines.perception.cards import shipped_folder
from . import cards, cut_outs, datasets, lights, mining, surfaces, validation, vehicles
from .augment import read
from .calibration import calibrate, favour_drawn
from .damage_sets import marked
from .damage_task import DamageTask, expect_less_damage
from .damage_validation import damage_scores
from .export import average_with, to_graph, warm_start
from .faces import Props, load_faces, load_logos
from .fitting import as_batch, fit, use_threads
from .networks import DamageNet, RoadNet, SignNet
from .product import perceiver_of
from .road_task import RoadTask
from .sign_task import SignTask
from .surface_task import SurfaceTask
from .vocabulary import LABELS, with_real_pictures

NAMES = ("roadnet", "signnet")
_DONE = "done"


@dataclass(frozen=True)
class Round:
    steps: dict[str, int]
    rates: dict[str, float]
    kept: dict[str, float] | None = None  # of the starting weights, unless the run is lengthened


FROM_SCRATCH = (
    Round({"roadnet": 6000, "signnet": 4500}, dict.fromkeys(NAMES, 3e-3)),
    Round({"roadnet": 9000, "signnet": 7500}, dict.fromkeys(NAMES, 2.5e-3)),
    Round({"roadnet": 12000, "signnet": 12000}, dict.fromkeys(NAMES, 2e-3)),
)
FROM_SHIPPED = (
    Round(
        {"roadnet": 3400, "signnet": 3800},
        rates={"roadnet": 1.1e-3, "signnet": 1.5e-3},
        kept={"roadnet": 0.5, "signnet": 0.5},
    ),
)
DAMAGE_STEPS = 3000
DAMAGE_RATE = 2.5e-3
SURFACE_STEPS = 6000
SURFACE_RATE = 2e-3


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    length: float = 1.0  # times the usual number of steps
    from_shipped: bool = False
    threads: int = 1  # for each of the two networks, which train side by side

    @property
    def rounds(self) -> tuple[Round, ...]:
        return FROM_SHIPPED if self.from_shipped else FROM_SCRATCH

    def make(self, out: Path) -> None:
        self.prepare()
        for number in range(1, len(self.rounds) + 1):
            if (self._folder(number) / _DONE).exists():
                continue
            if number > 1 or self.from_shipped:
                self.mine(number - 1)
            with ProcessPoolExecutor(len(NAMES), multiprocessing.get_context("spawn")) as pool:
                for job in [pool.submit(self.train, name, number) for name in NAMES]:
                    job.result()
            self.score(number)
            (self._folder(number) / _DONE).touch()
        last = self._folder(len(self.rounds))
        self.train_damage(len(self.rounds))
        _copy_models(last, out, ("signnet", "damagenet"))
        self.train_surfaces(last, out)

    def prepare(self) -> None:
        """Has the teachers label the pictures. The shipped models count as round 0."""
        scenes = datasets.scenes(self.data)
        self._label_surfaces()
        lights.prepare(self.data, self.work, scenes)
        if self.from_shipped and not (self._folder(0) / _DONE).exists():
            _copy_models(shipped_folder(), self._folder(0))
            (self._folder(0) / _DONE).touch()

    def _label_surfaces(self) -> list[datasets.Scene]:
        scenes = datasets.scenes(self.data) + datasets.kerbs_and_shade(self.data)
        for labeller in (surfaces, vehicles):
            labeller.prepare(self.data, self.work, scenes)
        return vehicles.with_obstacles(scenes, self.work)

    def train_surfaces(self, earlier: Path, out: Path) -> None:
        """Trains the segmentation of the roadnet in `earlier` further, and leaves its detector."""
        use_threads(self.threads)
        scenes, card = self._label_surfaces(), cards.read_card("roadnet", earlier)
        taught = [scene for scene in scenes if not scene.held_out]
        faces = [face.picture for face in load_faces(self.data) if "--" in (face.label or "")]
        task = SurfaceTask(taught, vehicles.load_vehicles(self.work, taught), faces, self.work)
        network, graph = RoadNet(), tflite.read((earlier / "roadnet.tflite").read_bytes())
        batch = as_batch(task.pictures(np.random.default_rng(0)))
        warm_start(network, graph, batch, cards.rows_by_label("roadnet", card))
        network.detector().requires_grad_(False)
        steps = max(round(SURFACE_STEPS * self.length), 1)
        fit(network, task, steps, SURFACE_RATE, self.work / "surfaces.pt")
        training = {
            "steps_by_round": card["training"]["steps_by_round"],
            "segmentation_steps": card["training"].get("segmentation_steps", 0) + steps,
        }
        out.mkdir(parents=True, exist_ok=True)
        cards.write_model("roadnet", network, out, training)
        held_out = [scene for scene in scenes if scene.held_out]
        scores = validation.mask_scores(perceiver_of(out, "roadnet"), held_out, self.work)
        cards.add_scores("roadnet", out, card["scores"] | scores)

    def mine(self, number: int) -> None:
        mining.mine(self.scenes(held_out=False), self._folder(number), self.data)
        read.cache_clear()

    def train(self, name: str, number: int) -> None:
        use_threads(self.threads)
        task = self._task(name, number)
        network = self._starting_network(name, number, task)
        steps = [max(round(r.steps[name] * self.length), 1) for r in self.rounds[:number]]
        plan, start = self.rounds[number - 1], to_graph(network, 32, 32)  # any size will do
        fit(network, task, steps[-1], plan.rates[name], self.work / f"{name}-{number}.pt")
        if isinstance(network, SignNet):
            favour_drawn(network, with_real_pictures())
        if plan.kept and self.length <= 1:
            batch = as_batch(task.pictures(np.random.default_rng(0)))
            average_with(network, start, plan.kept[name], batch)
        if self.from_shipped:
            steps = cards.read_card(name, self._folder(0))["training"]["steps_by_round"] + steps
        training: dict[str, object] = {"steps_by_round": steps}
        if isinstance(network, SignNet):
            held_out = self._crops(held_out=True) + self.scenes(held_out=True)
            training["temperature"] = round(calibrate(network, held_out), 2)
        cards.write_model(name, network, self._folder(number), training)

    def train_damage(self, number: int) -> None:
        """From that round's roadnet, which already knows what a road looks like."""
        use_threads(self.threads)
        folder, frames, network = self._folder(number), marked(self.data), DamageNet()
        streets = datasets.scenes(self.data)
        task = DamageTask(
            [f for f in frames if not f.held_out], [s for s in streets if not s.held_out]
        )
        graph = tflite.read((folder / "roadnet.tflite").read_bytes())
        warm_start(network, graph, as_batch(task.pictures(np.random.default_rng(0))), {})
        steps = max(round(DAMAGE_STEPS * self.length), 1)
        fit(network, task, steps, DAMAGE_RATE, self.work / "damagenet.pt")
        expect_less_damage(network)
        cards.write_model("damagenet", network, folder, {"steps_after_roadnet": steps})
        held_out = [frame for frame in frames if frame.held_out]
        perceiver = perceiver_of(folder, "damagenet")
        scores = damage_scores(perceiver, held_out, [s for s in streets if s.held_out])
        cards.add_scores("damagenet", folder, scores)

    def _starting_network(self, name: str, number: int, task: RoadTask | SignTask) -> nn.Module:
        network: nn.Module = RoadNet() if name == "roadnet" else SignNet(len(LABELS))
        if number > 1 or self.from_shipped:
            earlier = self._folder(number - 1)
            graph = tflite.read((earlier / f"{name}.tflite").read_bytes())
            rows = cards.rows_by_label(name, cards.read_card(name, earlier))
            warm_start(network, graph, as_batch(task.pictures(np.random.default_rng(0))), rows)
        return network

    def score(self, number: int) -> None:
        """On the recipe's own validation split."""
        perceiver = perceiver_of(self._folder(number), *NAMES)
        scenes, crops = self.scenes(held_out=True), self._crops(held_out=True)
        task = SignTask(scenes, self.props(scenes, []))
        rendered = task.legible_faces(np.random.default_rng(0), each=10)
        unseen = datasets.unseen_types(self.data)
        for name, scores in (
            ("roadnet", validation.road_scores(perceiver, scenes, self.work)),
            ("signnet", validation.sign_scores(perceiver, crops + scenes, unseen, rendered)),
        ):
            cards.add_scores(name, self._folder(number), scores)
            logger.info("{} after round {}: {}", name, number, scores.get("by_source", scores))
        read.cache_clear()

    def scenes(self, held_out: bool) -> list[datasets.Scene]:
        scenes = [scene for scene in datasets.scenes(self.data) if scene.held_out == held_out]
        return vehicles.with_obstacles(lights.with_lights(scenes, self.work), self.work)

    def _crops(self, held_out: bool) -> list[datasets.Scene]:
        return [crop for crop in datasets.gtsrb(self.data) if crop.held_out == held_out]

    def _task(self, name: str, number: int) -> RoadTask | SignTask:
        mined = [self._folder(earlier) for earlier in range(0 if self.from_shipped else 1, number)]
        scenes = mining.with_mined(self.scenes(held_out=False), mined)
        crops = self._crops(held_out=False)
        if name == "roadnet":
            return RoadTask(scenes, self.props(scenes, crops), self.work)
        return SignTask(scenes + crops, self.props(scenes, []))

    def props(self, scenes: list[datasets.Scene], crops: list[datasets.Scene]) -> Props:
        return Props(
            load_faces(self.data),
            load_logos(self.data),
            vehicles.load_vehicles(self.work, scenes),
            cut_outs.real_signs(crops),
            cut_outs.real_lights(scenes),
        )

    def _folder(self, number: int) -> Path:
        return self.work / f"round-{number}"


def _copy_models(source: Path, target: Path, names: tuple[str, ...] = NAMES) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        for suffix in (".tflite", ".yaml"):
            shutil.copyfile(source / f"{name}{suffix}", target / f"{name}{suffix}")
