"""The box's health, for Prometheus."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ...pipelines.box.health import Health
from ...pipelines.box.recorder import State

TYPE = "text/plain; version=0.0.4; charset=utf-8"
_PARTS = ("camera", "GPS", "mapping", "recording", "uplink")
_UNITS = {"mb": ("bytes", 1e6), "s": ("seconds", 1), "c": ("celsius", 1)}
_UNITS |= {"mps": ("meters_per_second", 1)}


def exposition(health: Health) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Snapshot(health))
    return generate_latest(registry)


class _Snapshot(Collector):
    def __init__(self, health: Health) -> None:
        self._health = health

    def collect(self) -> Iterator[Metric]:
        health = self._health
        for name, count in health.counts.items():
            yield CounterMetricFamily(f"roadcap_{name}", name.replace("_", " "), count)
        for name, value in health.readings.items():
            stem, _, last = name.rpartition("_")
            unit, scale = _UNITS.get(last, (last, 1))
            if value is not None:
                full = f"{stem}_{unit}".lstrip("_")
                yield GaugeMetricFamily(f"roadcap_{full}", full.replace("_", " "), value * scale)
        yield _labelled("state", "state", {str(state): state == health.state for state in State})
        yield _labelled("problem", "part", {part: part in health.problems for part in _PARTS})
        yield _labelled(
            "stage_seconds", "stage", {s: ms / 1000 for s, ms in health.stage_ms.items()}
        )
        yield _labelled("backend", "model", {f"{m} on {b}": 1 for m, b in health.backends.items()})


def _labelled(name: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(
        f"roadcap_{name}", f"{name.replace('_', ' ')}, by {label}", labels=[label]
    )
    for key, value in values.items():
        family.add_metric([key], value)
    return family
