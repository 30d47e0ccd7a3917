import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
from rig import Film, Rig, Service, free_port, until

from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import World

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]
STREET = World(seed=3, length_m=170, speed_mps=6, receiver=Receiver(0, 0, 0, 0.1))
STREET = replace(STREET, driving=Driving(pace=((0, 0), (2, 1))))


class Daemon:
    """A server that listens on loopback."""

    def __init__(self, command, port, folder):
        self.command, self.port, self.folder = list(map(str, command)), port, folder

    def start(self):
        with (self.folder / "daemons.txt").open("a") as said:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=said, stderr=said)
        listening = f"0100007F:{self.port:04X} 00000000:0000 0A"
        until(lambda: listening in open("/proc/net/tcp").read(), 20)  # noqa: PTH123, SIM115

    def stop(self):
        self.process.terminate()
        self.process.wait(20)


@pytest.fixture
def undo():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def daemon(program, undo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:/usr/sbin")

    def started(name, *arguments, port):
        own = Daemon([program(name), *arguments], port, tmp_path)
        own.start()
        undo.callback(own.stop)
        return own

    return started


@pytest.fixture
def mosquitto(daemon, tmp_path):
    """It keeps nothing over a restart."""

    def started(*lines):
        port, config = free_port(), tmp_path / "mosquitto.conf"
        own = ["user root" * (os.geteuid() == 0), f"listener {port} 127.0.0.1"]
        config.write_text("\n".join([*own, *(lines or ["allow_anonymous true"]), ""]))
        return daemon("mosquitto", "-c", config, port=port)

    return started


@pytest.fixture(scope="session")
def street(tmp_path_factory):
    """Half a minute from a standing start, past six signs."""
    return write_drive(STREET, tmp_path_factory.mktemp("street"))


@pytest.fixture(scope="session")
def film(street):
    return Film(street.video, street.gps, STREET.start_s)


@pytest.fixture(scope="session")
def from_file(roadcap, street, tmp_path_factory):
    survey = tmp_path_factory.mktemp("from_file") / "survey.gpkg"
    roadcap("run", street.video, "--gps", street.gps, "--camera", street.camera, "-o", survey)
    return roadcap.elements(survey, "sign")


@pytest.fixture
def rig(film, undo, tmp_path):
    undo.callback((own := Rig(film, tmp_path)).close)
    return own


@pytest.fixture
def service(rig, street, undo):
    def made(settings=None, video=None, **box):
        own = Service(rig, settings, video={"camera": str(street.camera), **(video or {})}, **box)
        undo.callback(own.kill)
        return own

    return made


@pytest.fixture(scope="session")
def assert_same_signs():
    def check(found, wanted, within_m):
        assert len(wanted) >= 5
        labels = [sorted(f["properties"]["label"] for f in own) for own in (found, wanted)]
        assert labels[0] == labels[1]
        for one in wanted:
            plane, label = (
                Plane(np.array(one["geometry"]["coordinates"])),
                one["properties"]["label"],
            )
            named = [
                f["geometry"]["coordinates"] for f in found if f["properties"]["label"] == label
            ]
            assert np.linalg.norm(plane.metres(np.array(named)), axis=1).min() < within_m

    return check
