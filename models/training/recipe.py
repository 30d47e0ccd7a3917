"""Trains roadnet, signnet and damagenet. Whatever is already done is skipped."""

import multiprocessing
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import nn

from ...engine.graph.formats import tflite
from ...pipelines.perception.cards import shipped_folder
from . import cards, cut_outs, datasets, surfaces, validation, vehicles
from .damage_sets import marked
from .damage_task import DamageTask, expect_less_damage
from .damage_validation import damage_scores
from .export import average_with, warm_start
from .faces import Props
from .fitting import as_batch, fit, use_threads
from .networks import DamageNet, RoadNet, SignNet
from .product import perceiver_of
from .road_task import RoadTask
from .signs.artwork import load_faces, load_logos
from .signs.calibration import calibrate
from .signs.memory import write_memory
from .signs.task import SignTask
from .signs.trunk import load_pretrained
from .signs.validation import sign_scores
from .signs.vocabulary import LABELS

NAMES = ("roadnet", "signnet", "damagenet")


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float
    kept: float = 0.0  # It is the share of the starting weights in the result.


AFRESH = {"roadnet": Schedule(30_000, 2.5e-3), "signnet": Schedule(10_000, 1.5e-3)}
FROM_SHIPPED = {
    "roadnet": Schedule(10_000, 1.2e-3, kept=0.3),
    "signnet": Schedule(6750, 1e-3),
}
DAMAGE = Schedule(3000, 2.5e-3)


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    length: float = 1.0  # times the usual number of steps
    from_shipped: bool = False
    threads: int = 1  # for each network; roadnet and signnet train side by side

    def make(self, out: Path, names: Collection[str] = NAMES) -> None:
        """A model that isn't named is the shipped one, where another needs it."""
        out.mkdir(parents=True, exist_ok=True)
        for teacher in (surfaces, vehicles):
            teacher.prepare(self.data, self.work, datasets.scenes(self.data))
        trainers = {"roadnet": self.train_roadnet, "signnet": self.train_signnet}
        with ProcessPoolExecutor(len(trainers), multiprocessing.get_context("spawn")) as pool:
            for job in [pool.submit(trainers[name], out) for name in trainers if name in names]:
                job.result()
        folders = {name: out if name in names else shipped_folder() for name in trainers}
        if "signnet" in names:
            cards.add_scores("signnet", out, sign_scores(perceiver_of(folders), self.data))
        if "roadnet" in names:
            scores = validation.road_scores(perceiver_of(folders), self.scenes(True), self.work)
            cards.add_scores("roadnet", out, scores)
        if "damagenet" in names:
            self.train_damagenet(folders["roadnet"], out)

    def train_roadnet(self, out: Path) -> None:
        use_threads(self.threads)
        scenes, network = self.scenes(held_out=False), RoadNet()
        task = RoadTask(scenes, self.props(scenes), self.work)
        cards.write_model("roadnet", network, out, self._fit("roadnet", network, task))

    def train_signnet(self, out: Path) -> None:
        use_threads(self.threads)
        scenes, network = self.scenes(held_out=False), SignNet(len(LABELS))
        learnt = datasets.for_naming(scenes) + self._crops()
        load_pretrained(network, self.data)
        network.early.requires_grad_(False)
        task = SignTask(learnt, self.props(scenes))
        training = self._fit("signnet", network, task)
        write_memory(network, task, out)
        temperature = calibrate(network, datasets.unlearnt_signs(self.data))
        cards.write_model("signnet", network, out, training | {"temperature": temperature})

    def train_damagenet(self, roadnet_folder: Path, out: Path) -> None:
        """It starts from roadnet, which already knows what a road looks like."""
        use_threads(self.threads)
        frames, network = marked(self.data), DamageNet()
        task = DamageTask([f for f in frames if not f.held_out], self.scenes(held_out=False))
        graph = tflite.read((roadnet_folder / "roadnet.tflite").read_bytes())
        warm_start(network, graph, as_batch(task.pictures(np.random.default_rng(0))), {})
        steps = max(round(DAMAGE.steps * self.length), 1)
        fit(network, task, steps, DAMAGE.rate, self.work / "damagenet.pt")
        expect_less_damage(network)
        cards.write_model("damagenet", network, out, {"steps_after_roadnet": steps})
        held_out = [frame for frame in frames if frame.held_out]
        scores = damage_scores(perceiver_of({"damagenet": out}), held_out, self.scenes(True))
        cards.add_scores("damagenet", out, scores)

    def scenes(self, held_out: bool) -> list[datasets.Scene]:
        scenes = [scene for scene in datasets.scenes(self.data) if scene.held_out == held_out]
        return vehicles.with_obstacles(scenes, self.work)

    def props(self, scenes: list[datasets.Scene]) -> Props:
        return Props(
            load_faces(self.data),
            load_logos(self.data),
            vehicles.load_vehicles(self.work, scenes),
            cut_outs.real_signs(self._crops()),
            cut_outs.real_lights(scenes),
        )

    def _crops(self) -> list[datasets.Scene]:
        return [crop for crop in datasets.gtsrb(self.data) if not crop.held_out]

    def _fit(self, name: str, network: nn.Module, task: RoadTask | SignTask) -> dict[str, object]:
        """Returns what the card says of the training."""
        schedule, earlier = (FROM_SHIPPED if self.from_shipped else AFRESH)[name], []
        if self.from_shipped:
            card = cards.read_card(name, shipped_folder())
            graph = tflite.read((shipped_folder() / card["file"]).read_bytes())
            batch = as_batch(task.pictures(np.random.default_rng(0)))
            warm_start(network, graph, batch, cards.rows_by_label(name, card))
            earlier = card["training"]["steps_by_round"]
        steps = max(round(schedule.steps * self.length), 1)
        fit(network, task, steps, schedule.rate, self.work / f"{name}.pt", on_gpu=True)
        if schedule.kept:
            average_with(network, graph, schedule.kept, batch)
        return {"steps_by_round": [*earlier, steps]}
