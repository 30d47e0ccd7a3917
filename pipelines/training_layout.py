"""Where things lie in the folder that `export --training` writes and `train` reads."""

from pathlib import Path

TRAINING_BOXES = Path("frames/annotations.json")
TRAINING_CROPS = "crops"
SHIPPED = "found by roadnet"  # It is the supercategory of the kinds that need no new detector.
