"""Arrows, hatching and give-way lines, merged and compared; and the wear of lines."""

from streets import LANE_M, LINES, Line, Mark, Pass, Street, daily, found

from roadcap.app import api
from roadcap.pipelines.types import MARKINGS

MARKS = (
    Mark(100, "arrow", "through"),
    Mark(100, "arrow", "left", LANE_M / 2),
    Mark(200, "hatching"),
    Mark(260, "road_text"),
    Mark(330, "give_way_line"),
)
STREET = Street(marks=MARKS)
KINDS = tuple(MARKINGS - {"lane_line", "road_edge"})


def test_each_is_merged_into_one_and_an_arrows_turn_is_voted_on(surveyed, merged):
    misread = STREET.but(marks=(MARKS[0]._replace(turn="right"), *MARKS[1:]))
    out = merged(
        surveyed(Pass(misread, 0), *daily(STREET, range(1, 3)), Pass(misread, 3), Pass(STREET, 4))
    )
    got = sorted((one["kind"], one.get("turn") or "", one["passes"]) for one in found(out, KINDS))
    assert got == sorted((mark.kind, mark.turn or "", 5) for mark in MARKS)


def test_one_that_is_repainted_removed_or_added_is_a_change(surveyed, tmp_path):
    now = (
        MARKS[0]._replace(turn="through;right"),
        MARKS[1],
        *MARKS[3:],
        Mark(400, "give_way_line"),
    )
    old, new = (
        surveyed(*daily(STREET, range(3))),
        surveyed(*daily(STREET.but(marks=now), range(9, 12))),
    )
    api.diff(old, new, out := tmp_path / "changes.gpkg")
    assert {(one["change"], one["name"], one.get("was")) for one in found(out, KINDS)} == {
        ("changed", "Arrow: through or right", "Arrow: through"),
        ("removed", "Hatching", None),
        ("added", "Give-way line", None),
    }


def test_a_merged_line_has_the_latest_passs_wear(surveyed, merged):
    def worn(wear):
        return STREET.but(lines=(*LINES[:2], Line(0, "dashed", wear=wear), *LINES[3:]))

    out = merged(surveyed(Pass(worn(0.1), 9), Pass(worn(0.6), 1), Pass(worn(None), 12)))
    assert {one["wear"] for one in found(out, "lane_line") if one["style"] == "dashed"} == {0.1}


def test_arrows_for_opposite_ways_stay_two(surveyed, merged):
    east, west = (
        Street(lines=(), marks=(Mark(100, "arrow", "through", m),)) for m in (-1.75, 1.75)
    )
    out = merged(surveyed(Pass(east, 0), Pass(west, 1, back=True)))
    assert sorted(one["heading_deg"] for one in found(out, "arrow")) == [90, 270]
