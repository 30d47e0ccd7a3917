"""The folder of pictures beside an export."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..evidence.footage import Footage
from ..files import file_name
from ..store.survey import Survey
from ..types import WITH_CROPS, Change, Element


class Photos:
    """Its methods return a picture's path from the export, or None if there is none."""

    def __init__(
        self, survey: Survey, folder: Path, footage: Sequence[Path], warn: Callable[[str], None]
    ) -> None:
        self._survey, self._folder, self._warn = survey, folder, warn
        self._footage = Footage(survey.path, footage) if footage else None

    def crops(self, element: Element) -> tuple[str | None, str | None]:
        """Saves its crop, and of a change, the one from before."""
        if element.layer not in WITH_CROPS:
            return None, None
        crop, key = self._survey.layers.crop, element.id
        now = None if element.change is Change.REMOVED else self._saved(key, "", crop(key))
        return now, self._saved(key, "-before", crop(key, before=True)) if element.change else None

    def setting(self, sign: Element) -> str | None:
        """Saves the frame of its best sighting, with its box."""
        if not self._footage or (sign.source_s is None and not sign.sightings):
            return None
        from ..evidence.films import Films  # noqa: PLC0415 - OpenCV is slow to load
        from .frames import setting_jpeg  # noqa: PLC0415

        with suppress(InputError), Films(self._survey, self._footage) as films:
            if jpeg := setting_jpeg(films, sign):
                return self._saved(sign.id, "-setting", jpeg)
        self._warn("Some signs' footage isn't under --footage, so they have no photo_setting.")
        return None

    def _saved(self, key: str, end: str, jpeg: bytes | None) -> str | None:
        if not jpeg:
            return None
        self._folder.mkdir(exist_ok=True)
        (self._folder / (name := f"{file_name(key)}{end}.jpg")).write_bytes(jpeg)
        return f"{self._folder.name}/{name}"
