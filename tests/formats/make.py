"""Writes a small file of each kind that roadcap stores, from the simulator, for the tests.

Run it once for each new format, with the release that brings it:
PYTHONPATH=tests python tests/formats/make.py tests/formats/VERSION
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path
from urllib.request import Request, urlopen

from rig import ROADCAP, Film, Rig, Service, free_port, until

from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.ideal import observations
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.sources.times import iso

BOXES_RUN = ("--boxes", "boxes.csv", "--gps", "drive.gpx", "--camera", "camera.yaml")
FILES = ("survey", "paused", "map", "changes", "collected")


def roadcap(*words):
    done = subprocess.run([ROADCAP, *map(str, words), "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def exported(name):
    roadcap("export", f"{name}.gpkg", f"{name}.geojson", "--all")
    return json.loads(Path(f"{name}.geojson").read_text())["features"]


def review(name, **changes):
    """Decides about its first trusted sign, in the viewer."""
    found = (one["properties"] for one in exported(name))
    key = next(one["id"] for one in found if (one["kind"], one["review"]) == ("sign", "unreviewed"))
    command = [ROADCAP, "view", f"{name}.gpkg", "--json", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as viewer:
        url = json.loads(viewer.stdout.readline())["url"] + "api/decide"
        body = json.dumps({"id": key, "changes": changes}).encode()
        urlopen(Request(url, body, {"Content-Type": "application/json"})).close()
        viewer.terminate()


def write_boxes(world, drive):
    """A run of these can be carried on by any release, whatever its models."""
    rows = (
        ",".join(map(str, (iso(world.start_s + seen.time_s), *box.corners, box.kind, box.label)))
        for seen in observations(world)
        for box in seen.boxes
    )
    Path("boxes.csv").write_text("\n".join(["time,x1,y1,x2,y2,kind,label", *rows]))
    shutil.copy(drive.gps, "drive.gpx")
    shutil.copy(drive.camera, "camera.yaml")


def box(drive, world, broker_port, cut_off):
    """Leaves a finished trip in the outbox. A power cut then ends a second, if it is to."""
    rig = Rig(Film(drive.video, drive.gps, world.start_s), Path(tempfile.mkdtemp()), laps=1)
    uplink = {"broker": f"mqtt://127.0.0.1:{broker_port}", "every_s": 1}
    service = Service(
        rig, video={"camera": str(drive.camera)}, uplink=uplink, folder=str(Path("box").resolve())
    )
    service.start()
    service.reach("parked")
    rig.go()
    rig.finish()
    service.kill() if cut_off else service.stop()
    rig.close()


def main(out):
    world = World(seed=3, length_m=80, crosswalks_m=(50.0,))
    drive = write_drive(world, Path("drive").resolve())
    roadcap(
        "run",
        drive.video,
        "--gps",
        drive.gps,
        "--camera",
        drive.camera,
        "-o",
        "survey.gpkg",
        "--set",
        "region=DE",
    )
    write_boxes(world, drive)
    roadcap("run", *BOXES_RUN, "-o", "paused.gpkg", "--to", 5)
    review("survey", review="accepted", label="regulatory--no-entry", note="bent")

    slow, port = replace(world, speed_mps=6, receiver=Receiver(0, 0, 0, 0.1)), free_port()
    filmed = write_drive(slow, Path("slow").resolve())
    box(filmed, slow, port, cut_off=False)
    box(filmed, slow, port, cut_off=True)
    shutil.rmtree("box/logs")
    shutil.copytree("box", "left")

    with subprocess.Popen(["mosquitto", "-p", str(port)]) as broker:
        collect = [ROADCAP, "collect", f"mqtt://127.0.0.1:{port}", "-o", "fleet", "--for", "20"]
        with subprocess.Popen(collect):
            rig = Rig(Film(filmed.video, filmed.gps, slow.start_s), Path(tempfile.mkdtemp()))
            service = Service(rig, uplink={"broker": collect[2]}, folder=str(Path("box").resolve()))
            service.start()
            until(lambda: len(list(Path("fleet").glob("*/*.gpkg"))) == 2)
        service.stop()
        broker.terminate()
    shutil.copy(min(Path("fleet").glob("*/*.gpkg")), "collected.gpkg")

    roadcap("merge", "survey.gpkg", "fleet", "-o", "map.gpkg")
    Path("inventory.csv").write_text("lon,lat,type\n7.5,47,regulatory--stop\n")
    roadcap("diff", "inventory.csv", "map.gpkg", "-o", "changes.gpkg")
    review("changes", review="accepted")
    with tarfile.open(out.with_suffix(".tar.xz"), "w:xz") as archive:
        archive.add("left", "box")
        for name in BOXES_RUN[1::2]:
            archive.add(name)
        for name in FILES:
            exported(name)
            archive.add(f"{name}.gpkg")
            archive.add(f"{name}.geojson")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(target)
