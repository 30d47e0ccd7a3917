"""The bytes that a box publishes for each kilometre of the KITTI drives, with default settings."""

from box_bench import driven_km, played, trusted

from roadcap.app.config import load_config
from roadcap.pipelines.box.uplink.broker import Broker

HEADER_BYTES = 7  # of an MQTT PUBLISH, at most


def measure(drive: str) -> None:
    with played(drive, 1, {}) as (rig, service, _):
        with Broker(load_config(service.config).box.uplink).link("") as link:
            link.subscribe("#")
            service.start()
            service.ready()
            rig.go()
            rig.finish()
            service.stop()
            sizes = {"elements": 0, "heartbeat": 0}
            for message in (message for _ in range(20) for message in link.received()):
                own = len(message.topic) + len(message.payload) + HEADER_BYTES
                sizes[message.topic.rpartition("/")[2]] += own
        km, count = driven_km(service.trips), len(trusted(service.trips))
        print(f"{drive}: {km:.3f} km, {count} elements, bytes {sizes}")
        print(f"  {sizes['elements'] / km / 1000:.1f} KB a kilometre, and two heartbeats")


if __name__ == "__main__":
    for name in ("kitti-0009", "kitti-0001"):
        measure(name)
