"""How large each type of sign is."""

import math

from ...types import UNKNOWN, Element, category_of

# Each is the height of a face in metres, and the standard deviation of its logarithm.
ANY_SIZE = (0.7, 0.7)
_STANDARD_SIZE = (0.7, 0.35)
_LIGHT_SIZE = (0.9, 0.4)
_BOARD_SIZE = (1.3, 0.8)
_BOARD = "information--general-directions"
_STREET_NAME = "information--street-name-one-line"
# A gable or a shop's board can have the look of these, but a real one is smaller.
_LARGEST_M = {"regulatory": 2.8, "warning": 2.8, "complementary": 4.0}
_LARGEST_UNKNOWN_M = 2.0
LARGEST_BOARD_M = 14.0
_TALLEST_STREET_NAME_M = 0.5  # One that is taller hangs from a mast arm, or is a shop's board.
_MAST_ARM_M = 4.5


def usual_size(kind: str, label: str) -> tuple[float, float]:
    if kind == "traffic_light":
        return _LIGHT_SIZE
    if label == _BOARD:
        return _BOARD_SIZE
    return _STANDARD_SIZE if category_of(label) in ("regulatory", "warning") else ANY_SIZE


def largest_m(sign: Element, is_judged: bool) -> float:
    """Returns a limit on the longer side. A classifier that judged it would have known a board."""
    category = sign.category or category_of(sign.label)
    is_unknown = is_judged and sign.label == UNKNOWN
    return _LARGEST_M.get(category or "", _LARGEST_UNKNOWN_M if is_unknown else LARGEST_BOARD_M)


def tallest_m(label: str | None, above_road_m: float) -> float:
    is_beside_road = above_road_m < _MAST_ARM_M
    return _TALLEST_STREET_NAME_M if label == _STREET_NAME and is_beside_road else math.inf
