"""The whole job, with the real models, on a drive that the simulator renders."""

from pathlib import Path

from ..errors import InputError
from ..export.map_picture import draw_map
from ..jobs.evaluation import Scores, evaluate_survey
from ..jobs.summary import Summary
from ..monitor import Monitor
from ..run import Job, run_job
from ..settings import Settings
from .drive import Drive, write_drive
from .records import write_records
from .world import World

TOWN = World(
    length_m=200,
    winding=0.5,
    junctions_m=(72.0,),
    side_roads=((112.0, 1),),
    gores_m=(160.0,),
    parked_m=(96.0,),
    has_kerbs=True,
    solid_colour="yellow",
    solid_double="solid_solid",
)


def run_demo(
    folder: Path, settings: Settings, monitor: Monitor
) -> tuple[Summary, dict[str, Scores]]:
    """It replaces an earlier demo in the folder, and nothing else."""
    survey, overlay, picture = (folder / name for name in ("demo.gpkg", "overlay.mp4", "map.png"))
    for path in (survey, overlay, picture):
        if path.exists() and not Drive.at(folder).truth.exists():
            raise InputError(path, "the demo would replace this file", "Give -o another folder.")
    drive = write_drive(TOWN, folder, monitor.on_progress)
    write_records(TOWN, folder)
    survey.unlink(missing_ok=True)
    sigma_m = settings.gps.sigma_m or TOWN.receiver.drift_m
    gps = settings.gps.model_copy(update={"sigma_m": sigma_m})
    job = Job(survey, (drive.video,), gps=(drive.gps,), camera=drive.camera, overlay=overlay)
    summary = run_job(job, settings.model_copy(update={"gps": gps}), monitor)
    draw_map(survey, picture)
    return summary, evaluate_survey(survey, drive.truth)
