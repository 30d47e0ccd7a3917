"""The service's life: start, run, take new settings on SIGHUP, and stop on SIGTERM."""

import signal
import time
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version

from loguru import logger

from ...engine import ModelError
from ...engine.system import give_back_memory
from ...pipelines.box.bundle import ConfigBundle
from ...pipelines.box.service import Service
from ...pipelines.box.settings import address
from ...pipelines.errors import InputError
from ..config import Config
from . import logs, require_linux
from .status import Status
from .systemd import notify

_PET_EVERY_S = 2.0


class _Signals:
    def __init__(self) -> None:
        self.stop, self.reload = False, False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "stop", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(self, "reload", True))


def serve(load: Callable[[], Config], verbose: bool) -> None:
    require_linux("serve")
    signals, config = _Signals(), load()
    bundle = ConfigBundle(config.settings, config.box)
    with bundle.folder.alone(), closing(Status()) as status:
        status.use(config.box.status)
        logs.log_to_terminal(verbose)
        logs.log_to_folder(bundle.folder.logs)
        logger.info("roadcap {} has started as {}", version("roadcap"), bundle.device)
        if config.box.status.listen:
            logger.info("Its status is at http://{}:{}/", *address(config.box.status.listen))
        with closing(Service(bundle)) as box:
            del bundle  # so that a reload frees its models
            status.box = box
            notify("READY=1")
            _run(box, status, load, signals)
            notify("STOPPING=1")
    logger.info("Stopped")


def _run(box: Service, status: Status, load: Callable[[], Config], signals: _Signals) -> None:
    petted_at = 0.0
    while not signals.stop:
        box.step()
        if signals.reload:
            signals.reload = False
            _reload(box, status, load)
        if time.monotonic() - petted_at > _PET_EVERY_S and box.is_alive:
            petted_at, health = time.monotonic(), box.health
            notify("WATCHDOG=1", f"STATUS={'; '.join([health.state, *health.problems])}")


def _reload(box: Service, status: Status, load: Callable[[], Config]) -> None:
    try:
        config = load()
        if config.box.folder != box.bundle.box.folder:
            raise InputError("box.folder", "it can't change while running", "Restart the service.")
        bundle = ConfigBundle(config.settings, config.box, box.size)
        status.use(config.box.status)
    except Exception as error:  # whatever is wrong with the new, the old still works
        is_expected = isinstance(error, InputError | ModelError)
        box.warnings = [f"The new settings were refused, and the old ones kept. {error}"]
        logger.opt(exception=not is_expected).error("{}", box.warnings[0])
        return
    box.use(bundle)
    box.warnings = []
    give_back_memory()
    logger.info("Took the new settings")
