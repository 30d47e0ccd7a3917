"""roadcap collect"""

import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...pipelines.errors import InputError
from .. import console
from . import options

if TYPE_CHECKING:
    from ...pipelines.box.uplink.collector import Collector
    from ...pipelines.box.uplink.roster import Entry

_FIRST_CONTACT_S = 5.0
Pem = Annotated[str | None, typer.Option(metavar="FILE", help="For TLS, in PEM.")]


def collect(
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="DIR", help="Gets a survey for each trip.")
    ],
    broker: Annotated[
        str | None,
        typer.Argument(
            metavar="BROKER", help="As mqtts://host:8883. Without it, only list the boxes."
        ),
    ] = None,
    topic: Annotated[str, typer.Option(help="As the boxes have it.")] = "roadcap",
    username: Annotated[str | None, typer.Option(help="Or ROADCAP_MQTT_USERNAME.")] = None,
    password_file: Annotated[
        str | None, typer.Option(metavar="FILE", help="Or ROADCAP_MQTT_PASSWORD.")
    ] = None,
    ca_file: Pem = None,
    cert_file: Pem = None,
    key_file: Pem = None,
    for_s: Annotated[
        float | None, typer.Option("--for", metavar="SECONDS", min=1, help="Stop after this long.")
    ] = None,
    silent_h: Annotated[
        float, typer.Option("--silent-after", metavar="HOURS", min=0, help="Without a word.")
    ] = 48.0,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Write what a fleet publishes into surveys, and list the boxes that have gone silent."""
    from ...pipelines.box.uplink.broker import Broker
    from ...pipelines.box.uplink.collector import Collector
    from ...pipelines.box.uplink.roster import Roster
    from ...pipelines.box.uplink.settings import BrokerSettings
    from ...pipelines.sources.documents import Document, validated

    counts = {"messages": 0, "refused": 0}
    if broker:
        given = broker, topic, username, password_file, ca_file, cert_file, key_file
        values = dict(zip(BrokerSettings.model_fields, given, strict=True))
        settings = validated(BrokerSettings, [Document("collect", values)])
        _listen(collector := Collector(Broker(settings), out, 3600 * silent_h), for_s or math.inf)
        counts = {"messages": collector.messages, "refused": collector.refused}
    boxes = Roster(out).entries(3600 * silent_h)
    if as_json:
        console.print_json({**counts, "boxes": [asdict(entry) for entry in boxes]})
        return
    if broker:
        print(f"Took {counts['messages']} messages into {out}, and passed over {counts['refused']}")
    console.print_columns([("box", "last heard", "state", "problems"), *map(_row, boxes)], 4)


def _listen(collector: "Collector", for_s: float) -> None:
    """A broker that was reached once is tried for ever. One that never was may be a typo."""
    began, worker = time.monotonic(), collector.worker
    with console.monitored() as monitor:
        worker.start()
        try:
            while not monitor.stop.wait(0.1) and (spent_s := time.monotonic() - began) < for_s:
                if worker.failures and not collector.has_connected and spent_s > _FIRST_CONTACT_S:
                    break
        finally:
            worker.stop(10)
    if worker.failures and not collector.has_connected:
        raise InputError("collect", "it never got through to the broker", "See the line above.")


def _row(entry: "Entry") -> tuple[str, ...]:
    state = f"SILENT, was {entry.state or 'sending'}" if entry.silent else entry.state or "sending"
    cells = entry.device, entry.last_heard or "unknown", state, " ".join(entry.problems)
    return tuple("".join(c if c.isprintable() else " " for c in cell[:300]) for cell in cells)
