from collections import Counter

import pytest

from roadcap.pipelines.perception.sampling import Sampler
from roadcap.pipelines.settings import BranchSettings

BRANCHES = {
    "near": BranchSettings(),
    "far": BranchSettings(every_m=2),
    "fast": BranchSettings(every_m=5, from_mps=17),
}


@pytest.mark.parametrize(
    ("speed_mps", "near", "far"),
    [(5, 50, 25), (0, 20, 10), (40, 100, 100), (None, 80, 40)],
    ids=["by distance", "parked", "capped by time", "no GPS"],
)
def test_ten_seconds_at_30_frames_a_second(settings, speed_mps, near, far):
    sampler = Sampler(BRANCHES, settings.sampling, lambda _: speed_mps)
    frames = [due for number in range(300) if (due := sampler.due(number / 30))]
    counts = Counter(branch for due in frames for branch in due)
    assert (counts["near"], counts["far"]) == pytest.approx((near, far), abs=2)
    assert bool(counts["fast"]) == (speed_mps == 40)
    assert len(frames) == counts["near"]  # the trunk never runs for the sparser branch alone
