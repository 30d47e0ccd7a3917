import importlib

import cv2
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


@pytest.mark.parametrize(("name", "side"), [("roadnet", 96), ("signnet", 64)])
def test_the_shipped_weights_load_for_training_and_export_again(training, name, side):
    labels = len(training.signs.vocabulary.LABELS)
    network = (
        training.networks.RoadNet() if name == "roadnet" else training.networks.SignNet(labels)
    )
    pictures = np.random.default_rng(0).integers(0, 255, (8, side, side, 3), np.uint8)
    shipped = (shipped_folder() / f"{name}.tflite").read_bytes()
    training.export.warm_start(
        network, tflite.read(shipped), training.fitting.as_batch(pictures), {}
    )
    expected = network(training.fitting.as_batch(pictures[:1]))
    for content in (shipped, tflite.write(training.export.to_graph(network, side, side))):
        with Model.load(content).session(input_shapes={"image": (1, side, side, 3)}) as session:
            session.inputs["image"][:] = pictures[0]
            session.run()
            for output, value in expected.items():
                np.testing.assert_allclose(
                    session.outputs[output], value.detach().permute(0, 2, 3, 1), atol=2e-3
                )


def test_a_warm_start_matches_rows_by_label_and_leaves_new_ones_fresh(torch, training):
    labels = training.signs.vocabulary.LABELS
    earlier, kept = training.networks.SignNet(2), [labels[7], labels[3]]
    card = {"branches": {"name": {"labels": kept}}}
    network = training.networks.SignNet(len(labels))
    fresh, batch = network.logits.weight.detach().clone(), torch.rand(4, 3, 64, 64)
    graph = training.export.to_graph(earlier, 64, 64)
    training.export.warm_start(network, graph, batch, training.cards.rows_by_label("signnet", card))
    assert torch.equal(network.logits.weight[[7, 3]], earlier.logits.weight)
    assert torch.equal(network.logits.weight[8:], fresh[8:])


@pytest.mark.parametrize("name", ["roadnet", "signnet"])
def test_the_shipped_cards_have_the_recipes_labels(training, name):
    card = training.cards.read_card(name, shipped_folder())
    for rows in training.cards.rows_by_label(name, card).values():
        assert rows == list(range(len(rows)))


def test_the_vocabulary_holds_every_data_sets_types_and_their_mirror_images(training):
    words = training.signs.vocabulary
    assert len(set(words.LABELS)) == len(words.LABELS)
    assert len({label.partition("/")[0] for label in words.LABELS if not label[-1].isdigit()}) > 600
    assert {*words.GTSRB, *words.INDONESIA.values(), *words.STREET_SIGNS.values()} < {*words.LABELS}
    assert {*words.INDONESIA_UNSEEN.values()} < {*words.LABELS}
    official = {label for types in training.signs.artwork.TYPES.values() for label in types}
    drawn = {*training.signs.boards.DRAWN, *training.signs.numbered.DRAWN}
    assert official | drawn < {*words.LABELS}
    assert {words.mirrored(label) for label in words.LABELS} < {None, *words.LABELS}
    assert words.mirrored("regulatory--keep-left") == "regulatory--keep-right"
    assert words.mirrored("regulatory--roundabout") is None


@pytest.mark.parametrize(
    ("face", "label"),
    [
        ("regulatory--stop--g2", "regulatory--stop"),
        ("regulatory--maximum-speed-limit-led-80--g1", "regulatory--maximum-speed-limit-80"),
        ("regulatory--night-speed-limit-45--g1", "regulatory--night-speed-limit"),
        ("warning--camera--g2", None),
        ("regulatory--do-not-pass--g1", "regulatory--texts"),
        ("regulatory--one-way-left--g2", "regulatory--one-way-left/upright"),
    ],
)
def test_a_face_teaches_its_type_or_another_or_nothing(training, face, label):
    assert training.signs.vocabulary.label_of_face(face) == label


def test_a_mirrored_drawing_changes_sides_and_numerals_are_never_mirrored(training):
    mirrored = training.signs.vocabulary.mirrored_drawing
    assert mirrored("warning--hairpin-curve-left") == "warning--hairpin-curve-right"
    assert mirrored("regulatory--u-turn") == "regulatory--u-turn"
    assert mirrored("regulatory--one-way-left/upright") == "regulatory--one-way-right/upright"
    assert mirrored("warning--crossroads-with-priority-to-the-right") is None
    assert mirrored("regulatory--maximum-speed-limit-50") is None
    assert mirrored("warning--steep-ascent") is None


