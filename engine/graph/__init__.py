"""One graph for every model, with TFLite's operators."""

from .graph import Graph, Operator, Quantisation, Tensor

__all__ = ["Graph", "Operator", "Quantisation", "Tensor"]
