"""Exports the networks of networks.py, with ONNX Runtime's output for one input.

    python tests/models/export.py tests/data/exports [NETWORK_FORM...]

Each goes to NETWORK_FORM/{model.onnx,input.npy,output.npy,expected.json}. Needs torch, torchvision,
onnx, onnxscript and onnxruntime.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from networks import NETWORKS
from onnxruntime import quantization
from runtime import Array, run
from torch import Tensor, nn

# `legacy` and `dynamo` are PyTorch's exporters, and `opset23` is the latter with Attention as one
# node. The other forms are what ONNX Runtime's optimiser and quantisers make of `legacy`.
FORMS = {
    "deeplab": ["dynamo", "qdq"],
    "densenet": ["legacy"],
    "efficientnet": ["dynamo", "optimized", "qoperator"],
    "encoder": ["legacy", "dynamo", "optimized", "dynamic"],
    "googlenet": ["legacy"],
    "gpt": ["legacy", "opset23"],
    "rcan": ["legacy", "qdq"],
    "shufflenet": ["legacy", "qdq"],
    "speech": ["legacy", "dynamic"],
    "squeezenet": ["dynamo", "qoperator"],
    "style_generator": ["legacy", "dynamo"],
    "swin": ["legacy"],
    "video": ["legacy"],
    "yolo": ["dynamo", "qoperator"],
}


@torch.no_grad()
def randomize(network: nn.Module) -> None:
    """Initial weights are too regular to show a mistake: biases are 0, and variances 1."""
    for parameter in network.parameters():
        if parameter.dim() > 1:
            parameter.normal_(0, (1.5 / parameter[0].numel()) ** 0.5)
        else:
            parameter.add_(0.2 * torch.randn_like(parameter))
    for name, buffer in network.named_buffers():
        if name.endswith("running_mean"):
            buffer.normal_(0, 0.3)
        elif name.endswith("running_var"):
            buffer.uniform_(0.5, 2)


def export(network: nn.Module, example: Tensor, path: Path, form: str) -> None:
    torch.onnx.export(
        network,
        (example,),
        path,
        input_names=["input"],
        output_names=["output"],
        dynamo=form in ("dynamo", "opset23"),
        opset_version=23 if form == "opset23" else None,
        external_data=False,
        verbose=False,
    )


def optimize(path: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(path.read_bytes(), options)


class Calibration:
    def __init__(self, example: Array) -> None:
        self.feeds = iter([{"input": example}])

    def get_next(self) -> dict[str, Array] | None:
        return next(self.feeds, None)


def quantize(path: Path, example: Array, form: str) -> None:
    """QDQ has int8 activations and QOperator uint8 ones. Weights of 7 bits keep ONNX Runtime's
    integer kernels from saturating on a CPU without VNNI."""
    if form == "dynamic":
        quantization.quantize_dynamic(
            path,
            path,
            per_channel=True,
            reduce_range=True,
            op_types_to_quantize=["MatMul", "LSTM", "Conv"],
        )
        return
    qdq = form == "qdq"
    quantization.quantize_static(
        path,
        path,
        Calibration(example),
        per_channel=True,
        reduce_range=not qdq,
        quant_format=quantization.QuantFormat.QDQ if qdq else quantization.QuantFormat.QOperator,
        activation_type=quantization.QuantType.QInt8 if qdq else quantization.QuantType.QUInt8,
    )


def without_traces(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporters' notes hold paths and stack traces, and outweigh the weights."""
    graph = model.graph
    for part in [graph, *graph.node, *graph.input, *graph.output, *graph.initializer]:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    graph.ClearField("value_info")
    return model


def describe(model: onnx.ModelProto, form: str) -> dict[str, object]:
    nodes = model.graph.node
    facts: dict[str, object] = {
        "exporter": f"PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}, {form}",
        "op_counts": dict(sorted(Counter(node.op_type for node in nodes).items())),
    }
    if form in ("qdq", "qoperator"):
        last = next(node for node in reversed(nodes) if node.op_type == "DequantizeLinear")
        scale = next(each for each in model.graph.initializer if each.name == last.input[1])
        facts["output_step"] = onnx.numpy_helper.to_array(scale).item()
    return facts


def write(name: str, form: str, folder: Path) -> None:
    torch.manual_seed(0)
    make, shape = NETWORKS[name]
    network, example = make().eval(), torch.randn(shape)
    randomize(network)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "model.onnx"
    export(network, example, path, form)
    if form == "optimized":
        optimize(path)
    elif form in ("qdq", "qoperator", "dynamic"):
        quantize(path, example.numpy(), form)
    model = without_traces(onnx.load(path))
    onnx.save(model, path)
    np.save(folder / "input.npy", example.numpy())
    np.save(folder / "output.npy", run(model, {"input": example.numpy()})["output"])
    (folder / "expected.json").write_text(json.dumps(describe(model, form), indent=1) + "\n")


def main(folder: Path, chosen: list[str]) -> None:
    for name, forms in FORMS.items():
        for form in forms:
            if not chosen or f"{name}_{form}" in chosen:
                write(name, form, folder / f"{name}_{form}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
