"""The networks. They use only operators that every runtime has."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

DETECT_STRIDE, SEGMENT_STRIDE = 8, 4
KINDS = ("sign", "traffic_light")
SURFACES = ("other", "road", "kerb", "paint", "obstacle")
DAMAGES = ("other", "pothole", "crack")
CROP_PX = 64


class Conv(nn.Module):
    """Convolution, batch norm and ReLU, padded as TFLite's SAME pads even sizes."""

    def __init__(
        self, inputs: int, outputs: int, size: int = 3, stride: int = 1, relu: bool = True
    ) -> None:
        super().__init__()
        self.relu = relu
        padding = size // 2 if stride == 1 else 0
        self.conv = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.03)

    def forward(self, x: Tensor) -> Tensor:
        if self.conv.stride[0] == 2 and (padding := self.conv.kernel_size[0] - 2):
            x = functional.pad(x, (padding // 2, padding - padding // 2) * 2)
        x = self.norm(self.conv(x))
        return functional.relu(x, inplace=True) if self.relu else x


class Pool(nn.MaxPool2d):
    """Halves the resolution, padded as TFLite's SAME pads even sizes."""

    def __init__(self) -> None:
        super().__init__(3, 2, ceil_mode=True)


class Join(nn.Module):
    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        return functional.relu(first + second, inplace=True)


class Block(nn.Module):
    """ResNet's basic block. It halves the resolution where it adds channels."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first = Conv(inputs, outputs, stride=1 if inputs == outputs else 2)
        self.second, self.join = Conv(outputs, outputs, relu=False), Join()
        self.shortcut = None if inputs == outputs else Conv(inputs, outputs, 2, 2, relu=False)

    def forward(self, x: Tensor) -> Tensor:
        skipped = self.shortcut(x) if self.shortcut else x
        return self.join(self.second(self.first(x)), skipped)  # type: ignore[no-any-return]


class Residual(nn.Sequential):
    def __init__(self, channels: int, depth: int) -> None:
        super().__init__(*(Conv(channels, channels) for _ in range(depth)))

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)  # type: ignore[no-any-return, no-untyped-call]


class Up(nn.Module):
    """Doubles the resolution and adds a finer map.

    It is a 1x1 convolution and depth-to-space, which holds no size, so one file serves any
    picture shape.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.ConvTranspose2d(inputs, outputs, 2, 2)
        with torch.no_grad():  # start as nearest-neighbour scaling: no chequerboard to unlearn
            self.conv.weight.copy_(self.conv.weight[..., :1, :1].clone())

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.conv(coarse) + fine  # type: ignore[no-any-return]


class Logits(nn.Conv2d):
    def __init__(self, inputs: int, outputs: int, start: float = 0.0) -> None:
        super().__init__(inputs, outputs, 1)
        assert self.bias is not None
        nn.init.normal_(self.weight, std=0.01)
        nn.init.constant_(self.bias, start)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).float()  # the losses need more digits than bfloat16 has


class RoadNet(nn.Module):
    """One trunk; a centre-point detection branch and a segmentation branch. Takes BGR in 0..1."""

    def __init__(self) -> None:
        super().__init__()
        self.stride4 = nn.Sequential(Conv(3, 16, stride=2), Conv(16, 32, stride=2))
        self.stride8 = nn.Sequential(Conv(32, 48, stride=2), Residual(48, 2))
        self.stride16 = nn.Sequential(Conv(48, 80, stride=2), Residual(80, 2))
        self.stride32 = nn.Sequential(Conv(80, 96, stride=2), Residual(96, 2))
        self.up16, self.mix16, self.up8 = Up(96, 80), Conv(80, 64), Up(64, 48)
        self.detect = nn.Sequential(Conv(48, 48), Conv(48, 32, size=1))
        self.heat, self.box = Logits(32, len(KINDS), start=-5.0), Logits(32, 4)
        self.segment8, self.detail, self.up4 = Conv(48, 32), Conv(32, 16, size=1), Up(32, 16)
        self.segment4, self.surface = Conv(16, 16), Logits(16, len(SURFACES))
        # The segmentation has coarse stages of its own, to take in a whole vehicle.
        self.context32 = nn.Sequential(Conv(80, 40, stride=2), Residual(40, 2))
        self.lateral16, self.context_up16 = Conv(80, 32, size=1), Up(40, 32)
        self.context16, self.context_up8 = Conv(32, 32), Up(32, 32)
        nn.init.zeros_(self.context_up8.conv.weight)

    def forward(self, image: Tensor) -> dict[str, Tensor]:
        at4, at8, at16 = self.trunk(image)
        found = self.detect(at8)
        surface = self.segment(at4, at8, at16)
        return {"heat": self.heat(found), "box": self.box(found), "surface": surface}

    def trunk(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the features at strides 4, 8 and 16."""
        at4 = self.stride4(image)
        at8 = self.stride8(at4)
        at16 = self.stride16(at8)
        at16 = self.up16(self.stride32(at16), at16)
        return at4, self.up8(self.mix16(at16), at8), at16

    def segment(self, at4: Tensor, at8: Tensor, at16: Tensor) -> Tensor:
        context = self.context16(self.context_up16(self.context32(at16), self.lateral16(at16)))
        ground = self.context_up8(context, self.segment8(at8))
        logits: Tensor = self.surface(self.segment4(self.up4(ground, self.detail(at4))))
        return logits


class DamageNet(nn.Module):
    """RoadNet's segmentation path without its coarsest stage, so it can start from its weights."""

    def __init__(self) -> None:
        super().__init__()
        road = RoadNet()
        self.stride4, self.stride8, self.stride16 = road.stride4, road.stride8, road.stride16
        self.mix16, self.up8, self.segment8 = road.mix16, road.up8, road.segment8
        self.detail, self.up4, self.segment4 = road.detail, road.up4, road.segment4
        self.damage = Logits(16, len(DAMAGES))

    def forward(self, image: Tensor) -> dict[str, Tensor]:
        at4 = self.stride4(image)
        at8 = self.stride8(at4)
        trunk = self.up8(self.mix16(self.stride16(at8)), at8)
        ground = self.segment4(self.up4(self.segment8(trunk), self.detail(at4)))
        return {"damage": self.damage(ground)}


class MarkingNet(nn.Module):
    """A U-Net that reads a patch of the road from above, and answers at stride 4.

    Its coarsest cells are 4 m wide, so that it sees across the 12 m between two dashes.
    """

    def __init__(self, channels: int, outputs: Mapping[str, int]) -> None:
        super().__init__()
        self.stride4 = nn.Sequential(Conv(channels, 24, stride=2), Conv(24, 32, stride=2))
        self.detail = Residual(32, 1)
        self.stride8 = nn.Sequential(Conv(32, 56, stride=2), Residual(56, 2))
        self.stride16 = nn.Sequential(Conv(56, 80, stride=2), Residual(80, 2))
        self.stride32 = nn.Sequential(Conv(80, 96, stride=2), Residual(96, 2))
        self.stride64 = nn.Sequential(Conv(96, 112, stride=2), Residual(112, 2))
        self.up32, self.mix32 = Up(112, 96), Residual(96, 1)
        self.up16, self.mix16 = Up(96, 80), Residual(80, 1)
        self.up8, self.mix8 = Up(80, 56), Residual(56, 1)
        self.up4, self.mix4 = Up(56, 32), Conv(32, 40)
        self._outputs = tuple(outputs)
        for name, count in outputs.items():
            self.add_module(name, Logits(40, count, start=-4.0 * (name in ("lines", "areas"))))

    def forward(self, patch: Tensor) -> dict[str, Tensor]:
        at4 = self.detail(self.stride4(patch))
        at8 = self.stride8(at4)
        at16 = self.stride16(at8)
        at32 = self.stride32(at16)
        found = self.mix32(self.up32(self.stride64(at32), at32))
        found = self.mix8(self.up8(self.mix16(self.up16(found, at16)), at8))
        found = self.mix4(self.up4(found, at4))
        return {name: self.get_submodule(name)(found) for name in self._outputs}


class SignNet(nn.Module):
    """Names a crop. Takes BGR in 0..1, stretched to fill that range.

    It is ResNet-18's first three stages, under a head that keeps the places of their features.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.early = nn.Sequential(Conv(3, 64, 7, 2), Pool(), Block(64, 64), Block(64, 64))
        self.late = nn.Sequential(Block(64, 128), Block(128, 128), Block(128, 256), Block(256, 256))
        self.head = nn.Sequential(Conv(256, 192, stride=2), Conv(192, 384, 2, 2))
        self.logits = Logits(384, classes)

    def forward(self, image: Tensor) -> dict[str, Tensor]:
        return {"logits": self.logits(self.features(image))}

    def features(self, image: Tensor) -> Tensor:
        return self.head(self.late(self.early(image)))  # type: ignore[no-any-return]
