"""Rounds of training, with mining between them. Whatever is already done is skipped."""

import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from loguru import logger
from torch import nn

from ...engine.graph.formats import tflite
from ...pipelines.perception.cards import shipped_folder
from . import cards, datasets, mining, scoring, surfaces, vehicles
from .augment import Picture, read
from .export import warm_start
from .faces import Props, load_faces, load_logos
from .fitting import as_batch, fit
from .networks import RoadNet, SignNet
from .product import perceiver_of
from .road_task import RoadTask
from .sign_task import SignTask
from .vocabulary import LABELS

STEPS = {"roadnet": (6000, 6500, 5000), "signnet": (4500, 3000, 4500)}
RATES = (3e-3, 2.5e-3, 2e-3)
_DONE = "done"


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    length: float = 1.0  # times the usual number of steps
    from_shipped: bool = False
    threads: int = 1  # for each of the two networks, which train side by side

    def make(self, out: Path) -> None:
        scenes = datasets.scenes(self.data)
        surfaces.prepare(self.data, self.work, scenes)
        vehicles.prepare(self.data, self.work, scenes)
        for number in range(len(RATES)):
            if (self._folder(number) / _DONE).exists():
                continue
            if number:
                mining.mine([s for s in scenes if not s.held_out], self._folder(number - 1))
                read.cache_clear()
            with ProcessPoolExecutor(len(STEPS), multiprocessing.get_context("spawn")) as pool:
                for job in [pool.submit(self.train, name, number) for name in STEPS]:
                    job.result()
            self.score(scenes, number)
            (self._folder(number) / _DONE).touch()
        out.mkdir(parents=True, exist_ok=True)
        for name in STEPS:
            for suffix in (".tflite", ".yaml"):
                shutil.copy(self._folder(len(RATES) - 1) / f"{name}{suffix}", out)

    def train(self, name: str, number: int) -> None:
        torch.set_num_threads(self.threads)
        torch.set_flush_denormal(True)
        cv2.setNumThreads(1)
        torch.manual_seed(0)
        network: nn.Module = RoadNet() if name == "roadnet" else SignNet(len(LABELS))
        task = self._task(name, number)
        if number:
            network.load_state_dict(torch.load(self.work / f"{name}-{number}.pt")["network"])
        elif self.from_shipped:
            graph = tflite.read((shipped_folder() / f"{name}.tflite").read_bytes())
            warm_start(network, graph, as_batch(task.pictures(np.random.default_rng(0))))
        steps = [max(round(count * self.length), 1) for count in STEPS[name][: number + 1]]
        fit(network, task, steps[-1], RATES[number], self.work / f"{name}-{number + 1}.pt")
        cards.write_model(name, network, self._folder(number), steps)

    def score(self, scenes: list[datasets.Scene], number: int) -> None:
        """On the recipe's own validation split."""
        folder, held_out = self._folder(number), [scene for scene in scenes if scene.held_out]
        perceiver = perceiver_of(folder, *STEPS)
        german = [scene for scene in held_out if scene.source == "gtsdb"]
        frames = ((read(scene.path), [sign.corners for sign in scene.signs]) for scene in german)
        road = {"gtsdb_validation_ap50_with_signnet": scoring.finding(perceiver, frames)}
        for source, truth in (("rtk", "people"), ("gtsdb", "teacher")):
            masks = ((read(s.path), self._mask(s)) for s in held_out if s.source == source)
            for what, score in scoring.surfaces(perceiver, masks).items():
                road[f"{source}_validation_{what}_against_{truth}"] = score
        held_out += [scene for scene in datasets.gtsrb(self.data) if scene.held_out]
        names = {}
        for source in ("gtsrb", "street-signs", "indonesia"):
            signs = ((s, sign) for s in held_out if s.source == source for sign in s.signs)
            crops = ((read(s.path), sign.corners, sign.label) for s, sign in signs if sign.label)
            names[f"{source}_validation_accuracy"] = scoring.naming(perceiver, crops)
        for name, scores in (("roadnet", road), ("signnet", names)):
            cards.add_scores(name, folder, scores)
            logger.info("{} after round {}: {}", name, number + 1, scores)

    def _task(self, name: str, number: int) -> RoadTask | SignTask:
        scenes = [scene for scene in datasets.scenes(self.data) if not scene.held_out]
        scenes = mining.with_mined(scenes, [self._folder(earlier) for earlier in range(number)])
        props = Props(
            load_faces(self.data), load_logos(self.data), vehicles.load_vehicles(self.work, scenes)
        )
        if name == "roadnet":
            return RoadTask(scenes, props, self.work)
        return SignTask(scenes + [s for s in datasets.gtsrb(self.data) if not s.held_out], props)

    def _folder(self, number: int) -> Path:
        return self.work / f"round-{number + 1}"

    def _mask(self, scene: datasets.Scene) -> Picture:
        shares = cv2.resize(
            read(surfaces.target_path(self.work, scene)), read(scene.path).shape[1::-1]
        )
        return np.asarray(np.dstack([255 - shares.sum(axis=2, dtype=int), shares]).argmax(axis=2))
