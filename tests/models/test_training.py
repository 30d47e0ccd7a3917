import importlib

import numpy as np
import pytest

from roadcap.engine import Model
from roadcap.engine.graph.formats import tflite
from roadcap.pipelines.perception.cards import shipped_folder

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch", reason="needs the training extra")


@pytest.fixture(scope="module")
def training(torch):
    package = importlib.import_module("roadcap.models.training")
    importlib.import_module(".recipe", package.__name__)
    return package


@pytest.mark.parametrize(("name", "side"), [("roadnet", 96), ("signnet", 48)])
def test_the_shipped_weights_load_for_training_and_export_again(training, name, side):
    labels = len(training.vocabulary.LABELS)
    network = (
        training.networks.RoadNet() if name == "roadnet" else training.networks.SignNet(labels)
    )
    pictures = np.random.default_rng(0).integers(0, 255, (8, side, side, 3), np.uint8)
    shipped = (shipped_folder() / f"{name}.tflite").read_bytes()
    training.export.warm_start(network, tflite.read(shipped), training.fitting.as_batch(pictures))
    expected = network(training.fitting.as_batch(pictures[:1]))
    for content in (shipped, tflite.write(training.export.to_graph(network, side, side))):
        with Model.load(content).session(input_shapes={"image": (1, side, side, 3)}) as session:
            session.inputs["image"][:] = pictures[0]
            session.run()
            for output, value in expected.items():
                np.testing.assert_allclose(
                    session.outputs[output], value.detach().permute(0, 2, 3, 1), atol=2e-3
                )


def test_a_stopped_fit_resumes_to_the_same_weights(torch, training, tmp_path, monkeypatch):
    def fitted(folder, stop_after=None):
        def losses(network, rng):
            history.append(None)
            if len(history) == stop_after:
                raise KeyboardInterrupt
            pictures = training.fitting.as_batch(rng.integers(0, 255, (4, 8, 8, 3), np.uint8))
            loss = (network(pictures) - 1).square().mean()
            history[-1] = loss.item()
            return {"loss": loss}

        torch.manual_seed(0)
        history, network = [], training.networks.Conv(3, 4)
        folder.mkdir(exist_ok=True)
        training.fitting.fit(network, losses, 30, 0.3, folder / "net.pt")
        return history

    monkeypatch.setattr(training.fitting, "CHECKPOINT_EVERY_S", 0)
    straight = fitted(tmp_path / "straight")
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "stopped", stop_after=11)
    assert fitted(tmp_path / "stopped") == pytest.approx(straight[10:])
    assert straight[-1] < straight[0] / 2
