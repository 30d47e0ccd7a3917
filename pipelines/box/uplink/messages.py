"""What goes over the wire. docs/uplink.md describes it."""

import json
import zlib
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...store.migrations import V1_MARKINGS, V1_SIGNS
from ...types import Element
from .rows import Cells, Count, Id, Named, Step, Text, packed, unpacked
from .settings import Name

# These are the last parts of the topics.
ELEMENTS = "elements"
HEARTBEAT = "heartbeat"
RESEND = "resend"
# On the topic for resending, this is followed by the last sequence before which none is missing.
RECEIPT = b"have "
USUAL_MOST_BYTES = 120_000  # With its topic, a message then fits the 128 KB that AWS IoT takes.
MOST_BYTES = 16_000_000
Utc = Annotated[float, Field(ge=0, le=7e9)]


class _Message(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    version: Literal[1]
    device: Name


class Elements(_Message):
    series: Count  # Another means that the box lost its outbox, and tells each pass anew.
    sequence: Count  # It counts the series' messages. Of two about one element, the later holds.
    trip: Name
    pass_id: Id
    start_s: Utc
    origin: tuple[Step, Step]
    rows: list[Cells]
    withdrawn: list[Id]
    # The first collectors ignore what follows, and the first boxes don't send it.
    kinds: list[Text] = [*V1_SIGNS, *V1_MARKINGS]
    more_rows: list[Cells] = []  # Those collectors would misread these.
    properties: list[Named] = []  # for each of `rows`, and then for each of `more_rows`
    # A message that was cut up as it was sent is whole once all of its parts have come.
    part: Count = 1
    parts: Count = 1

    @classmethod
    def of(cls, elements: Sequence[Element], **header: Any) -> "Elements":
        known = [element for element in elements if element.layer != "gaps"]
        ordered = known + [element for element in elements if element.layer == "gaps"]
        origin = tuple(packed(ordered[0])[0][2][:2]) if ordered else (0, 0)
        pairs = [packed(element, origin) for element in ordered]
        rows, named = [cells for cells, _ in pairs], [named for _, named in pairs]
        rest = {"rows": rows[: len(known)], "more_rows": rows[len(known) :], "properties": named}
        return cls.model_validate({"version": 1, "origin": origin, **header, **rest})

    def elements(self) -> list[Element]:
        rows = self.rows + self.more_rows
        named = self.properties + [{}] * (len(rows) - len(self.properties))
        return [unpacked(*pair, self.origin) for pair in zip(rows, named, strict=False)]

    def encoded(self) -> bytes:
        values = self.model_dump(exclude_unset=True)
        return zlib.compress(json.dumps(values, separators=(",", ":")).encode(), 9)


class Heartbeat(_Message):
    oldest: Count  # that it could send again
    sent: Count  # and all before it
    waiting: Count
    state: Text
    utc_s: Utc | None = None
    problems: list[str] = []
    dropped: int = 0
    temperature_c: float | None = None
    free_mb: float | None = None
    gps_hdop: float | None = None
    series: Count | None = None

    def encoded(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()


Kind = TypeVar("Kind", Elements, Heartbeat)


def decoded(kind: type[Kind], payload: bytes | bytearray, device: str) -> Kind:
    """A ValueError says in a line what is wrong with it."""
    try:
        text = zlib.decompressobj().decompress(payload, MOST_BYTES) if kind is Elements else payload
        message = kind.model_validate_json(text[:MOST_BYTES])
        if isinstance(message, Elements):
            message.elements()
    except zlib.error as error:
        raise ValueError("it isn't compressed as roadcap's messages are") from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("version",):
            raise ValueError("it is from another release; upgrade this roadcap") from error
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    if message.device != device:
        raise ValueError("it names another box than its topic does")
    return message


def probe(device: str) -> Elements:
    """Returns a sound message that says nothing, with which a box's rights can be tried."""
    header = {"series": 0, "sequence": 0, "trip": "doctor", "pass_id": "0" * 32, "start_s": 0}
    return Elements.of([], device=device, withdrawn=[], **header)


def under_name(payload: bytes, device: str) -> Elements:
    """A box may be renamed while its messages wait."""
    message = Elements.model_validate_json(zlib.decompress(payload))
    return message.model_copy(update={"device": device})
