"""Groups of labels that people review together."""

from fnmatch import fnmatchcase

from ..types import UNKNOWN
from .names import without_design

GROUPS = {  # Each has patterns of labels, in which * stands for any text.
    "Speed limits": ("*speed-limit*", "*minimum-speed*"),
    "Stop and give way": ("regulatory--stop", "regulatory--yield", "*all-way*", "*give-way*"),
    "Weight and size limits": tuple(
        f"*{what}-{word}*"
        for what in ("weight", "height", "width", "length")
        for word in ("limit", "restriction")
    ),
    "Parking and stopping": ("*parking*", "*no-stopping*", "*tow-away*"),
    "Prohibitions": ("regulatory--no-*", "regulatory--road-closed*", "regulatory--wrong-way*"),
    "Warnings": ("warning--*",),
    "Directions and street names": ("*general-directions", "*street-name*", "*highway-exit*"),
    "Plates": ("complementary--*",),
    "Unnamed": (UNKNOWN,),
}


def groups_of(label: str) -> list[str]:
    plain = without_design(label).lower()
    return [name for name, own in GROUPS.items() if any(fnmatchcase(plain, one) for one in own)]
