"""ONNX Runtime as the reference."""

# mypy: disable-error-code="import-not-found, import-untyped"

from typing import Any, TypeAlias

import numpy.typing
import onnx
import onnxruntime

Array: TypeAlias = numpy.typing.NDArray[Any]


def run(model: onnx.ModelProto, inputs: dict[str, Array]) -> dict[str, Array]:
    """Runs each node as it is written, in one thread."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [output.name for output in model.graph.output]
    return dict(zip(names, session.run(names, inputs), strict=True))
