"""Cuts a message that a broker would refuse for its size into messages that it takes."""

from collections.abc import Iterator
from dataclasses import replace

from .messages import Elements

_HEADER = ("device", "series", "sequence", "trip", "pass_id", "start_s", "kinds")


def within(message: Elements, most_bytes: int) -> Iterator[Elements]:
    """Each part has its header. An element that is too large alone loses its crop."""
    if len(message.encoded()) <= most_bytes:
        yield message
        return
    elements, gone = message.elements(), message.withdrawn
    header = message.model_dump(include={*_HEADER}, exclude_unset=True)
    if len(elements) + len(gone) <= 1:
        bare = [replace(element, crop=None) for element in elements]
        yield Elements.of(bare, withdrawn=gone, **header)
        return
    cut, gone_cut = (len(elements) + 1) // 2, len(gone) // 2
    for some, withdrawn in ((elements[:cut], gone[:gone_cut]), (elements[cut:], gone[gone_cut:])):
        yield from within(Elements.of(some, withdrawn=withdrawn, **header), most_bytes)
