"""ONNX nodes written as arithmetic."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from woakelm.errors import OutputError

try:
    from onnx import ModelProto, TensorProto, helper
except ImportError:
    raise OutputError('ONNX needs the onnx extra. In the checkout, run: pip install ".[onnx]"') from None

OPSET = 17
IR_VERSION = 8  # the oldest that has this opset, for the sake of old runtimes


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def apply(self, operator: str, *operands: Tensor | ArrayLike, **attributes: Any) -> Tensor:
        result = Tensor(self, f"{operator.lower()}_{len(self.nodes)}")
        self.nodes.append(
            helper.make_node(operator, list(map(self._name, operands)), [result.name], **attributes)
        )
        return result

    def row_by_row(self, source: Tensor, answer: Tensor, columns: int, metadata: dict[str, str]) -> bytes:
        """A model that runs this graph on each row in turn, so that its memory stays small."""

        def described(name: str, *shape: int | str) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape)

        body = helper.make_graph(
            self.nodes, "row", [described(source.name, columns)], [described(answer.name)]
        )
        scan = helper.make_node("Scan", ["inputs"], ["prediction"], body=body, num_scan_inputs=1)
        graph = helper.make_graph(
            [scan], "woakelm", [described("inputs", "rows", columns)], [described("prediction", "rows")]
        )
        model = helper.make_model(
            graph,
            producer_name="woakelm",
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )
        helper.set_model_props(model, metadata)
        # Protobuf reads messages in a row as one. Building it as one would copy the constants several times.
        content = io.BytesIO()
        content.write(model.SerializeToString())
        while self.constants:
            content.write(_model_of_constant(*self.constants.popitem()))
        return content.getvalue()

    def _name(self, operand: Tensor | ArrayLike) -> str:
        if isinstance(operand, Tensor):
            return operand.name
        name = f"constant_{len(self.constants)}"
        self.constants[name] = np.asarray(operand)
        return name


def _model_of_constant(name: str, values: NDArray[Any]) -> bytes:
    model = ModelProto()
    model.graph.initializer.add(
        name=name,
        dims=values.shape,
        data_type=helper.np_dtype_to_tensor_dtype(values.dtype),
        raw_data=values.tobytes(),
    )
    return bytes(model.SerializeToString())


class Tensor:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    def apply(self, operator: str, *others: Tensor | ArrayLike, **attributes: Any) -> Tensor:
        return self.graph.apply(operator, self, *others, **attributes)

    def sum(self) -> Tensor:
        """Over the last axis."""
        return self.apply("ReduceSum", np.array([-1], dtype=np.int64), keepdims=0)

    def __add__(self, other: Tensor | ArrayLike) -> Tensor:
        return self.apply("Add", other)

    def __sub__(self, other: Tensor | ArrayLike) -> Tensor:
        return self.apply("Sub", other)

    def __mul__(self, other: Tensor | ArrayLike) -> Tensor:
        return self.apply("Mul", other)

    def __truediv__(self, other: Tensor | ArrayLike) -> Tensor:
        return self.apply("Div", other)
