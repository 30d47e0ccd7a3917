"""roadnet's trunk and detection branch, with a heat map for each of the user's kinds."""

from torch import Tensor, nn

from ....engine.graph.formats import tflite
from ....pipelines.perception.cards import CardedModel
from ..export import warm_start
from ..networks import Logits, RoadNet

_FIRST_LOGIT = -4.0


class ObjectNet(nn.Module):
    """Its layers have RoadNet's names, so that it can start from RoadNet's weights."""

    def __init__(self, kinds: int) -> None:
        super().__init__()
        road = RoadNet()
        self.stride4, self.stride8 = road.stride4, road.stride8
        self.stride16, self.stride32 = road.stride16, road.stride32
        self.up16, self.mix16, self.up8 = road.up16, road.mix16, road.up8
        self.detect, self.box = road.detect, road.box
        self.heat = Logits(road.heat.in_channels, kinds, start=_FIRST_LOGIT)

    def forward(self, image: Tensor) -> dict[str, Tensor]:
        at8 = self.stride8(self.stride4(image))
        at16 = self.stride16(at8)
        at16 = self.up16(self.stride32(at16), at16)
        found = self.detect(self.up8(self.mix16(at16), at8))
        return {"heat": self.heat(found), "box": self.box(found)}

    def start_from(self, roadnet: CardedModel, batch: Tensor) -> None:
        """The first two layers stay as they are: they are general, and the dearest to train."""
        graph = tflite.read(roadnet.path.read_bytes())
        warm_start(self, graph, batch, {"heat": [None] * self.heat.out_channels})
        self.stride4.requires_grad_(False)
