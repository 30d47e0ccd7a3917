"""The camera to map with: the configured one, with what earlier trips have shown of it."""

import hashlib
from contextlib import suppress
from pathlib import Path

from loguru import logger

from ..errors import InputError
from ..geometry.calibration import Calibration
from ..geometry.camera import Camera
from ..sources.live.settings import VideoSettings
from .camera_file import CameraFile
from .saving import save


class LearntCamera:
    """What was learnt is set aside when the camera file, the source or the picture size changes."""

    def __init__(self, settings: VideoSettings, folder: Path) -> None:
        self._file = CameraFile.read(Path(settings.camera) if settings.camera else None)
        told = settings.name + self._file.values.model_dump_json(exclude_none=True)
        self.key, self._folder = hashlib.sha256(told.encode()).hexdigest()[:8], folder

    def camera(self, size: tuple[int, int]) -> tuple[Camera, str]:
        """Returns it with the name that `keep` takes."""
        given, name = self._file.camera(*size), f"{size[0]}x{size[1]}-{self.key}.yaml"
        with suppress(InputError):
            return CameraFile.read(self._folder / name).camera(*size), name
        return given, name


def keep(folder: Path, name: str, calibration: Calibration) -> None:
    if {*calibration.estimated} - {"clock"}:
        save(calibration, folder / Path(name).name)
        logger.info("Kept what the drive showed of the camera in {}", name)
