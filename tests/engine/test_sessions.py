import gc

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from hypothesis import given
from hypothesis import strategies as st

from roadcap.engine import Model, ModelError
from roadcap.engine.graph import Graph, Operator, Tensor
from roadcap.engine.graph.formats import tflite
from roadcap.pipelines.perception.cards import shipped_folder

ROADNET = shipped_folder() / "roadnet.tflite"
SMALL = {"image": (1, 64, 96, 3)}
OPERATIONS = {"ADD": np.add, "SUB": np.subtract, "MAXIMUM": np.maximum}


def noise(array, seed=0):
    return np.random.default_rng(seed).uniform(0, 120, array.shape).astype(array.dtype)


def plain_litert(content, value):
    litert = Interpreter(model_content=content)
    litert.allocate_tensors()
    litert.set_tensor(litert.get_input_details()[0]["index"], value)
    litert.invoke()
    return {d["name"]: litert.get_tensor(d["index"]) for d in litert.get_output_details()}


def test_stages_give_the_whole_models_answers_in_the_arrays_held_from_the_start():
    with Model.load(ROADNET).session() as session:
        image, held = session.inputs["image"], dict(session.outputs)
        image[:] = value = noise(image)
        session.run()
        expected = plain_litert(ROADNET.read_bytes(), value)
        assert list(held) == list(expected) == ["heat", "box", "surface"]
        for name, array in held.items():
            np.testing.assert_allclose(array, expected[name], atol=1e-4)
            assert not array.flags.owndata
        np.testing.assert_array_equal(image, value)


def test_asking_for_one_branch_leaves_the_other_alone():
    with Model.load(ROADNET).session(input_shapes=SMALL) as session:
        session.run()
        before = {name: array.copy() for name, array in session.outputs.items()}
        session.inputs["image"][:] = noise(session.inputs["image"])
        session.run(outputs=["heat"])
        changed = [
            n for n, array in session.outputs.items() if not np.array_equal(array, before[n])
        ]
        assert changed == ["heat"]
        assert session.outputs["surface"].shape == (1, 16, 24, 4)


@st.composite
def graphs(draw):
    blank = Tensor((1, 5), np.dtype(np.float32))
    tensors = {
        "a": blank,
        "b": blank,
        "k": Tensor(blank.shape, blank.dtype, np.ones((1, 5), np.float32)),
    }
    operators = []
    for number in range(draw(st.integers(1, 10))):
        sources = tuple(draw(st.sampled_from(list(tensors))) for _ in range(2))
        operators.append(
            Operator(draw(st.sampled_from(list(OPERATIONS))), sources, (f"t{number}",))
        )
        tensors[f"t{number}"] = blank
    made = st.sampled_from([operator.outputs[0] for operator in operators])
    outputs = draw(st.lists(made, min_size=1, max_size=4, unique=True))
    return Graph(tensors, tuple(operators), ("a", "b"), tuple(outputs))


@given(graphs())
def test_each_output_of_any_graph_can_be_had_alone(graph):
    with Model.load(tflite.write(graph)).session() as session:
        assert (tuple(session.inputs), tuple(session.outputs)) == (graph.inputs, graph.outputs)
        for seed, wanted in enumerate(graph.outputs):
            values = {"k": graph.tensors["k"].data}
            for number, (name, array) in enumerate(session.inputs.items()):
                array[:] = values[name] = noise(array, [seed, number])
            for operator in graph.operators:
                sources = (values[name] for name in operator.inputs)
                values[operator.outputs[0]] = OPERATIONS[operator.kind](*sources)
            session.run([wanted])
            np.testing.assert_allclose(session.outputs[wanted], values[wanted], atol=1e-3)


@pytest.mark.parametrize(
    "name", ["yolox_nano_float16.tflite", "mlperf-tiny/pretrainedResnet_quant.tflite"]
)
def test_a_foreign_model_survives_reading_and_writing(data, name):
    content = (data / "models" / name).read_bytes()
    with Model.load(tflite.write(tflite.read(content))).session() as session:
        (image,) = session.inputs.values()
        image[:] = noise(image)
        session.run()
        for output, expected in plain_litert(content, image.copy()).items():
            np.testing.assert_array_equal(session.outputs[output], expected)


def test_an_array_outlives_its_session():
    session = Model.load(ROADNET).session(input_shapes=SMALL)
    session.run()
    heat = session.outputs["heat"]
    expected = heat.copy()
    session.close()
    with pytest.raises(ModelError, match="closed"):
        session.run()
    del session
    gc.collect()
    Model.load(ROADNET).session(input_shapes=SMALL).close()
    np.testing.assert_array_equal(heat, expected)


@pytest.mark.parametrize(
    ("keep", "cause"),
    [(0, "empty"), (4, "not a .tflite"), (600, "cut short"), (1_000_000, "cut short")],
)
def test_a_broken_file_is_named(tmp_path, keep, cause):
    path = tmp_path / "broken.tflite"
    path.write_bytes(ROADNET.read_bytes()[:keep])
    with pytest.raises(ModelError, match=f"broken.tflite.*{cause}"):
        Model.load(path).session()


def test_wrong_names_are_refused_with_the_right_ones():
    model = Model.load(ROADNET)
    with pytest.raises(ModelError, match="litert"):
        model.session(backend="lightrt")
    with pytest.raises(ModelError, match="image"):
        model.session(input_shapes={"picture": (1, 64, 64, 3)})
    with pytest.raises(ModelError, match="surface"):
        model.session(input_shapes=SMALL).run(["mask"])