def test_signs_and_lights_are_each_others_lookalikes_and_doubt_is_ignored(training):
    crop = training.road_crops.Crop(np.zeros((192, 256, 3), np.uint8), None, (0.5, 0.5))
    crop.signs, crop.lights = [(8, 8, 32, 32)], [(96, 8, 104, 32)]
    crop.doubtful_lights = [(160, 8, 168, 32)]
    targets = training.road_loss.detection_targets(crop)
    sign, light, doubtful = (targets[:, 2, column] for column in (2, 12, 20))
    assert sign[:4] == pytest.approx([1, 0, 1, 1.5], abs=1e-6)
    assert light[:4] == pytest.approx([0, 1, 1.5, 1], abs=1e-6)
    assert doubtful[2:4] == pytest.approx([0.5, 0])
    assert np.exp(light[6:8]) == pytest.approx([1, 3])


def bare_road(training):
    picture, surface = np.full((192, 256, 3), 80, np.uint8), np.zeros((192, 256, 3), np.uint8)
    surface[96:, :, 0] = 255
    return training.road_crops.Crop(picture, surface, (1, 1), vanishing=(128, 60))


def test_a_solid_symbol_is_one_solid_patch_of_paint(training):
    for seed in range(10):
        crop, solid = bare_road(training), np.full((96, 96), 255, np.uint8)
        training.ground.Ground(np.random.default_rng(seed), crop).add_symbol(solid)
        paint = (crop.surface[..., 2] > 127).astype(np.uint8)
        assert cv2.connectedComponents(paint)[0] == 2
        assert paint.sum() > 0.85 * training.signs.layouts.convex(paint).sum()


def test_surfacing_stays_road_and_a_person_hides_it(training):
    for seed in range(10):
        crop, rng = bare_road(training), np.random.default_rng(seed)
        training.ground.Ground(rng, crop).add_surfacing()
        assert (crop.surface[96:, :, 0] == 255).all()
        before = crop.picture.copy()
        training.obstacles.add_person(rng, crop, before)
        changed = (crop.picture != before).any(axis=2)
        assert changed.any()
        assert (crop.surface[changed][:, 0] < 255).all()
        assert crop.hidden[changed].all()


def test_frozen_layers_stay_as_they_were(torch, training, tmp_path):
    def losses(network, rng):
        network.early.eval()
        return {"name": network(torch.rand(4, 3, 64, 64))["logits"].square().mean()}

    network, picture = training.networks.SignNet(3).eval(), torch.rand(1, 3, 64, 64)
    early, logits = network.early(picture), network(picture)["logits"]
    network.early.requires_grad_(False)
    training.fitting.fit(network, losses, 2, 0.3, tmp_path / "net.pt")
    assert torch.allclose(network.early(picture), early, atol=1e-6)
    assert not torch.allclose(network(picture)["logits"], logits, atol=1e-6)


def ringed_limit(training, value):
    panel = training.signs.numbered.ring(np.random.default_rng(1))
    panel.write(str(value), (20, 20, 20), (0.5, 0.5), (0.5, 0.4))
    return cv2.resize(panel.picture, (96, 96), interpolation=cv2.INTER_AREA)


def test_every_drawn_type_is_an_opaque_face_with_something_on_it(training):
    assert not training.signs.panel.absent_fonts()
    rng = np.random.default_rng(0)
    for label, draw in (training.signs.boards.DRAWN | training.signs.numbered.DRAWN).items():
        for face in (draw(rng).picture for _ in range(5)):
            opaque = face[..., 3] == 255
            assert opaque.mean() > 0.45, label
            assert face[opaque][:, :3].std() > 15, label


def test_a_redrawn_face_keeps_its_frame_and_changes_its_pictogram(training):
    layout = training.signs.layouts.layout_of(ringed_limit(training, 50))
    assert layout.frame == "ring"
    changed = (layout.redrawn(np.random.default_rng(0)) != layout.face).any(axis=2)
    assert changed.any()
    assert not changed[layout.hull == 0].any()


