"""Holds the product to public.yaml, the record of what other people's programs rely on."""

import csv
import importlib
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import streets
import yaml
from networks import two_branches
from rig import Film, Rig, Service
from typer.main import get_command

from roadcap.app.config import Config
from roadcap.app.main import app
from roadcap.engine import Model
from roadcap.engine.graph.formats import tflite
from roadcap.pipelines.box.uplink.messages import Heartbeat
from roadcap.pipelines.box.uplink.roster import Roster
from roadcap.pipelines.simulator.records import write_records

PUBLIC = yaml.safe_load(Path(__file__).with_name("public.yaml").read_text(encoding="utf-8"))
JSON_TYPES = {
    str: {"string"},
    int: {"integer", "number"},
    float: {"number"},
    bool: {"boolean"},
    type(None): {"null"},
}

# Training takes a minute or more, and its summary has the same keys however little it learns.
BRIEF_TRAINING = """
from roadcap.app.main import main
from roadcap.models.training import fine_tuning

fine_tuning._STEPS, fine_tuning._VIEWS_A_TYPE = 2, 8
main()
"""


def differences(value, recorded, path):
    """Yields a line for each way in which a JSON value departs from its record."""
    if isinstance(recorded, str):
        if not JSON_TYPES.get(type(value), set()).intersection(recorded.split("|")):
            yield f"{path} is {value!r}, and is recorded as {recorded}"
    elif type(value) is not type(recorded):
        yield f"{path} is {value!r}, and is recorded as a {type(recorded).__name__}"
    elif recorded == []:
        if value:
            yield f"{path} has items now: record them in public.yaml"
    elif isinstance(recorded, list):
        if not value and not isinstance(recorded[0], str):
            yield f"{path} is empty here, so the keys of its items go unchecked"
        for item in value:
            yield from differences(item, recorded[0], f"{path}[]")
    else:
        if not value and isinstance(recorded.get("*"), dict):
            yield f"{path} is empty here, so the keys of its items go unchecked"
        for key in recorded.keys() - value.keys() - {"*"}:
            yield f"{path}.{key} is gone, which breaks its users"
        for key, item in value.items():
            if (inner := recorded.get(key, recorded.get("*"))) is None:
                yield f"{path}.{key} is new: record it in public.yaml"
            else:
                yield from differences(item, inner, f"{path}.{key}")


def assert_recorded(name, summary):
    found = sorted(set(differences(summary, PUBLIC["json"][name], name)))
    assert not found, "\n".join(found)


def assert_columns(name, path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.reader(file)) == PUBLIC["csv"][name].split()


def commands(command, name="roadcap"):
    yield name.removeprefix("roadcap "), command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def usage(command):
    """Returns the arguments in their order, and the set of options."""
    arguments, options = [], set()
    for parameter in command.params:
        repeats = "..." * (parameter.multiple or parameter.nargs == -1)
        if parameter.param_type_name == "argument":
            arguments.append("ARG" + repeats + "!" * parameter.required)
        else:
            names = "/".join(sorted(parameter.opts, key=len) + parameter.secondary_opts)
            options.add(names + "=" * (not parameter.is_flag) + repeats + "!" * parameter.required)
    return arguments, options


def setting_keys(schema, definitions, path=()):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    keys = set()
    for name, inner in schema.get("properties", {}).items():
        keys |= setting_keys(inner, definitions, (*path, name)) or {".".join((*path, name))}
    if isinstance(inner := schema.get("additionalProperties"), dict):
        keys |= setting_keys(inner, definitions, (*path, "*"))
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        keys |= setting_keys(inner, definitions, path)
    return keys


def parameters(function):
    """Returns the signature with no annotations, and with `...` for a default that isn't plain."""
    words = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if default is not parameter.empty and not isinstance(default, (*JSON_TYPES, tuple)):
            default = ...
        if parameter.name != "self":
            words.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(words)).replace("=Ellipsis", "=...")


def members(cls):
    """Returns a class's own public names: a method's with its parameters."""
    found = {"__init__": parameters(cls.__init__)} if "__init__" in vars(cls) else {}
    for name in (*inspect.get_annotations(cls), *vars(cls)):
        if not name.startswith("_") or name in ("__enter__", "__geo_interface__"):
            member = getattr(cls, name, None)
            found[name] = parameters(member) if inspect.isroutine(member) else ""
    return found


@pytest.fixture(scope="module")
def surveys(tmp_path_factory):
    """Two surveys of one street, which lost a sign between them."""
    folder, street = tmp_path_factory.mktemp("surveys"), streets.Street(lines=())
    later = street.but(signs=street.signs[1:])
    return (
        streets.write(folder / "old.gpkg", streets.daily(street, range(3))),
        streets.write(folder / "new.gpkg", streets.daily(later, range(10, 13))),
    )


