"""Writes nodes of ONNX Runtime's own operators, with its outputs for them.

    python tests/models/dialects.py tests/data/dialects

Each family is one model of unconnected nodes: FAMILY.onnx, FAMILY.inputs.npz, FAMILY.outputs.npz.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnx
from onnx import helper, numpy_helper
from runtime import Array, run

RANDOM = np.random.default_rng(0)


@dataclass
class Input:
    """An operand that is not a constant."""

    numbers: Array


Operand: TypeAlias = Input | Array | None


def real(*shape: int) -> Array:
    return RANDOM.normal(size=shape).astype(np.float32)


def unsigned(*shape: int) -> Array:
    return RANDOM.integers(0, 256, shape, np.uint8)


def signed(*shape: int) -> Array:
    """Of 7 bits, so that no kernel saturates."""
    return RANDOM.integers(-64, 64, shape, np.int8)


def scales(size: float, *shape: int) -> Array:
    return np.asarray(size * RANDOM.uniform(0.7, 1.4, shape), np.float32)


def int32(numbers: object) -> Array:
    return np.array(numbers, np.int32)


def units(size: float, zero: int = 120) -> list[Operand]:
    return [scales(size), np.array(zero, np.uint8)]


def quantized(*shape: int) -> list[Operand]:
    return [Input(unsigned(*shape)), *units(0.02)]


class Family:
    def __init__(self) -> None:
        self.graph = onnx.GraphProto(name="family")
        self.inputs: dict[str, Array] = {}

    def operand(self, name: str, operand: Operand) -> str:
        if operand is None:
            return ""
        if isinstance(operand, Input):
            self.inputs[name] = operand.numbers
            self.graph.input.append(declaration(name, operand.numbers))
        else:
            self.graph.initializer.append(numpy_helper.from_array(operand, name))
        return name

    def add(self, op: str, *operands: Operand, wanted: str = "y", **attributes: Any) -> None:
        """`wanted` has a letter for each output, or a dash for one that is left out."""
        name = f"{op}{len(self.graph.node)}"
        inputs = [self.operand(f"{name}.{i}", each) for i, each in enumerate(operands)]
        outputs = ["" if letter == "-" else f"{name}.{letter}" for letter in wanted]
        attributes.setdefault("domain", "com.microsoft")
        self.graph.node.append(helper.make_node(op, inputs, outputs, name, **attributes))
        self.graph.output.extend(onnx.ValueInfoProto(name=each) for each in outputs if each)

    def save(self, stem: Path, opset: int = 17) -> None:
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(self.graph, opset_imports=opsets, ir_version=8)
        outputs = run(model, self.inputs)
        for output in model.graph.output:
            output.CopyFrom(declaration(output.name, outputs[output.name]))
        onnx.save(model, f"{stem}.onnx")
        np.savez(f"{stem}.inputs.npz", allow_pickle=False, **self.inputs)
        np.savez(f"{stem}.outputs.npz", allow_pickle=False, **outputs)


def declaration(name: str, numbers: Array) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(numbers.dtype), numbers.shape
    )


def fused() -> Family:
    family = Family()
    add, x, image = family.add, Input(real(2, 3, 8)), Input(real(1, 2, 5, 4))
    kernel: list[Operand] = [image, real(3, 2, 3, 3), real(3)]
    add("FusedConv", *kernel, activation="Clip", activation_params=[-1.0, 2.0], strides=[2, 1])
    add("FusedConv", *kernel, activation="HardSigmoid", activation_params=[0.3, 0.4])
    add("FusedConv", *kernel, Input(real(1, 3, 3, 2)), activation="Relu")
    add(
        "FusedGemm",
        Input(real(4, 3)),
        real(5, 4),
        real(5),
        transA=1,
        transB=1,
        alpha=0.5,
        beta=2.0,
        activation="LeakyRelu",
        activation_alpha=0.3,
    )
    add("FusedMatMul", x, real(4, 8), transB=1, alpha=0.25)
    add("FusedMatMul", x, Input(real(2, 3, 5)), transA=1, transBatchA=1, transBatchB=1)
    add("Gelu", x)
    add("BiasGelu", x, real(8))
    add("FastGelu", x, real(8))
    add("QuickGelu", x, alpha=1.3)
    add("SkipLayerNormalization", x, Input(real(1, 3, 8)), real(8), real(8), real(8), wanted="y--s")
    add("SkipSimplifiedLayerNormalization", x, Input(real(2, 3, 8)), real(8), real(8), epsilon=0.1)
    add("SimplifiedLayerNormalization", x, real(3, 8), wanted="yd", axis=1, epsilon=0.1, domain="")
    ids, mask = int32([[4, 0, 2], [1, 1, 3]]), Input(int32([[1, 1, 1], [1, 1, 0]]))
    add(
        "EmbedLayerNormalization",
        ids,
        ids % 2,
        real(5, 8),
        real(4, 8),
        real(2, 8),
        real(8),
        real(8),
        mask,
        wanted="yns",
    )
    add(
        "MatMulNBits",
        Input(real(2, 24)),
        unsigned(3, 2, 8),
        scales(0.1, 6),
        K=24,
        N=3,
        bits=4,
        block_size=16,
    )
    add(
        "MatMulNBits",
        Input(real(2, 48)),
        unsigned(3, 3, 8),
        scales(0.1, 9),
        unsigned(6),
        None,
        real(3),
        K=48,
        N=3,
        bits=4,
        block_size=16,
    )
    add(
        "ConvTranspose",
        image,
        real(2, 3, 1, 1),
        real(3),
        strides=[2, 2],
        output_shape=[10, 8],
        domain="",
    )
    return family


def integer() -> Family:
    family = Family()
    add, image = family.add, quantized(1, 3, 5, 4)
    add("QLinearAdd", *image, *quantized(3, 1, 4), *units(0.03))
    add("QLinearMul", *image, *quantized(4), *units(0.03))
    add("QLinearSigmoid", *image, *units(0.005, 0))
    add("QLinearLeakyRelu", *image, *units(0.02, 60), alpha=0.3)
    add(
        "QLinearSoftmax",
        *image,
        np.array(1 / 256, np.float32),
        np.array(0, np.uint8),
        axis=2,
        opset=13,
    )
    add(
        "QLinearSoftmax",
        *image,
        np.array(1 / 256, np.float32),
        np.array(0, np.uint8),
        axis=2,
        opset=11,
    )
    add("QLinearConcat", *units(0.03), *image, *quantized(1, 2, 5, 4), axis=1)
    add("QLinearWhere", Input(real(5, 4) > 0), *image, *quantized(4), *units(0.03))
    add("QLinearAveragePool", *image, *units(0.01), kernel_shape=[3, 2], pads=[1, 0, 1, 1])
    add("QLinearAveragePool", *image, *units(0.01), kernel_shape=[2, 2], channels_last=1)
    add("QLinearGlobalAveragePool", *image, *units(0.01), channels_last=1)
    add("NhwcMaxPool", image[0], kernel_shape=[2, 3], pads=[1, 1, 0, 1])
    add(
        "QLinearConv",
        *image,
        signed(2, 4, 2, 2),
        scales(0.01, 2),
        np.zeros(2, np.int8),
        *units(0.03),
        int32([900, -700]),
        channels_last=1,
    )
    rows, columns = quantized(3, 6), [scales(0.01, 4), np.zeros(4, np.int8)]
    add(
        "QGemm",
        *rows,
        signed(4, 6),
        *columns,
        int32([900, -700, 0, 50]),
        *units(0.03),
        transB=1,
        alpha=0.5,
    )
    add("QGemm", *rows, unsigned(3, 4), *units(0.01), transA=1)
    add("MatMulIntegerToFloat", rows[0], signed(6, 4), rows[1], columns[0], rows[2], None, real(4))
    add(
        "DynamicQuantizeMatMul",
        Input(real(2, 3, 6)),
        unsigned(6, 4),
        columns[0],
        unsigned(4),
        real(4),
    )
    steps, state = Input(real(4, 2, 3)), Input(real(2, 2, 5))
    by_gate = [scales(0.01, 2, 20), np.zeros((2, 20), np.int8)]
    add(
        "DynamicQuantizeLSTM",
        steps,
        signed(2, 3, 20),
        signed(2, 5, 20),
        real(2, 40),
        None,
        state,
        state,
        real(2, 15),
        *by_gate,
        *by_gate,
        wanted="yhc",
        hidden_size=5,
        direction="bidirectional",
    )
    whole = [scales(0.005, 1), np.array([130], np.uint8)]
    add(
        "DynamicQuantizeLSTM",
        steps,
        unsigned(1, 3, 20),
        unsigned(1, 5, 20),
        *[None] * 5,
        *whole,
        *whole,
        hidden_size=5,
        direction="reverse",
        input_forget=1,
        clip=0.8,
    )
    return family


def attention() -> Family:
    family = Family()
    add, x = family.add, Input(real(2, 3, 8))
    projected: list[Operand] = [x, real(8, 24) / 3, real(24)]
    flags, past = Input(int32([[1, 1, 0], [1, 0, 1]])), Input(real(2, 2, 2, 4))
    add("Attention", x, real(8, 20) / 3, real(20), flags, num_heads=2, qkv_hidden_sizes=[8, 8, 4])
    add(
        "Attention",
        *projected,
        Input(int32([3, 2])),
        None,
        real(1, 2, 3, 3),
        num_heads=2,
        scale=0.2,
    )
    add("Attention", *projected, Input(int32([3, 2, 1, 0])), num_heads=2, mask_filter_value=-3.0)
    add(
        "Attention",
        *projected,
        Input(int32(real(2, 3, 3) > -1)),
        num_heads=4,
        mask_filter_value=-3.0,
    )
    add(
        "Attention",
        *projected,
        None,
        Input(real(2, 2, 2, 2, 4)),
        wanted="yp",
        num_heads=2,
        unidirectional=1,
    )
    add(
        "QAttention",
        Input(unsigned(2, 3, 8)),
        signed(8, 24),
        real(24),
        scales(0.01),
        scales(0.01, 24),
        flags,
        np.array(120, np.uint8),
        num_heads=2,
    )
    keys, values = Input(real(2, 3, 8)), Input(real(2, 3, 8))
    add("MultiHeadAttention", x, Input(real(2, 5, 8)), Input(real(2, 5, 6)), real(22), num_heads=2)
    add("MultiHeadAttention", x, keys, values, None, flags, real(2, 1, 3, 3), num_heads=2)
    add("MultiHeadAttention", x, past, Input(real(2, 2, 2, 4)), real(24), num_heads=2)
    add(
        "MultiHeadAttention",
        x,
        keys,
        values,
        None,
        None,
        None,
        past,
        past,
        wanted="ykv",
        num_heads=2,
        unidirectional=1,
    )
    tables = [real(6, 8), real(6, 8)]
    add(
        "GroupQueryAttention",
        Input(real(1, 3, 64)),
        None,
        None,
        None,
        None,
        int32([2]),
        int32(3),
        *tables,
        wanted="ykv",
        num_heads=2,
        kv_num_heads=1,
        do_rotary=1,
        softcap=2.0,
    )
    fresh, cache = Input(real(2, 1, 8)), Input(real(2, 1, 3, 8))
    add(
        "GroupQueryAttention",
        Input(real(2, 1, 16)),
        fresh,
        fresh,
        cache,
        cache,
        Input(int32([3, 3])),
        int32(4),
        wanted="ykv",
        num_heads=2,
        kv_num_heads=1,
    )
    places = np.array([[4, 0, 2], [1, 5, 3]])
    add("RotaryEmbedding", x, places, real(6, 2), real(6, 2), interleaved=1)
    add(
        "RotaryEmbedding",
        Input(real(1, 2, 3, 6)),
        np.array([2]),
        real(6, 2),
        real(6, 2),
        num_heads=2,
        rotary_embedding_dim=4,
    )
    return family


def dropped() -> Family:
    family = Family()
    image = Input(real(1, 2, 5, 4))
    for op in ("Affine", "ScaledTanh", "ParametricSoftplus"):
        family.add(op, image, alpha=1.5, beta=0.7, domain="")
    family.add("Scale", image, scale=3.0, domain="")
    family.add("ImageScaler", image, scale=3.0, bias=[1.0, -2.0], domain="")
    family.add("Crop", image, border=[1, 0, 1, 2], domain="")
    family.add("Crop", image, border=[1, 2, 0, 0], scale=[2, 3], domain="")
    return family


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for make in (fused, integer, attention):
        make().save(folder / make.__name__)
    dropped().save(folder / "dropped", opset=9)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
