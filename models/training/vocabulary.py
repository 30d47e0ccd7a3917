"""The names that signnet learns, in Mapillary's vocabulary, and each data set's classes in it."""

import re

from ...pipelines.records import NOT_A_SIGN, UNKNOWN


def _names(category: str, names: str) -> list[str]:
    return [f"{category}--{name}" for name in names.split()]


def _limits(*values: int) -> list[str]:
    return [f"regulatory--maximum-speed-limit-{value}" for value in values]


GTSRB = [
    *_limits(20, 30, 50, 60, 70, 80),
    "regulatory--end-of-maximum-speed-limit-80",
    *_limits(100, 120),
    *_names("regulatory", "no-overtaking no-overtaking-by-heavy-goods-vehicles"),
    "warning--crossroads",
    *_names("regulatory", "priority-road yield stop road-closed-to-vehicles"),
    *_names("regulatory", "no-heavy-goods-vehicles no-entry"),
    *_names(
        "warning",
        """other-danger curve-left curve-right double-curve-first-left uneven-road
        slippery-road-surface road-narrows-right roadworks traffic-signals pedestrians-crossing
        children bicycles-crossing icy-road wild-animals""",
    ),
    *_names(
        "regulatory",
        """end-of-prohibition turn-right-ahead turn-left-ahead go-straight
        go-straight-or-turn-right go-straight-or-turn-left keep-right keep-left roundabout
        end-of-no-overtaking end-of-no-overtaking-by-heavy-goods-vehicles""",
    ),
]

STREET_SIGNS = {"stop": "regulatory--stop", "crosswalk": "information--pedestrians-crossing"}

INDONESIA = {
    "do_not_enter": "regulatory--no-entry",
    "do_not_stop": "regulatory--no-stopping",
    "do_not_turn_l": "regulatory--no-left-turn",
    "do_not_turn_r": "regulatory--no-right-turn",
    "do_not_u_turn": "regulatory--no-u-turn",
    "enter_left_lane": "regulatory--keep-left",
    "left_right_lane": "regulatory--pass-on-either-side",
    "no_parking": "regulatory--no-parking",
    "parking": "information--parking",
    "ped_crossing": "warning--pedestrians-crossing",
    "ped_zebra_cross": "information--pedestrians-crossing",
    "stop": "regulatory--stop",
    "warning": "warning--other-danger",
}

_OTHERS = [
    *_limits(5, 10, 15, 25, 35, 40, 45, 55, 65, 75, 85, 90, 110, 130),
    *(f"regulatory--end-of-maximum-speed-limit-{n}" for n in (30, 40, 50, 60, 70, 90, 100, 120)),
    *_names(
        "regulatory",
        """bicycles-only buses-only do-not-pass dual-path-bicycles-and-pedestrians
        dual-path-pedestrians-and-bicycles end-of-priority-road end-of-speed-limit-zone
        give-way-to-oncoming-traffic height-limit no-bicycles no-buses no-left-turn
        no-motor-vehicles no-motorcycles no-parking no-pedestrians no-right-turn no-stopping
        no-straight-through no-turn-on-red no-u-turn one-way-left one-way-right one-way-straight
        pass-on-either-side pedestrians-only priority-over-oncoming-vehicles radar-enforced
        road-closed shared-path-pedestrians-and-bicycles speed-limit-zone turn-left
        turn-left-or-right turn-right u-turn weight-limit width-limit wrong-way""",
    ),
    *_names(
        "information",
        """bus-stop dead-end disabled-persons end-of-living-street end-of-motorway gas-station
        hospital interstate-route limited-access-road living-street motorway parking
        pedestrians-crossing road-bump tram-bus-stop""",
    ),
    *_names(
        "warning",
        """domestic-animals double-curve-first-right falling-rocks-or-debris-right
        hairpin-curve-left hairpin-curve-right height-restriction
        junction-with-a-side-road-perpendicular-left junction-with-a-side-road-perpendicular-right
        narrow-bridge railroad-crossing railroad-crossing-with-barriers
        railroad-crossing-without-barriers road-bump road-narrows road-narrows-left roundabout
        school-zone speed-camera steep-ascent steep-descent stop-ahead t-roads
        traffic-merges-left traffic-merges-right traffic-queues-likely trams-crossing turn-left
        turn-right two-way-traffic winding-road-first-left winding-road-first-right y-roads
        yield-ahead""",
    ),
    *_names("complementary", "chevron-left chevron-right obstacle-delineator"),
]

LABELS = [NOT_A_SIGN, UNKNOWN, *sorted({*GTSRB, *_OTHERS})]

# Faces under these names look the same as a named type, so they can't teach `unknown`.
_TWINS = re.compile(
    r"speed|crossroads|curve|turn|go-|parking|stopping|pedestrian|bicycle|children|roundabout"
    r"|circular|keep|pass-|heavy|truck|motor-veh|-limit|narrow|merges|railroad|bump|dip|uneven"
    r"|animal|rocks|winding|junction|-roads|signal|one-way|two-way|overtaking|yield|ice|icy"
    r"|snow|slippery|works|dead-end|danger|camera|bus|steep|restriction|priority|crossing"
)


def label_of_face(name: str) -> str | None:
    """The label that a rendered face teaches, or None if it is better left out."""
    plain = re.sub(r"--g\d+$", "", name)
    if plain in LABELS:
        return plain
    return None if _TWINS.search(plain) else UNKNOWN