@pytest.fixture
def model(tmp_path):
    (tmp_path / "m.tflite").write_bytes(tflite.write(two_branches()))
    return tmp_path / "m.tflite"


def test_the_commands_and_their_options():
    found = {name: usage(command) for name, command in commands(get_command(app))}
    assert found.keys() == PUBLIC["commands"].keys()
    for name, line in PUBLIC["commands"].items():
        options = {word for word in line.split() if word.startswith("-")}
        # Nobody types an argument's name, so only its place counts.
        arguments = [re.sub(r"\w+", "ARG", word) for word in line.split() if word not in options]
        assert found[name] == (arguments, options), name


def test_every_command_with_json_has_its_keys_recorded():
    for name, line in PUBLIC["commands"].items():
        assert (name in PUBLIC["json"]) == ("--json" in line.split()), name


def test_the_settings():
    schema = Config.model_json_schema()
    recorded = {
        f"{section}.{key}".lstrip(".")
        for section, keys in PUBLIC["settings"].items()
        for key in keys.split()
    }
    assert setting_keys(schema, schema["$defs"]) == recorded


@pytest.mark.parametrize("module_name", PUBLIC["imports"])
def test_the_imports(module_name):
    module, recorded = importlib.import_module(module_name), PUBLIC["imports"][module_name]
    assert set(module.__all__) == recorded.keys()
    for name, record in recorded.items():
        thing = getattr(module, name)
        if isinstance(record, str):
            assert parameters(thing) == record, name
            continue
        found = members(thing)
        for internal in record.get("internal", "").split():
            found.pop(internal, None)
        wanted = dict.fromkeys(record.get("attributes", "").split(), "") | record.get("methods", {})
        assert found == wanted, name
        assert set(record.get("bases", "").split()) <= {base.__name__ for base in thing.__mro__}


def test_a_sessions_attributes(model):
    with Model.load(model).session() as session:
        found = {name for name in vars(session) if not name.startswith("_")}
    assert found == set(PUBLIC["imports"]["roadcap.engine"]["Session"]["of instances"].split())


def test_run(mapped):
    assert_recorded("run", mapped[1])


def test_run_check(roadcap, run_args):
    assert_recorded("run --check", roadcap(*run_args, "--check"))


def test_export(roadcap, survey, tmp_path):
    assert_recorded("export", roadcap("export", survey, tmp_path / "out.csv"))
    assert_columns("export", tmp_path / "out.csv")
    roadcap("export", survey, tmp_path / "more.csv", "--crs", "EPSG:2056", "--photos")
    assert_columns("export --crs --photos", tmp_path / "more.csv")


@pytest.mark.slow
def test_roads_and_lanes(roadcap, survey, short_world, tmp_path):
    write_records(short_world, tmp_path)
    roads = "--roads", tmp_path / "simulated-roads.geojson"
    roadcap("export", survey, tmp_path / "tied.csv", *roads)
    assert_columns("export --roads", tmp_path / "tied.csv")
    assert_recorded("roads", roadcap("roads", survey, *roads, "-o", tmp_path / "out.csv"))
    assert_columns("roads", tmp_path / "out.csv")
    assert_columns("striping", tmp_path / "out_striping.csv")
    assert_recorded("lanes", roadcap("lanes", survey, "-o", tmp_path / "lanes.osm"))


def test_eval(roadcap, survey, drive):
    assert_recorded("eval", roadcap("eval", survey, drive.truth))


def test_merge(roadcap, surveys, tmp_path):
    assert_recorded("merge", roadcap("merge", *surveys, "-o", tmp_path / "map.gpkg", "--jobs", 1))
    roadcap("export", tmp_path / "map.gpkg", tmp_path / "map.csv")
    assert_columns("export MAP", tmp_path / "map.csv")


def test_diff(roadcap, surveys, tmp_path):
    assert_recorded("diff", roadcap("diff", *surveys, "-o", tmp_path / "out.csv", "--jobs", 1))
    assert_columns("diff", tmp_path / "out.csv")


def test_gps(roadcap, drive, tmp_path):
    assert_recorded("gps", roadcap("gps", drive.gps, "-o", tmp_path / "fixes.csv"))
    assert_columns("gps", tmp_path / "fixes.csv")


@pytest.mark.slow
def test_collect(roadcap, tmp_path):
    counts = {"version": 1, "oldest": 1, "sent": 0, "waiting": 0}
    beat = Heartbeat(device="van-7", state="parked", problems=["gps"], **counts)
    Roster(tmp_path).note_heartbeat(beat, is_retained=False)
    assert_recorded("collect", roadcap("collect", "-o", tmp_path))


