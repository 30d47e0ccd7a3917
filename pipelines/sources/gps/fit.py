"""Garmin's FIT, as watches, cycle computers and VIRB cameras write it."""

import math
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...types import Fix
from .log import GpsLog

if TYPE_CHECKING:
    from fitdecode import FitDataMessage

_DEGREES_PER_SEMICIRCLE = 180 / 2**31
_MOST_MB = 100


def looks_like(start: bytes) -> bool:
    return start[8:12] == b".FIT"


def read(path: Path) -> GpsLog:
    import fitdecode  # noqa: PLC0415 - slow to load

    if path.stat().st_size > _MOST_MB * 1_000_000:
        raise InputError(path, f"a FIT file can be {_MOST_MB} MB at most", "Split it by day.")
    fixes, warnings = [], []
    try:
        with fitdecode.FitReader(
            path, error_handling=fitdecode.ErrorHandling.IGNORE, check_crc=fitdecode.CrcCheck.RAISE
        ) as reader:
            for frame in reader:
                is_record = isinstance(frame, fitdecode.FitDataMessage) and frame.name == "record"
                if is_record and frame.get_value("position_lat", fallback=None) is not None:
                    fixes.append(_fix(frame))
    except Exception as error:  # Damage makes the library fail in many ways.
        if not fixes:
            raise InputError(path, "the FIT file is damaged", "Copy it again.") from error
        warnings.append(f"{path.name}: it is damaged or cut off, and was read as far as it goes.")
    return GpsLog.cleaned(path, fixes, warnings, "FIT")


def _fix(record: "FitDataMessage") -> Fix:
    def value(*names: str) -> float:
        values = (record.get_value(name, fallback=None) for name in names)
        return next((float(own) for own in values if isinstance(own, int | float)), math.nan)

    moment = record.get_value("timestamp", fallback=None)
    return Fix(
        moment.timestamp() if isinstance(moment, datetime) else math.nan,
        value("position_lat") * _DEGREES_PER_SEMICIRCLE,
        value("position_long") * _DEGREES_PER_SEMICIRCLE,
        value("enhanced_altitude", "altitude"),
        speed_mps=value("enhanced_speed", "speed"),
    )
