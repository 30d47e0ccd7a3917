"""Finding and sorting signs by what was read on them."""

import pytest
import streets
from reviewing import execute

from roadcap.pipelines.store.selection import Selection
from roadcap.pipelines.store.survey import Survey

TEXTS = ["Zoostraße", "Öko [2] 50%", "Am Zoo*"]


@pytest.fixture
def survey(tmp_path):
    label = "information--street-name-one-line"
    signs = tuple(streets.Sign(60 * n, label) for n in (1, 2, 3))
    path = streets.write(tmp_path / "survey.gpkg", [streets.Pass(streets.Street(signs), 0)])
    execute(
        path, *(f"UPDATE signs SET text = '{t}' WHERE fid = {n}" for n, t in enumerate(TEXTS, 1))
    )
    return path


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [("ZOO", [2, 0]), ("straße zoo", [0]), ("öKO", [1]), ("[2]", [1]), ("*", [2]), ("?", [])],
)
def test_words_are_found_in_any_case_and_sorted_by_legend(survey, typed, wanted):
    selection = Selection.parse(text=typed, bbox=(11, 48, 12, 49))
    with Survey.read(survey) as opened:
        rows, total = opened.search.page(selection, "name", 0, 9)
        assert sum(count.total for count in opened.search.counts(selection)) == total
    assert [row.text for row in rows] == [TEXTS[at] for at in wanted]


def test_a_file_from_before_legends_is_searched_and_sorted_too(stored):
    path = stored(3) / "survey.gpkg"
    execute(path, "UPDATE signs SET label = 'unknown'")
    with Survey.read(path) as opened:
        assert opened.search.page(Selection(words=("stop",)), "name", 0, 9) == ([], 0)
        assert opened.search.page(Selection(("sign",)), "name", 0, 9)[0]
