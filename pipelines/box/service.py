"""The box's main thread, which feeds the pipeline while other threads map and send."""

import time
from typing import Any

from loguru import logger

from ...engine import Stage
from ..monitor import Stopwatch
from ..perception.flow import Flow
from ..perception.sampling import Sampler
from ..pipeline import perceive
from ..sources.frames import Frame
from . import machine
from .bundle import ConfigBundle
from .follower import Follower
from .gps_feed import GpsFeed
from .health import Health, StageTimes, gps_quality
from .preview import Preview
from .rate_limiter import RateLimiter
from .recorder import Recorder, State
from .uplink.sender import Sender
from .video_feed import VideoFeed
from .worker import Worker

_TICK_S = 0.2
_HEALTH_EVERY_S = 1.0
_LOGGED_EVERY = 10
_FINISH_S = 20.0
_FLUSH_S = 5.0
_HUNG_S = 120.0
_REST_S = 0.02
_SLOW_REST_S = 0.3
_SPARSE = 2.0  # It is a multiple of the spacing that the settings ask for.


class Service:
    """`step` is to be called again and again, from one thread. `health` is for any."""

    def __init__(self, bundle: ConfigBundle) -> None:
        self.bundle, self.preview, self._watch = bundle, Preview(), Stopwatch()
        self.size: tuple[int, int] | None = None
        self.warnings: list[str] = []  # of the caller's own
        self._follower = Follower(lambda: self.bundle, self._watch, self._mapping_rest_s)
        self._recorder = Recorder(bundle, self._watch, self._follower.work.append)
        self._limiter = RateLimiter(self._sampler().due)
        self._video = VideoFeed(bundle.box.video, self._limiter.due, self._watch)
        self._gps = GpsFeed(bundle.box.gps)
        self._sender = self._new_sender()
        self._stages = StageTimes(self._watch)
        self._looked_at = self._readings = 0
        self._read_at = 0.0
        self.health = self._health()
        for worker in self._workers:
            worker.start()

    @property
    def is_alive(self) -> bool:
        """False if a thread is stuck where it can't be stopped, as in a camera's driver."""
        return all(time.monotonic() - worker.alive_at < _HUNG_S for worker in self._workers[:3])

    def step(self) -> None:
        frame, recorder = self._video.queue.take(_TICK_S), self._recorder
        if frame:  # A new size may be compiled, so the fixes are taken afterwards.
            self.bundle.perceiver.prepare(frame.size)
            if not recorder.trip:
                self.bundle.perceiver.open_bands()
        for timed in self._gps.take():
            recorder.add_fix(timed)
        recorder.is_full = bool(self._follower.quota.problem)
        if frame:
            self._look(frame)
        recorder.tick(time.monotonic())
        if time.monotonic() - self._read_at > _HEALTH_EVERY_S:
            self._take_readings()

    def use(self, bundle: ConfigBundle) -> None:
        """Only what has changed is started anew."""
        old, self.bundle = self.bundle, bundle
        self._recorder.use(bundle)
        self._limiter.due_by_distance = self._sampler().due
        if bundle.box.video != old.box.video:
            self._video.close()
            self._video = VideoFeed(bundle.box.video, self._limiter.due, self._watch)
            self._video.worker.start()
        if bundle.box.gps != old.box.gps:
            self._gps.close()
            self._gps = GpsFeed(bundle.box.gps)
            self._gps.worker.start()
        if self._sender:  # its credentials may have changed, though their paths haven't
            self._sender.close(0)
        self._sender = self._new_sender()
        if self._sender:
            self._sender.worker.start()
            self._follower.look_again()

    def close(self) -> None:
        for feed in (self._video, self._gps):
            feed.worker.stopping.set()
        for timed in self._gps.take():
            self._recorder.add_fix(timed)
        self._recorder.close()
        self.health = self._health("stopped")
        self._follower.close(_FINISH_S)
        if self._sender:
            self._sender.close(_FLUSH_S)
        self._video.close()
        self._gps.close()

    @property
    def _workers(self) -> list[Worker]:
        parts = (self._video, self._gps, self._follower, self._sender)
        return [part.worker for part in parts if part]

    def _mapping_rest_s(self) -> float:
        """The map can be made later, and a frame can't be looked at later."""
        if self.health.state != State.RECORDING:
            return 0.0
        return _SLOW_REST_S if self.health.is_slow else _REST_S

    def _sampler(self) -> Sampler:
        def speed_mps(steady_s: float) -> float:
            latest, gap_s = self._gps.latest, self.bundle.settings.gps.longest_gap_s
            return latest.speed_mps if latest and steady_s - latest.taken_s < gap_s else 0.0

        return Sampler(self.bundle.perceiver.branches, self.bundle.settings.sampling, speed_mps)

    def _new_sender(self) -> Sender | None:
        bundle, uplink, outbox = self.bundle, self.bundle.box.uplink, self._follower.outbox
        outbox.needs_receipts = uplink.receipts
        if not bundle.broker:
            return None
        return Sender(
            bundle.broker,
            bundle.device,
            outbox,
            self._brief,
            uplink.heartbeat_s,
            uplink.message_bytes,
        )

    def _brief(self) -> dict[str, Any]:
        return self.health.brief()

    def _look(self, frame: Frame) -> None:
        perceiver, self.size = self.bundle.perceiver, frame.size
        began, seen = time.monotonic(), None
        if self._recorder.wants_frame(began) and (seen := self._recorder.add(frame)):
            self._looked_at += 1
            self._limiter.took(time.monotonic() - began)
        else:
            self._limiter.passed_over()
        if self.preview.is_due:
            whole = frame._replace(branches=tuple(perceiver.branches))
            seen = seen or perceive(whole, perceiver, Flow(frame.size), self._watch)
            self.preview.draw(frame.picture, seen)

    def _take_readings(self) -> None:
        before, self.health = self.health, self._health()
        self._read_at, self._readings = time.monotonic(), self._readings + 1
        if self.health.state != before.state:
            logger.info("Now {}", self.health.state)
        if self.health.is_slow and not before.is_slow:
            logger.warning("{}", self.health.warnings[0])
        if self._readings % _LOGGED_EVERY == 0:
            self._recorder.add_health(self.health.logged())

    def _health(self, state: str | None = None) -> Health:
        now_s, bundle, quota = time.monotonic(), self.bundle, self._follower.quota
        readings = machine.readings()
        latest, spacing_s = self._gps.latest, self._limiter.spacing_s
        state = state or self._recorder.state(now_s)
        problems = {worker.name: worker.problem for worker in self._workers}
        problems["recording"] = quota.problem or self._recorder.problem
        apart_m = spacing_s * latest.speed_mps if latest and state == State.RECORDING else 0
        wanted_m = min(how.every_m for how in bundle.perceiver.branches.values())
        is_slow = (
            apart_m > _SPARSE * wanted_m
            and spacing_s > _SPARSE * bundle.settings.sampling.shortest_s
        )
        warnings = [f"The CPU is slow: it looks at a frame only every {apart_m:.0f} m."] * is_slow
        if (readings["temperature_c"] or 0) >= machine.HOT_C:
            warnings.append("The CPU is hot, and will slow down. Give it a fan, or shade.")
        warnings += self._sender.warnings if self._sender else []
        return Health(
            bundle.device,
            state,
            self._recorder.trip,
            {name: problem for name, problem in problems.items() if problem},
            [*warnings, *self._follower.warnings, *self.warnings],
            is_slow,
            {
                "frames": self._video.frames,
                "frames_looked_at": self._looked_at,
                "frames_dropped": self._limiter.dropped + self._video.queue.dropped,
                **{f"{worker.name.lower()}_failures": worker.failures for worker in self._workers},
            },
            {
                **readings,
                "spacing_s": round(spacing_s, 3),
                "used_mb": round(quota.used_mb, 1),
                "free_mb": round(bundle.folder.free_mb()),
                "trips_to_map": len(self._follower.work),
                "messages_waiting": self._sender.waiting if self._sender else None,
                **gps_quality(latest, now_s),
            },
            self._stages.latest_ms(),
            {name: Stage.places(own) for name, own in bundle.perceiver.stages.items()},
            round(latest.utc_s(now_s)) if latest else None,
        )
