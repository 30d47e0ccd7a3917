"""What every backend promises."""

import gc
import re
import threading
import weakref

import numpy as np
import pytest
from networks import BACKENDS, assert_close, fill, noise, plain_litert, two_branches

from roadcap.engine import Model, ModelError
from roadcap.engine.backends import find_backend
from roadcap.engine.graph.formats import tflite
from roadcap.pipelines.perception.cards import shipped_folder

CONTENT = tflite.write(two_branches())
WHOLE = {"branches": [["map", "scores"]]}
pytestmark = pytest.mark.parametrize("backend", BACKENDS)


@pytest.fixture
def session(backend):
    with Model.load(CONTENT).session(backend) as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "shape"), [("roadnet", (1, 96, 160, 3)), ("signnet", (1, 64, 64, 3))]
)
@pytest.mark.slow
def test_the_shipped_models_give_literts_answers(backend, name, shape):
    path = shipped_folder() / f"{name}.tflite"
    with Model.load(path).session(backend, input_shapes={"image": shape}) as session:
        inputs = fill(session)
        session.run()
        assert session.backend == backend
        within = 1e-3 if backend == "mnn" else 1e-4  # its Winograd convolutions; see docs/engine.md
        assert_close(session.outputs, plain_litert(path.read_bytes(), inputs), within)


def test_the_arrays_last_and_inputs_survive_a_run(session):
    held = dict(session.outputs)
    for seed in range(3):
        inputs = fill(session, seed)
        session.run()
        session.run()
        assert_close(held, plain_litert(CONTENT, inputs))
        np.testing.assert_array_equal(session.inputs["image"], inputs["image"])


def test_only_the_outputs_asked_for_are_computed(session):
    session.run()
    before, inputs = session.outputs["map"].copy(), fill(session)
    session.run(outputs=["scores"])
    assert_close(
        session.outputs, {"map": before, "scores": plain_litert(CONTENT, inputs)["scores"]}
    )
    with pytest.raises(ModelError, match=r"'score'.*scores"):
        session.run(["score"])


def test_the_callers_own_arrays_can_be_bound(session):
    frames = noise(np.empty((2, 1, 32, 64, 3), np.uint8))
    own, first = (
        {n: np.empty_like(a) for n, a in session.outputs.items()},
        frames[0, :, :, :32].copy(),
    )
    kept = first.copy()
    for image in (first, frames[1, :, :, ::2], first):  # the second isn't contiguous
        session.bind({"image": image, **own})
        session.run()
        assert session.inputs["image"] is image
        assert_close(own, plain_litert(CONTENT, {"image": image.copy()}))
    np.testing.assert_array_equal(first, kept)
    for wrong in (first[0], first.astype(np.float32), "text"):
        with pytest.raises(ModelError, match="image"):
            session.bind({"image": wrong})
    first[...] = 0
    session.run()
    assert_close(own, plain_litert(CONTENT, {"image": first}))


def test_requests_in_flight_have_buffers_of_their_own(session):
    called, sent, futures = [], [], []
    for seed in range(6):
        sent.append(fill(session, seed))
        futures.append(
            session.submit(callback=lambda done: called.append((done, threading.get_ident())))
        )
    sent.append({"image": noise(session.inputs["image"], 9)})
    only = session.submit(sent[-1], outputs=["scores"])
    for misfit in (np.zeros((1, 32, 32, 1), np.uint8), np.zeros((1, 32, 32, 3), np.uint16)):
        with pytest.raises(ModelError, match="1, 32, 32, 3"):
            session.submit({"image": misfit})
    session.close()
    for future, inputs in zip(futures, sent, strict=False):
        assert_close(future.result(0), plain_litert(CONTENT, inputs))
    assert_close(only.result(0), {"scores": plain_litert(CONTENT, sent[-1])["scores"]})
    assert {done for done, _ in called} == set(futures)


def test_an_array_outlives_its_session(backend):
    session = Model.load(CONTENT).session(backend, **WHOLE)
    inputs = fill(session)
    session.run()
    held = {**session.inputs, **session.outputs}
    session.close()
    for call in (session.run, session.submit):
        with pytest.raises(ModelError, match="closed"):
            call()
    del session, call
    gc.collect()
    litter = [np.ones(array.nbytes, np.uint8) for array in [*held.values()] * 50]
    assert_close(held, inputs | plain_litert(CONTENT, inputs))
    for array in held.values():
        array[...] = 0
    assert all(array.all() for array in litter)


def test_a_session_lets_go_of_its_model(backend):
    model = Model.load(CONTENT)
    with model.opened() as source:
        gone = [weakref.ref(model), weakref.ref(source)]
    session = model.session(backend, **WHOLE)
    del model, source
    assert [ref() for ref in gone] == [None, None]
    inputs = fill(session)
    assert_close(session.submit().result(), plain_litert(CONTENT, inputs))


def test_two_sessions_of_one_model_are_independent(backend):
    model = Model.load(CONTENT)
    first, second = (model.session(backend, threads=2, **WHOLE) for _ in range(2))
    inputs = fill(first, 1), fill(second, 2)
    first.run()
    second.run()
    assert_close(first.outputs, plain_litert(CONTENT, inputs[0]))
    first.close()
    second.run()
    assert_close(second.outputs, plain_litert(CONTENT, inputs[1]))


def test_a_missing_device_is_refused_and_never_swapped_in_silence(backend, capfd):
    device = {"openvino": "GPU.7", "onnxruntime": "cuda", "mnn": "metal", "ncnn": "vulkan:7"}
    with pytest.raises(ModelError, match=r"no device|delegate can't") as refusal:
        Model.load(CONTENT).session(backend, device=device.get(backend, "libnothing.so"))
    assert "\n" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_the_docs_give_its_formats_and_precisions(backend, documented):
    suffixes = {
        "tflite": ".tflite",
        "onnx": ".onnx",
        "openvino": ".xml",
        "mnn": ".mnn",
        "ncnn": ".param",
    }
    formats = ", ".join(suffixes[name] for name in find_backend(backend).formats)
    assert documented["reads"] == (formats or "none")
    precisions = re.findall(r"[fb][pf]\d\d", documented["precisions"])
    assert precisions == list(find_backend(backend).precisions)
    with Model.load(CONTENT).session(backend, precision=precisions[-1], **WHOLE) as session:
        inputs = fill(session)
        session.run()
        assert_close(session.outputs, plain_litert(CONTENT, inputs), within=0.05)


def test_the_docs_say_where_it_copies(backend, documented, monkeypatch):
    """Bytes that pass through numpy's copy, or that lie in other memory than the runtime's."""
    copied, copy = [], np.copyto
    monkeypatch.setattr(
        np, "copyto", lambda to, *a, **k: (copied.append(to.shape), copy(to, *a, **k))
    )
    with Model.load(CONTENT).session(backend, **WHOLE) as session:
        own = {name: array.copy() for name, array in (session.inputs | session.outputs).items()}
        counts = []
        for buffers in ({}, own):
            session.bind(buffers)
            copied.clear()
            session.run()
            counts.append(len(copied) // len(own) + (backend == "mnn"))  # MNN makes its own
    assert [documented["copies: own arrays"], documented["bound arrays"]] == list(map(str, counts))
