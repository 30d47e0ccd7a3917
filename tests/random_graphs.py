"""Seeded graphs of every operator that the compiler takes, in awkward shapes."""

from dataclasses import replace

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from networks import Net, noise

from roadcap.engine.graph import Quantisation


class Grower:
    """Each of its `add_` methods puts an operator or two after a tensor of four axes."""

    def __init__(self, seed, int8):
        self.net, self.int8, self.rng = Net(seed), int8, np.random.default_rng(seed)
        self.dtype = np.int8 if int8 else np.float32
        shape = (
            self.pick(1, 1, 1, 2),
            int(self.rng.integers(6, 26)),
            int(self.rng.integers(5, 42)),
            self.pick(1, 3, 8, 13, 20, 32),
        )
        if self.pick(True, False):
            pixels = self.net.op("CAST", self.net.input("x", *shape, dtype=np.uint8))
            x = self.net.op("MUL", pixels, self.net.constant(1 / 128, np.float32))
        else:
            x = self.net.input("x", *shape)
        self.made = [self.op("QUANTIZE", x) if int8 else x]

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def shape(self, x):
        return self.net.tensors[x].shape

    def quantised(self, name, scale, zero_point=0, axis=0):
        scale = np.atleast_1d(scale).astype(np.float32)
        steps = Quantisation(scale, np.full(scale.shape, zero_point), axis)
        self.net.tensors[name] = replace(self.net.tensors[name], quantisation=steps)
        return name

    def op(self, kind, *inputs, like=None, steps=None, **options):
        name = self.net.op(kind, *inputs, dtype=self.dtype, **options)
        if self.int8:
            if own := like and self.net.tensors[like].quantisation:
                steps = own.scale, own.zero_point[0]
            self.quantised(name, *steps or (self.rng.uniform(0.02, 0.04), self.pick(-60, 0, 17)))
        return name

    def constant(self, *shape):
        if not self.int8:
            return self.net.weights(*shape)
        return self.quantised(
            self.net.constant(self.rng.integers(-99, 99, shape), np.int8), 0.01, 3
        )

    def layer(self, x, shape, axis):
        """A kernel and its bias."""
        count = shape[axis]
        spread = (np.prod(shape) / count) ** -0.5
        if not self.int8:
            kernel = self.rng.normal(0, spread, shape).astype(self.pick(np.float16, np.float32))
            return self.net.constant(kernel, np.float32), self.net.weights(count, spread=0.2)
        scales = self.rng.uniform(0.5, 1.5, count if len(shape) == 4 else 1) * spread / 70
        kernel = self.net.constant(self.rng.integers(-127, 128, shape), np.int8)
        bias = self.net.constant(self.rng.integers(-999, 999, count))
        own = self.net.tensors[x].quantisation.scale
        return self.quantised(kernel, scales, 0, axis), self.quantised(bias, scales * own)

    def window(self, x, dilates=True):
        size = self.pick((1, 1), (3, 3), (3, 3), (5, 2), (1, 4))
        dilation = self.pick(1, 1, 1, 2) if dilates else 1
        fits = all(
            (n - 1) * dilation < side for n, side in zip(size, self.shape(x)[1:], strict=False)
        )
        how = {"strideH": self.pick(1, 1, 2), "strideW": self.pick(1, 1, 2, 3)}
        how |= {"dilationHFactor": dilation, "dilationWFactor": dilation} if dilates else {}
        return size, how | {"padding": self.pick(0, int(fits)), "act": self.pick(0, 0, 1, 2, 3)}

    def add_conv(self, x):
        size, how = self.window(x)
        shape = self.pick(1, 5, 16, 33, 48), *size, self.shape(x)[3]
        return self.op("CONV_2D", x, *self.layer(x, shape, 0), **how)

    def add_wide_convs(self, x):
        for channels in (self.pick(24, 40), self.pick(17, 48, 64)):
            weights = self.layer(x, (channels, 3, 3, self.shape(x)[3]), 0)
            x = self.op("CONV_2D", x, *weights, strideH=1, strideW=1, act=self.pick(0, 1))
        return x

    def add_depthwise(self, x):
        (size, how), times = self.window(x), self.pick(1, 1, 2)
        weights = self.layer(x, (1, *size, self.shape(x)[3] * times), 3)
        return self.op("DEPTHWISE_CONV_2D", x, *weights, depthMultiplier=times, **how)

    def add_dense(self, x):
        kernel, bias = self.layer(x, (self.pick(3, 21), self.shape(x)[3]), 0)
        return self.op("FULLY_CONNECTED", x, kernel, self.pick(bias, None), keepNumDims=True)

    def add_pool(self, x):
        (height, width), how = self.window(x, dilates=False)
        kind = self.pick("MAX_POOL_2D", "AVERAGE_POOL_2D")
        return self.op(kind, x, like=x, filterHeight=height, filterWidth=width, **how)

    def add_reduction(self, x):
        kind = self.pick("MEAN", "MEAN", "REDUCE_MAX")
        like = x if kind == "REDUCE_MAX" else None
        gate = self.op(kind, x, self.pick([1, 2], [3], [2], [1]), like=like, keepDims=True)
        return self.op("ADD", x, gate)

    def add_arithmetic(self, x):
        twins = [other for other in self.made if self.shape(other) == self.shape(x)]
        shape = self.pick((), self.shape(x)[3:], (self.shape(x)[1], 1, 1), self.shape(x))
        pair = [x, self.pick(self.pick(*twins), self.constant(*shape))][:: self.pick(1, -1)]
        if not self.int8 and self.pick(True, False, False):
            return self.op(self.pick("MAXIMUM", "MINIMUM"), *pair)
        return self.op(self.pick("ADD", "SUB", "MUL"), *pair, act=self.pick(0, 0, 3))

    def add_activation(self, x):
        kind = self.pick("RELU", "RELU6", "HARD_SWISH", "LEAKY_RELU", "TANH", "LOGISTIC")
        steps = {"TANH": (1 / 128, 0), "LOGISTIC": (1 / 256, -128)}.get(kind)
        y = self.op(kind, x, steps=steps, **({"alpha": 0.2} if kind == "LEAKY_RELU" else {}))
        return self.op("MUL", x, y) if kind == "LOGISTIC" else y

    def add_resize(self, x):
        kind = self.pick("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
        grid = self.pick(
            {"alignCorners": True}, {"alignCorners": False}, {"halfPixelCenters": True}
        )
        return self.op(kind, x, [self.pick(6, 13, 20), self.pick(5, 18, 32)], like=x, **grid)

    def add_pad(self, x):
        widths = self.rng.integers(0, 3, (4, 2)) * [[0], [1], [1], [self.pick(0, 1)]]
        padded = self.op("PAD", x, widths.tolist(), like=x)
        return self.pick(self.add_conv, self.add_depthwise, self.add_activation)(padded)

    def add_slice_and_join(self, x):
        axis, starts, steps = self.pick(0, 1, 2, 3, 3), [0] * 4, [1] * 4
        starts[axis], steps[axis] = self.shape(x)[axis] // 2, self.pick(1, 2)
        part = self.op("STRIDED_SLICE", x, starts, list(self.shape(x)), steps, like=x)
        return self.op("CONCATENATION", part, x, like=x, axis=axis)

    def add_turn(self, x):
        if self.pick(True, False):
            return self.op("TRANSPOSE", x, [0, *self.rng.permutation([1, 2, 3])], like=x)
        batch, height, width, channels = self.shape(x)
        return self.op("RESHAPE", x, [batch, width, height, channels], like=x)

    def add_shuffle(self, x):
        weights = self.layer(x, (12, 1, 1, self.shape(x)[3]), 0)
        x = self.op("CONV_2D", x, *weights, strideH=1, strideW=1)
        x = self.op("DEPTH_TO_SPACE", x, like=x, blockSize=2)
        back = self.pick(True, False)
        return (
            self.op("SPACE_TO_DEPTH", self.add_activation(x), like=x, blockSize=2)
            if back and not self.int8
            else x
        )

    def add_function(self, x):
        if self.int8:
            return self.op("ABS", x, like=x)
        kind = self.pick("ABS", "NEG", "SQUARE", "ELU", "GELU", "RELU_0_TO_1")
        y = self.op(kind, x, **({"approximate": self.pick(True, False)} if kind == "GELU" else {}))
        positive = self.op("ADD", self.op("ABS", y), self.net.constant(0.3, np.float32))
        return self.op("SUB", y, self.op(self.pick("SQRT", "RSQRT", "LOG"), positive))

    def add_gated_layer(self, x):
        weights = self.layer(x, (self.pick(8, 27), 1, 1, self.shape(x)[3]), 0)
        x = self.op("CONV_2D", x, *weights, strideH=1, strideW=1)
        x = self.pick(x, self.add_depthwise(x))
        if self.pick(True, False):
            return self.op("HARD_SWISH", x)
        return self.op("MUL", x, self.op("LOGISTIC", x, steps=(1 / 256, -128)))

    def add_residual_block(self, x):
        depth, y = self.shape(x)[3], x
        if self.pick(True, False):
            weights = self.layer(x, (1, *self.pick((3, 3), (5, 5)), depth), 3)
            y = self.op("DEPTHWISE_CONV_2D", x, *weights, strideH=1, strideW=1, act=self.pick(0, 3))
        if y == x or self.pick(True, False):
            weights = self.layer(y, (depth, *self.pick((1, 1), (3, 3), (1, 3)), depth), 0)
            y = self.op("CONV_2D", y, *weights, strideH=1, strideW=1, act=self.pick(0, 1))
        y = self.op("HARD_SWISH", y) if self.pick(True, False, False) else y
        return self.op("ADD", *[x, y][:: self.pick(1, -1)], act=self.pick(0, 1))

    def add_transposed_conv(self, x):
        if self.int8:
            return self.add_conv(x)
        size, stride = self.pick((2, 2), (3, 3), (4, 1)), self.pick((2, 2), (1, 1), (2, 3))
        padding, (batch, *sides, depth) = self.pick(0, 1), self.shape(x)
        sides = np.multiply(sides, stride) + padding * np.maximum(np.subtract(size, stride), 0)
        kernel, bias = self.layer(x, (3, *size, depth), 0)
        how = {"strideH": stride[0], "strideW": stride[1], "padding": padding}
        return self.op("TRANSPOSE_CONV", [batch, *sides, 3], kernel, x, bias, **how)

    def add_grouped_conv(self, x):
        x = self.op(
            "CONV_2D", x, *self.layer(x, (6, 1, 1, self.shape(x)[3]), 0), strideH=1, strideW=1
        )
        weights = self.layer(x, (9, 3, 3, 6 if self.int8 else 2), 0)
        return self.op("CONV_2D", x, *weights, strideH=1, strideW=1)

    def add_gather_and_product(self, x):
        axis = self.pick(1, 2, 3)
        picked = self.rng.integers(0, self.shape(x)[axis], 5).tolist()
        x = self.op("GATHER", x, picked, like=x, axis=axis)
        if self.int8:
            return x
        small, flipped = self.op("TANH", x), self.pick(True, False)
        return self.op("BATCH_MATMUL", small, small, adjX=flipped, adjY=not flipped)

    def grown(self):
        adders = [getattr(self, name) for name in dir(self) if name.startswith("add_")]
        for at in self.rng.permutation(len(adders)):
            small = [x for x in self.made if np.prod(self.shape(x)) < 40_000] or self.made[:1]
            self.made.append(adders[at](self.pick(*small[-3:])))
        read = {name for operator in self.net.operators for name in operator.sources}
        ends = [x for x in self.made if x not in read or self.pick(True, False, False, False)]
        ends.append(self.op("SOFTMAX", self.made[2], steps=(1 / 256, -128), beta=1.0))
        if self.int8:
            ends.append(self.net.op("DEQUANTIZE", self.made[3]))
        return self.net.file(*(end for end in ends if end != "x"))


def random_model(seed, int8=False):
    return Grower(seed, int8).grown()


def reference(content, seed=0):
    """Random inputs, and what LiteRT's reference kernels make of them."""
    kernels = OpResolverType.BUILTIN_REF
    litert = Interpreter(model_content=content, experimental_op_resolver_type=kernels)
    litert.allocate_tensors()
    inputs = {}
    for number, detail in enumerate(litert.get_input_details()):
        inputs[detail["name"]] = noise(litert.get_tensor(detail["index"]), [seed, number])
        litert.set_tensor(detail["index"], inputs[detail["name"]])
    litert.invoke()
    return inputs, {d["name"]: litert.get_tensor(d["index"]) for d in litert.get_output_details()}


def assert_same(found, expected):
    """INT8 exactly, but for a softmax's last step; floats as a share of their largest."""
    assert list(found) == list(expected)
    for name, value in expected.items():
        most = int("softmax" in name.lower())
        if value.dtype.kind == "f":
            most = 1e-4 * max(np.abs(value).max(), 1)
        np.testing.assert_allclose(found[name], value.astype(float), 0, most, err_msg=name)