@pytest.mark.slow
def test_view(roadcap, survey):
    command = [roadcap.path, "view", survey, "--json", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert_recorded("view", json.loads(server.stdout.readline()))
        finally:
            server.terminate()


@pytest.mark.slow
def test_run_each(roadcap, run_args, tmp_path):
    assert_recorded("run --each", roadcap(*run_args, "--each", "--to", 1, "-o", tmp_path))


@pytest.mark.slow
def test_remap(roadcap, survey):
    assert_recorded("remap", roadcap("remap", survey, "--set", "region=DE"))


@pytest.mark.slow
def test_demo(roadcap, tmp_path):
    assert_recorded("demo", roadcap("demo", "-o", tmp_path))


@pytest.mark.slow
def test_bench(roadcap, drive):
    assert_recorded("bench", roadcap("bench", drive.video, "--gps", drive.gps))


@pytest.mark.slow
def test_detect(roadcap, tmp_path):
    cv2.imwrite(tmp_path / "grey.png", np.full((180, 320, 3), 128, np.uint8))
    assert_recorded("detect", roadcap("detect", tmp_path / "grey.png", "-o", tmp_path / "out"))
    assert_columns("detect", tmp_path / "out/boxes.csv")


@pytest.mark.slow
def test_calibrate_from_a_survey(roadcap, survey, tmp_path):
    assert_recorded("calibrate SURVEY", roadcap("calibrate", survey, "-o", tmp_path / "c.yaml"))


@pytest.mark.slow
def test_calibrate_from_a_chessboard(roadcap, tmp_path):
    squares = np.pad(np.indices((6, 8)).sum(axis=0) % 2, 1, constant_values=1)
    paper = np.kron(30 + 200 * squares, np.ones((24, 24))).astype(np.uint8)
    lens, rng = np.array([[520, 0, 320], [0, 520, 240], [0, 0, 1]]), np.random.default_rng(1)
    for number, (x, y) in enumerate(np.ndindex(4, 3)):
        pose = cv2.Rodrigues(rng.uniform(-0.4, 0.4, 3))[0]
        pose[:, 2] = 100 * x - 270, 100 * y - 196, 520
        picture = cv2.warpPerspective(paper, lens @ pose, (640, 480), borderValue=128)
        cv2.imwrite(tmp_path / f"{number}.png", picture)
    done = roadcap("calibrate", tmp_path, "-o", tmp_path / "c.yaml", "--board", "7x5")
    assert_recorded("calibrate", done)


@pytest.mark.slow
def test_train(tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    (folder := tmp_path / "signs/gate").mkdir(parents=True)
    for number in range(5):
        cv2.imwrite(folder / f"{number}.png", np.full((64, 64, 3), 40 * number, np.uint8))
    arguments = ["train", folder.parent, "-o", tmp_path / "mine.yaml", "--json"]
    printed = subprocess.check_output([sys.executable, "-c", BRIEF_TRAINING, *arguments])
    assert_recorded("train", json.loads(printed))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="a box runs on Linux")
def test_doctor(roadcap, drive, short_world, tmp_path, request):
    rig = Rig(Film(drive.video, drive.gps, short_world.start_s), tmp_path)
    request.addfinalizer(rig.close)
    box = Service(rig, video={"camera": str(drive.camera)})
    request.addfinalizer(box.kill)
    # A busy machine may fail the check of speed, which changes the exit status but not the keys.
    done = roadcap.attempt("doctor", "--config", box.config, "--json")
    assert_recorded("doctor", json.loads(done.stdout))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("list", "--memory 320x180"),
        ("inspect", "m.tflite"),
        ("bench", "m.tflite --backend litert --seconds 0"),
        ("optimize", "m.tflite -o out.tflite"),
        ("compile", "m.tflite -o out"),
        ("encrypt", "m.tflite -o out.enc --key-file key --new-key"),
    ],
)
def test_a_model_tool(roadcap, model, monkeypatch, name, arguments):
    monkeypatch.chdir(model.parent)
    assert_recorded(f"model {name}", roadcap("model", name, *arguments.split()))


@pytest.mark.slow
def test_model_compare(roadcap, model):
    """Rounded weights and no tolerance make the two differ, which fills `first_divergence`."""
    rounded = model.with_name("fp16.tflite")
    roadcap("model", "optimize", model, "-o", rounded, "--fp16")
    done = roadcap.attempt("model", "compare", model, rounded, "--tolerance", 0, "--json")
    assert_recorded("model compare", json.loads(done.stdout))
