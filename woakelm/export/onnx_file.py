"""A regression model as an ONNX graph of plain float64 operators, scaling included."""

import json
from collections.abc import Callable

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.capacity import size
from woakelm.errors import LimitError
from woakelm.export.onnx_graph import Graph, Tensor
from woakelm.models.cells import Gates
from woakelm.models.kelm import KELM, TASK_ROWS
from woakelm.models.kernels import KERNELS
from woakelm.models.parallel import blocks
from woakelm.models.terms import Term, Warp
from woakelm.workflows.predictor import Predictor

MOST_BYTES = 2_000_000_000  # protobuf's limit is 2 GiB, which leaves room for the small constants


def _matern(squared: Tensor) -> Tensor:
    distance = (squared * 5.0).apply("Sqrt")
    return (squared * (5 / 3) + distance + 1.0) * (distance * -1.0).apply("Exp")


MEASURES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "squared": lambda centres, row: (centres - row).apply("ReduceSumSquare", axes=[-1], keepdims=0),
    "absolute": lambda centres, row: (centres - row).apply("Abs").sum(),
    "dot": lambda centres, row: (centres * row).sum(),
}
PROFILES: dict[str, Callable[[Tensor], Tensor]] = {
    "rbf": lambda measure: (measure * -0.5).apply("Exp"),
    "matern": _matern,
    "laplace": lambda measure: (measure.apply("Sqrt") * -1.0).apply("Exp"),
    "l1": lambda measure: (measure * -1.0).apply("Exp"),
    "polynomial": lambda measure: (measure + 1.0).apply("Pow", 3.0),
    "linear": lambda measure: measure,
}


def onnx_bytes(model: Predictor) -> bytes:
    _check_size(model.kelm)
    graph, scaling = Graph(), model.kelm.design.scaling
    row = Tensor(graph, "row")
    prediction = _kelm(model.kelm, (row - scaling.low) / scaling.span)
    rule, columns = model.preparation.rules[model.target], model.preparation.columns
    for operator, limit in (("Max", rule.low), ("Min", rule.high)):
        if limit is not None:
            prediction = prediction.apply(operator, float(limit))
    metadata = {"columns": json.dumps(columns, ensure_ascii=False), "target": model.target}
    return graph.row_by_row(row, prediction, len(columns), metadata)


def _check_size(kelm: KELM) -> None:
    """Each term has its own view of the centres, and each expert a padded list of centres and of weights."""
    rows, columns = kelm.centres.shape
    experts = [len(expert.centres) for expert in (kelm.base, *kelm.local)]
    values = rows * sum(term.width(columns) for term in kelm.design.terms) + 2 * len(experts) * max(experts)
    if 8 * values > MOST_BYTES:
        raise LimitError(
            f"As ONNX this model takes {size(8 * values)}, and an ONNX file holds at most 2 GB. "
            "Tune on fewer rows or inputs, or use the model file with `woakelm predict`."
        )


def _kelm(kelm: KELM, row: Tensor) -> Tensor:
    """The base expert always speaks, and each local one by its gate. Only those that speak are worked out."""
    graph, design, experts = row.graph, kelm.design, (kelm.base, *kelm.local)
    views = [_view(term, row) for term in design.terms]
    say = graph.apply("Identity", [1.0])
    if kelm.gates:
        places = [view * float(term.amplitude**0.5) for term, view in zip(design.terms, views, strict=True)]
        say = say.apply("Concat", _says(kelm.gates, graph.apply("Concat", *places, axis=0)), axis=0)
    speaks = say.apply("Greater", 0.0)

    def of_speakers(values: Tensor | Floats | Ints) -> Tensor:
        return graph.apply("Compress", values, speaks, axis=0)

    answers = (of_speakers(np.array([expert.slope for expert in experts])) * row).sum()
    answers += of_speakers(np.array([expert.intercept for expert in experts], dtype=float))
    members, weights = (
        of_speakers(_padded([getattr(expert, name) for expert in experts])) for name in ("centres", "weights")
    )
    for term, view in zip(design.terms, views, strict=True):
        centres = graph.apply("Gather", _centres(kelm, term), members)
        measure = MEASURES[KERNELS[term.kernel].measure](centres, view / float(design.sigma))
        answers += (PROFILES[term.kernel](measure) * weights).sum() * float(term.amplitude)
    return (answers * of_speakers(say)).sum()


def _centres(kelm: KELM, term: Term) -> Floats:
    """As a term sees them, divided by σ."""
    rows, columns = kelm.centres.shape
    viewed = np.empty((rows, term.width(columns)))
    for block in blocks(rows, TASK_ROWS):
        viewed[block] = term.view(kelm.centres[block]) / kelm.design.sigma
    return viewed


def _padded(arrays: list[np.ndarray]) -> np.ndarray:
    """Experts differ in size. The padding points at the first centre, with a weight of 0."""
    width = max(map(len, arrays))
    return np.array([np.pad(array, (0, width - len(array))) for array in arrays])


def _says(gates: Gates, place: Tensor) -> Tensor:
    distances = MEASURES["squared"](place, place.graph.apply("Identity", gates.anchors))
    margins = distances - distances.apply("ReduceMin")
    closeness = (margins / -gates.reaches + 1.0).apply("Max", 0.0)
    say = closeness * closeness
    return say / say.sum()


def _view(term: Term, row: Tensor) -> Tensor:
    warped = _warp(term.warp, row) if term.warp else row
    return warped if term.mixing is None else warped.apply("MatMul", term.mixing)


def _warp(warp: Warp, row: Tensor) -> Tensor:
    """The sum, over the pieces of each broken line, of how far the value reaches along each."""
    widths = np.diff(warp.knots)
    lowest, highest = np.zeros_like(widths), widths.copy()
    lowest[:, 0], highest[:, -1] = -np.inf, np.inf
    along = (
        (row.apply("Gather", warp.columns[:, None]) - warp.knots[:, :-1])
        .apply("Max", lowest)
        .apply("Min", highest)
    )
    return (along * (np.diff(warp.values) / widths)).sum() + warp.values[:, 0]
