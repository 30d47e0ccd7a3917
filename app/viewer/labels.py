"""The types that a sign can be given, with the words and the codes that find each."""

import re
from collections import defaultdict

from ...pipelines.catalogue.codes import NO_CODE
from ...pipelines.catalogue.measures import SPEEDS, units_of
from ...pipelines.catalogue.names import known_labels, name_of_type
from ...pipelines.export.extract import Options, region_named
from ...pipelines.sources.tables.sign_codes import read_codes
from ...pipelines.store.survey import Survey
from ...pipelines.types import ON_POSTS
from .asking import Answer

_OTHER_WORDS = {  # by a part of the label
    "--yield": "give way",
    "give-way": "yield",
    "no-entry": "do not enter",
    "no-overtaking": "no passing do not pass",
    "roadworks": "road works work construction",
    "roundabout": "traffic circle",
    "pedestrians-crossing": "crosswalk zebra",
    "railroad": "railway level",
    "dead-end": "no through road outlet cul de sac",
    "heavy-goods|truck": "lorry lorries hgv truck",
    "bicycle": "bike cycle",
    "traffic-signals": "lights",
    "road-bump": "hump",
    "curve": "bend",
    "motorway|limited-access": "freeway highway",
}


def offered(survey: Survey, options: Options) -> Answer:
    """The region's own codes come first, since countries use the same ones for other signs."""
    held, tables = set(survey.search.labels()), read_codes(options.codes).by_country
    regions = {region_named(options.region), *(one.region for one in survey.passes.all())}
    codes = defaultdict[str, list[tuple[str, str, bool]]](list)
    for region, table in tables.items():
        for name, code in (row for row in table.items() if row[1] != NO_CODE):
            codes[name.partition("/")[0]].append((code, region, region in regions))
    labels = [
        {
            "name": name_of_type("sign", label),
            "label": label,
            "is_held": label in held,
            "words": _other_words(label),
            "codes": codes[label],
        }
        for label in {*known_labels(), *held} - {"traffic_light"}
    ]
    labels.sort(key=lambda one: (not one["is_held"], one["name"]))
    return {"labels": labels, "kinds": [k for k in survey.search.kinds() if k not in ON_POSTS]}


def _other_words(label: str) -> str:
    words = [own for part, own in _OTHER_WORDS.items() if re.search(part, label)]
    return " ".join(words + ["km/h kmh kph mph"] * (units_of(label) is SPEEDS))