def test_a_graft_wipes_a_real_signs_pictogram_and_draws_another(training, tmp_path):
    photo = np.full((140, 140, 3), 120, np.uint8)
    training.faces.blend(photo, ringed_limit(training, 80), 22, 22)
    cv2.imwrite(str(tmp_path / "sign.png"), photo)
    sign = training.datasets.Sign((22, 22, 118, 118), "regulatory--maximum-speed-limit-80")
    scene = training.datasets.Scene("gtsdb", tmp_path / "sign.png", False, [sign])
    [host] = training.signs.grafts.hosts([scene])["ring"]
    middle = np.s_[23:41, 23:41]
    assert host.blank[middle].min() > 230
    layout = training.signs.layouts.layout_of(ringed_limit(training, 50))
    grafted = host.grafted(np.random.default_rng(0), layout)
    assert grafted[middle][..., 2].min() < 150
    assert (grafted[:12] == host.blank[:12]).all()


def test_drawn_paint_is_labelled_where_it_is_drawn_and_only_on_the_road(training):
    painted = 0
    for seed in range(10):
        crop = bare_road(training)
        picture, surface = crop.picture, crop.surface
        training.ground.Ground(np.random.default_rng(seed), crop).add_paint()
        paint = surface[..., 2]
        assert not paint[:96].any()
        assert (picture[paint > 127][:, 2] > 80).all()
        assert (picture[paint == 0] <= 81).all()
        painted += (paint > 127).sum()
    assert painted > 1000


def test_an_average_lies_between_two_exports(torch, training):
    export, networks = training.export, [training.networks.RoadNet() for _ in range(2)]
    earlier, later = (export.to_graph(network, 32, 32) for network in networks)
    export.average_with(networks[1], earlier, 0.25, torch.rand(4, 3, 64, 64))
    for name, tensor in export.to_graph(networks[1], 32, 32).tensors.items():
        if tensor.data is not None:
            mean = (earlier.tensors[name].data + 3 * later.tensors[name].data) / 4
            np.testing.assert_allclose(tensor.data, mean, atol=1e-5)


def test_the_temperature_undoes_overconfidence(torch, training):
    generator = torch.Generator().manual_seed(0)
    logits = 2 * torch.randn(20000, 5, generator=generator)
    truth = torch.multinomial(logits.softmax(dim=1), 1, generator=generator)[:, 0]
    assert training.signs.calibration.best_temperature(1.6 * logits, truth) == pytest.approx(
        1.6, 0.05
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


def test_a_family_holds_only_what_the_other_convention_lacks(training):
    words = training.signs.vocabulary
    vienna, mutcd = (set(words.FAMILIES[name]) for name in ("vienna", "mutcd"))
    assert not vienna & mutcd
    assert not mutcd & set(words.GTSRB)
    assert "regulatory--maximum-speed-limit-130" in vienna
    assert "regulatory--no-turn-on-red" in mutcd


def test_signs_abroad_are_kept_from_the_classifier_but_not_from_the_detector(training):
    sets, sign = training.datasets, training.datasets.Sign((0, 0, 9, 9), "regulatory--stop")
    scenes = [sets.Scene(source, None, False, [sign]) for source in ("gtsdb", "seoul")]
    labels = [scene.signs[0].label for scene in sets.for_naming(scenes)]
    assert labels == ["regulatory--stop", None]
    assert scenes[1].signs == [sign]


def test_a_damage_sample_is_labelled_where_its_damage_is(training, tmp_path):
    codes = np.ones((288, 352), np.uint8)
    codes[200:230, 60:120], codes[150:170, 250:300] = 11, 12
    for folder, picture in (("labels", codes), ("images", np.where(codes > 1, 0, 255))):
        (tmp_path / folder).mkdir()
        cv2.imwrite(str(tmp_path / folder / "0.png"), picture.astype(np.uint8))
    frame = training.damage_sets.Marked("rtk", tmp_path / "images/0.png", False)
    whole = training.damage_sets.picture_of(frame), training.damage_sets.classes_of(frame)
    for seed in range(10):
        aim, rng = 1 + seed % 2, np.random.default_rng(seed)
        crop, classes = training.damage_task.cut(rng, "rtk", *whole, aim)
        assert (classes == aim).any()
        assert ((crop[..., 0] < 128) == (classes > 0)).mean() > 0.995
