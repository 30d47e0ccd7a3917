"""The real classifier and text models, through `detect`."""

import csv
import gc
import subprocess
import weakref

import cv2
import numpy as np
import pytest

from roadcap.pipelines.perception.perceiver import Perceiver

RED = (40, 35, 200)
WHITE = (240, 240, 240)
BLACK = (20, 20, 20)


def write(picture, text, row, scale, colour=BLACK, stroke=5):
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, scale, stroke)
    corner = ((picture.shape[1] - width) // 2, row + height // 2)
    return cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_DUPLEX, scale, colour, stroke)


def ring(text):
    picture = np.full((200, 200, 3), (110, 130, 100), np.uint8)
    cv2.circle(cv2.circle(picture, (100, 100), 82, RED, -1), (100, 100), 64, WHITE, -1)
    return write(picture, text, 100, 1.7)


def diamond(*lines):
    picture = np.full((240, 240, 3), (110, 130, 100), np.uint8)
    corners = np.array([(120, 18), (222, 120), (120, 222), (18, 120)])
    cv2.polylines(cv2.fillPoly(picture, [corners], (20, 200, 245)), [corners], True, BLACK, 2)
    for at, line in enumerate(lines):
        write(picture, line, 101 + 38 * at, 1.2, stroke=3)
    return picture


def street(name):
    picture = np.full((70, 340, 3), (200, 170, 140), np.uint8)
    cv2.rectangle(picture, (28, 7), (312, 63), (70, 115, 10), -1)
    return write(picture, name, 35, 1.2, WHITE, 3)


def milepost(digits):
    picture = np.full((330, 110, 3), (200, 170, 140), np.uint8)
    cv2.rectangle(picture, (11, 28), (99, 302), (70, 115, 10), -1)
    cv2.rectangle(picture, (14, 31), (96, 299), WHITE, 2)
    for at, digit in enumerate(digits):
        write(picture, digit, 120 + 66 * at, 2, WHITE)
    return write(picture, "MILE", 58, 0.9, WHITE, 2)


@pytest.fixture(scope="module")
def crops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crops")
    signs = {"weight": ring("25t"), "words": diamond("DEAD", "END"), "street": street("Maple Ave")}
    signs["milepost"] = milepost("274")
    for name, picture in signs.items():
        small = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cv2.imwrite(folder / f"{name}.png", small)
    return folder


def detected(roadcap, crops, out, *options):
    roadcap("detect", crops, "--crops", "-o", out, *options)
    with (out / "boxes.csv").open(encoding="utf-8") as file:
        return {row["image"].removesuffix(".png"): row for row in csv.DictReader(file)}


def test_signs_are_read_and_named_by_what_they_say(roadcap, crops, tmp_path):
    rows = detected(roadcap, crops, tmp_path)
    assert (rows["milepost"]["value"], rows["milepost"]["unit"]) == ("274", "mi")
    weight = [rows["weight"][column] for column in ("label", "value", "unit")]
    assert weight == ["regulatory--weight-limit", "25", "t"]
    assert (rows["words"]["label"], rows["words"]["text"]) == ("warning--dead-end", "DEAD END")
    assert rows["street"]["label"] == "information--street-name-one-line"
    assert rows["street"]["text"] == "Maple Ave"


def test_with_the_reader_off_a_word_sign_is_not_guessed(roadcap, crops, tmp_path):
    rows = detected(roadcap, crops, tmp_path, "--set", "models.text_reader.enabled=false")
    assert (rows["words"]["label"], rows["words"]["text"]) == ("warning--texts", "")


def test_a_text_model_under_another_name_is_refused(roadcap, crops, tmp_path):
    other = ("--set", "models.more.card=text_reader")
    assert "text_finder and text_reader alone" in roadcap.refusal(
        "detect", crops, "-o", tmp_path, *other
    )


@pytest.mark.slow
def test_reading_opens_no_connection(roadcap, program, crops, tmp_path):
    trace = (program("strace"), "-f", "-e", "trace=connect,sendto", "-o", tmp_path / "calls")
    subprocess.run([*trace, roadcap.path, "detect", crops, "--crops", "-o", tmp_path], check=True)
    assert "DEAD END" in (tmp_path / "boxes.csv").read_text()
    assert "AF_INET" not in (tmp_path / "calls").read_text()


def test_a_perceivers_models_go_with_it_and_wait_for_no_collection(settings):
    """A box makes new ones at each reload."""
    perceiver = Perceiver(settings, stills=True)
    namer = weakref.ref(perceiver.namer())
    gc.disable()
    try:
        del perceiver
        assert namer() is None
    finally:
        gc.enable()
