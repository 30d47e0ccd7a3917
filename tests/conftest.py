import json
import os
import shutil
import subprocess
import sys
import tarfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from roadcap.app.config import load_settings
from roadcap.pipelines.perception.markings import open_markings
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.world import World

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of hundreds of commands compiles roadcap


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


class Roadcap:
    """The installed command, as a user runs it."""

    path = str(Path(sys.executable).with_name("roadcap"))

    def attempt(self, *args):
        return subprocess.run(
            [self.path, *map(str, args)], capture_output=True, text=True, check=False
        )

    def __call__(self, *args):
        done = self.attempt(*args, "--json")
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def refusal(self, *args):
        done = self.attempt(*args)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def elements(self, survey, kind=None, *options):
        out = survey.with_suffix(".geojson")
        self("export", survey, out, *options)
        features = json.loads(out.read_text(encoding="utf-8"))["features"]
        return [f for f in features if kind in (None, f["properties"]["kind"])]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """So that no test reads the user's measurements, or adds to them. Workers share it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROADCAP_CACHE", str(folder))
        yield


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package of one module, with one entry point, for this test and its children."""

    def installed(group, entry, source):
        module, site = entry.partition("=")[2].partition(":")[0].strip(), tmp_path / "site"
        (info := site / f"{module}-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[{group}]\n{entry}\n")
        (site / f"{module}.py").write_text(textwrap.dedent(source))
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site))

    return installed


@pytest.fixture
def documented(root, backend):
    """The backend's row of the table in docs/engine.md."""
    lines = (root / "docs/engine.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    start = next(at for at, row in enumerate(rows) if row[:2] == ["backend", "reads"])
    own = next(row for row in rows[start:] if row[0] == f"`{backend}`")
    return dict(zip(rows[start], own, strict=True))


@pytest.fixture(scope="session")
def roadcap():
    return Roadcap()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("ROADCAP_DATA", ROOT.parent / "shared/data"))
    if not (folder / "drives").is_dir():
        pytest.skip(f"no real data in {folder}: set ROADCAP_DATA (see docs/performance.md)")
    return folder


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} isn't installed")


@pytest.fixture(scope="session")
def compiler(program):
    return program("cc")


@pytest.fixture(autouse=True)
def native_needs_a_compiler(request):
    if "backend" in request.fixturenames and request.getfixturevalue("backend") == "native":
        request.getfixturevalue("compiler")


@pytest.fixture(scope="session")
def settings():
    return load_settings()


@pytest.fixture(scope="session")
def markings(settings):
    return open_markings(settings)


@pytest.fixture(scope="session")
def short_world():
    return World(seed=3, length_m=80)


@pytest.fixture(scope="session")
def drive(short_world, tmp_path_factory):
    """Seven seconds of rendered road, past three signs."""
    return write_drive(short_world, tmp_path_factory.mktemp("drive"))


@pytest.fixture(scope="session")
def run_args(drive):
    return ("run", drive.video, "--gps", drive.gps, "--camera", drive.camera)


@pytest.fixture(scope="session")
def mapped(roadcap, run_args, tmp_path_factory):
    """The drive's survey and its summary. Not to be changed."""
    path = tmp_path_factory.mktemp("mapped") / "survey.gpkg"
    return path, roadcap(*run_args, "-o", path)


@pytest.fixture
def stored(tmp_path):
    """Unpacks what the release that brought a format stored. `formats/make.py` wrote it."""

    def unpacked(version):
        with tarfile.open(ROOT / f"tests/formats/{version}.tar.xz") as archive:
            archive.extractall(tmp_path / "stored")
        return tmp_path / "stored"

    return unpacked


@pytest.fixture
def survey(mapped, tmp_path):
    return Path(shutil.copy(mapped[0], tmp_path))
