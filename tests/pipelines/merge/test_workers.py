"""Many drives and tiles at once: on this machine's cores, and on a real Ray cluster."""

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from reviewing import held
from streets import Street, daily

HEAD = "127.0.0.1:6379"


@pytest.fixture
def town(surveyed):
    streets = [Street(start=2000 * number) for number in range(12)]
    return surveyed(*(one for street in streets for one in daily(street, range(6))))


@pytest.fixture
def clips(drive, tmp_path):
    """Two folders with a clip of the same name, and one that is no video."""
    paths = [tmp_path / van / "clip.mp4" for van in ("first", "second", "broken")]
    for path in paths:
        path.parent.mkdir()
        shutil.copy(drive.video, path)
    paths[2].write_bytes(b"no video" * 999)
    return paths


@pytest.fixture
def run_each(clips, drive, tmp_path):
    return ("run", *clips, "--gps", drive.gps, "--camera", drive.camera, "-o", tmp_path / "surveys")


def with_a_worker_killed(command, is_busy, parent=None):
    """What the command prints. The worker is one of `parent`'s, or else of the command's own."""
    with subprocess.Popen([*map(str, command), "--json"], stdout=subprocess.PIPE) as running:
        family, killed = psutil.Process(parent or running.pid), False
        while not killed and running.poll() is None:
            time.sleep(0.02)
            with suppress(psutil.Error):
                for worker in filter(is_busy, family.children(recursive=True)):
                    worker.kill()
                    killed = True
                    break
        said = json.loads(running.communicate()[0])
    assert killed
    return said


def is_spawned(process):
    return "--multiprocessing-fork" in process.cmdline() and process.cpu_times().user > 0.5


@pytest.mark.slow
def test_a_worker_that_dies_changes_nothing(roadcap, town, merged, tmp_path):
    command = roadcap.path, "merge", town, "-o", tmp_path / "spread.gpkg", "--jobs", 2
    assert held(with_a_worker_killed(command, is_spawned)["map"]) == held(merged(town))


@pytest.mark.slow
def test_a_failed_drive_is_named_while_the_rest_finish_and_a_rerun_does_only_that(
    roadcap, run_each, clips, mapped
):
    first = roadcap.attempt(*run_each, "--each", "--jobs", 2, "--json")
    surveys = json.loads(first.stdout)["surveys"]
    assert first.returncode == 3 and str(clips[2]) in first.stderr
    assert len(set(surveys.values())) == 2
    assert {len(held(own)) for own in surveys.values()} == {len(held(mapped[0]))}
    shutil.copy(clips[0], clips[2])
    again = roadcap(*run_each, "--each")
    assert again["already_mapped"] == list(surveys) and len(again["surveys"]) == 3


@pytest.mark.slow
@pytest.mark.parametrize("address", ["local", "ray://127.0.0.1:1", "127.0.0.1:1"])
def test_a_cluster_that_is_not_there_is_refused(roadcap, surveyed, tmp_path, address):
    survey = surveyed(*daily(Street(), [0]))
    assert "--cluster" in roadcap.refusal(
        "merge", survey, "-o", tmp_path / "map.gpkg", "--cluster", address
    )


@pytest.fixture(scope="module")
def cluster(roadcap, program):
    """Its head's pid, and the words that run a command beside it.

    Ray listens on every interface, so it gets a network that has only the loopback.
    """
    ray = program(Path(roadcap.path).with_name("ray"))
    own = ["env", "RAY_USAGE_STATS_ENABLED=0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0"]
    own += ["RAY_AUTH_MODE=token", f"RAY_AUTH_TOKEN={secrets.token_hex()}"]
    alone = [program("unshare"), "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *own]
    how = "--head --block --num-cpus=2 --object-store-memory=100000000 --disable-usage-stats"
    how += " --include-dashboard=false --node-ip-address=127.0.0.1"
    with (
        tempfile.TemporaryDirectory() as folder,  # pytest's own is too long a path for a socket
        subprocess.Popen(
            [*alone, ray, "start", *how.split(), f"--temp-dir={folder}"],
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
        ) as head,
    ):
        try:
            assert any(b"Ray runtime started" in line for line in head.stdout)
            yield head.pid, ["nsenter", f"-t{head.pid}", "-U", "-n", "--preserve-credentials", *own]
        finally:
            family = [psutil.Process(head.pid), *psutil.Process(head.pid).children(recursive=True)]
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            psutil.wait_procs(family, 5)


def is_at_a_task(process):
    return re.match(r"ray::\S*_run", "".join(process.cmdline()))


@pytest.mark.slow
def test_a_ray_cluster_that_loses_a_worker_makes_the_same_map(
    roadcap, cluster, town, merged, tmp_path
):
    head, beside = cluster
    command = *beside, roadcap.path, "merge", town, "-o", tmp_path / "ray.gpkg", "--cluster", HEAD
    assert held(with_a_worker_killed(command, is_at_a_task, head)["map"]) == held(merged(town))


@pytest.mark.slow
def test_a_ray_cluster_that_loses_a_worker_maps_the_same_drives(
    roadcap, cluster, run_each, clips, mapped
):
    def is_writing(process):
        return any(file.path.endswith(".gpkg-wal") for file in process.open_files())

    def places(survey):
        return sorted((one["kind"], one["at"]) for one in held(survey).values())

    head, beside = cluster
    command = *beside, roadcap.path, *run_each, "--cluster", HEAD
    said = with_a_worker_killed(command, is_writing, head)
    assert [str(clips[2]) in text for text in said["refused"]] == [True]
    assert list(map(places, said["surveys"].values())) == [places(mapped[0])] * 2


@pytest.mark.slow
def test_a_cluster_that_wants_another_token_is_refused(roadcap, cluster, surveyed, tmp_path):
    survey = surveyed(*daily(Street(), [0]))
    command = roadcap.path, "merge", survey, "-o", tmp_path / "map.gpkg", "--cluster", HEAD
    done = subprocess.run(
        [*cluster[1], "RAY_AUTH_TOKEN=other", *command], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2 and "token" in done.stderr.splitlines()[-1], done.stderr
