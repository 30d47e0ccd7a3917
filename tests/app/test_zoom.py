import csv

import cv2
import numpy as np

from roadcap.pipelines.simulator.render import Renderer
from roadcap.pipelines.simulator.sprites import face
from roadcap.pipelines.simulator.world import World

SIDES_PX = {(800, 380): 24, (1100, 380): 70, (200, 300): 24}  # by their top left corners


def test_the_zoom_adds_small_signs_in_its_window_and_doubles_none(roadcap, tmp_path):
    picture = cv2.resize(Renderer(World(length_m=30)).frame(0), (1920, 1080))
    for (x, y), side in SIDES_PX.items():
        sign = cv2.resize(
            face("regulatory--maximum-speed-limit-50"), (side, side), interpolation=cv2.INTER_AREA
        )
        under = picture[y : y + side, x : x + side]
        under[:] = np.where(sign[..., 3:] > 127, sign[..., :3], under)
    cv2.imwrite(tmp_path / "frame.png", picture)

    def found(out, from_mps):
        own = f"{{pixels: 100000, zoom: {{enabled: true, times: 3, from_mps: {from_mps}}}}}"
        sets = ("--set", f"models.roadnet={own}")
        roadcap("detect", tmp_path / "frame.png", "-o", tmp_path / out, *sets)
        rows = csv.DictReader((tmp_path / out / "boxes.csv").read_text().splitlines())
        corners = [(float(r["x1"]), float(r["y1"])) for r in rows if float(r["score"]) > 0.3]
        return [sum(np.hypot(*np.subtract(at, c)) < 16 for c in corners) for at in SIDES_PX]

    assert found("plain", 17) == [0, 1, 0]
    assert found("zoomed", 0) == [1, 1, 0]
