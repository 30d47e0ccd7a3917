"""The geometry of a convolution or a pool: window.h's rc_window."""

from dataclasses import dataclass

from ...graph import Shape
from ...graph.operators import Window
from ..misfits import require
from ..steps import Span

_MOST_STEP = 4096  # of a stride or a dilation


@dataclass(frozen=True)
class Axis:
    before: int  # pixels of the input
    after: int
    size: int = 1
    stride: int = 1
    dilation: int = 1
    pad: int = 0

    def reach(self, count: int) -> int:
        return (count - 1) * self.stride + (self.size - 1) * self.dilation + 1

    def rows_for(self, first: int, end: int) -> Span:
        """The input's, where the pictures of a batch are stacked."""
        (top, y), (bottom, last) = divmod(first, self.after), divmod(end - 1, self.after)
        low = min(max(y * self.stride - self.pad, 0), self.before)
        high = min(max(self.reach(last + 1) - self.pad, 0), self.before)
        return top * self.before + low, bottom * self.before + high

    def form(self) -> dict[str, int]:
        own = {"size": self.size, "stride": self.stride, "dilation": self.dilation, "pad": self.pad}
        return {"in": self.before, "out": self.after, **own}


@dataclass(frozen=True)
class Geometry:
    down: Axis
    across: Axis
    in_channels: int
    out_channels: int

    @classmethod
    def of(cls, window: Window, before: Shape, after: Shape) -> "Geometry":
        require(all(0 < step <= _MOST_STEP for step in (*window.stride, *window.dilation)))
        require(min(window.size) > 0)
        pads = window.pads(*before[1:3])
        numbers = zip(before[1:3], after[1:3], window.size, window.stride, window.dilation, pads)  # noqa: B905
        down, across = (Axis(*map(int, one)) for one in numbers)
        return cls(down, across, before[3], after[3])

    @property
    def taps(self) -> int:
        return self.down.size * self.across.size

    def form(self) -> dict[str, object]:
        axes = {"down": self.down.form(), "across": self.across.form()}
        return {**axes, "in_channels": self.in_channels, "out_channels": self.out_channels}
