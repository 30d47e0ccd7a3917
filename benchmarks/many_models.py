"""Twelve models on five runtimes, together on a real drive, inside a memory budget.

They are twelve different files, made from five trained networks.
"""

import json
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from data import DATA
from engine_memory import in_fresh_process

from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.engine.system import memory_mb
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.perception.perceiver import Perceiver
from roadcap.pipelines.sources.video.clip import Decoder

BUDGET_MB = 400
DRIVE, MODELS, PICTURES = DATA / "drives/kitti-0009", DATA / "models", DATA / "pictures"
YOLOX, EXAMPLES = MODELS / "yolox_nano_float16.tflite", files("roadcap.configs") / "examples"
CIFAR = ["plane", "car", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
Card = dict[str, Any]


def roadcap(*arguments: object) -> str:
    command = [Path(sys.executable).with_name("roadcap"), *arguments]
    return subprocess.check_output(list(map(str, command)), text=True)


def optimised(model: object, output: Path, *options: object) -> Path:
    roadcap("model", "optimize", model, "-o", output, *options)
    return output


def card(file: Path, size: tuple[int, int], branch: Card, **described: object) -> Card:
    listing = json.loads(roadcap("model", "inspect", file, "--json"))
    width, height = size
    return {
        "file": str(file),
        "input": {"name": next(iter(listing["inputs"])), "width": width, "height": height}
        | described,
        "branches": {"main": {"outputs": list(listing["outputs"])} | branch},
    }


def frame_cards(folder: Path) -> dict[str, tuple[Card, list[str]]]:
    """Each with its backends."""
    int8 = ["--int8", "--data", PICTURES / "camvid"]
    small = optimised(YOLOX, folder / "small.tflite", "--size", "320x192", "--fold")
    wide = optimised(YOLOX, folder / "wide.tflite", "--size", "640x192", "--fold", *int8)
    heat = ["--size", "640x192", "--to", "heat", "--to", "box"]
    boards = optimised("roadnet", folder / "boards.tflite", *heat, *int8)
    kerbs = optimised("roadnet", folder / "kerbs.tflite", "--size", "640x192", "--to", "surface")
    adas = yaml.safe_load((EXAMPLES / "adas-card.yaml").read_text())
    adas["file"] = str(MODELS / adas["file"])
    adas["branches"] = {"main": adas["branches"]["segment"]}

    def yolox(labels: dict[int, str]) -> Card:
        return {"head": "yolox", "labels": labels}

    lights = card(
        MODELS / "yolox_nano.onnx", (416, 416), yolox({9: "traffic_light"}), layout="nchw"
    )
    outline = {"labels": {2: "kerb"}, "elements": {"kerb": {"shape": "line"}}}
    return {
        "lights": (lights, ["onnxruntime"]),
        "cars": (card(YOLOX, (416, 416), yolox({2: "car"}), layout="nchw"), ["litert"]),
        "people": (card(small, (320, 192), yolox({0: "person"})), ["ncnn", "litert"]),
        "vans": (card(wide, (640, 192), yolox({2: "van", 7: "van"})), ["litert"]),
        "boards": (
            card(boards, (640, 192), {"head": "centre_point", "labels": {0: "board"}}),
            ["onnxruntime"],
        ),
        "kerbs": (card(kerbs, (640, 192), {"head": "segmentation"} | outline), ["mnn"]),
        "adas": (adas, ["openvino"]),
    }


def crop_cards(folder: Path) -> dict[str, tuple[Card, list[str]]]:
    signnet = yaml.safe_load((files("roadcap.models") / "signnet.yaml").read_text())
    half = optimised("signnet", folder / "half.tflite", "--fp16")
    boards = {"file": str(half), "input": signnet["input"]}
    boards["branches"] = {"main": signnet["branches"]["name"] | {"kind": "board", "checks": []}}

    def resnet(file: str, kind: str) -> Card:
        branch = {"head": "classifier", "kind": kind, "labels": CIFAR}
        branch["options"] = {"scores": "probabilities"}  # type: ignore[assignment]
        return card(MODELS / "mlperf-tiny" / file, (32, 32), branch, colour="rgb")

    return {
        "board_names": (boards, ["ncnn"]),
        "car_names": (resnet("pretrainedResnet.tflite", "car"), ["mnn"]),
        "van_names": (resnet("pretrainedResnet_quant.tflite", "van"), ["litert"]),
    }


def write_config(folder: Path) -> Path:
    """Ten beside the shipped two. The frame models are spaced differently, on two cores."""
    models: Card = {"roadnet": {"cores": [0]}}
    frames = frame_cards(folder)
    for at, (name, (own, backends)) in enumerate((frames | crop_cards(folder)).items()):
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(own))
        models[name] = {"card": f"{name}.yaml", "backend": backends}
        if name in frames:
            models[name] |= {"cores": [1 - at % 2], "branches": {"main": {"every_m": 3 + at}}}
    config = folder / "twelve.yaml"
    config.write_text(yaml.safe_dump({"engine": {"memory_budget_mb": BUDGET_MB}, "models": models}))
    return config


def models_alone(config: Path) -> str:
    """What they add to a process that only decodes, with every one run on every tenth frame."""
    set_up_logs(verbose=False)

    def play(perceiver: Perceiver | None) -> tuple[int, int]:
        with Decoder(DRIVE / "drive.mp4") as decoder:
            for number, _ in enumerate(decoder.times()):
                if number % 10 == 0:
                    picture = decoder.picture()
                    if perceiver:
                        perceiver.look(picture, perceiver.branches, Stopwatch())
        return picture.shape[1], picture.shape[0]

    frame, (_, before_mb) = play(None), memory_mb()
    play(perceiver := Perceiver(load_settings(config)))
    real_mb = memory_mb()[1] - before_mb
    return f"{perceiver.forecast(frame)}\nreal peak {real_mb:.0f} MB, of a budget of {BUDGET_MB}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        twelve = write_config(Path(scratch))
        print(in_fresh_process(models_alone, twelve))
        inputs = ["--gps", DRIVE / "drive.gpx", "--camera", DRIVE / "camera.yaml"]
        print(roadcap("bench", DRIVE / "drive.mp4", *inputs, "--config", twelve))
