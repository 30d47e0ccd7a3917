"""roadcap eval"""

from pathlib import Path
from typing import Annotated

import typer

from .. import console, report
from . import options


def evaluate(
    survey: Annotated[Path, typer.Argument(metavar="SURVEY.gpkg")],
    truth: Annotated[Path, typer.Argument(metavar="TRUTH.geojson")],
    as_json: options.AsJson = False,
) -> None:
    """Score a survey against known signs and lines."""
    from ...pipelines.jobs.evaluation import evaluate_survey

    (console.print_json if as_json else report.print_scores)(evaluate_survey(survey, truth))
