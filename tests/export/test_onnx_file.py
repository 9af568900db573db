import json
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest

from tests.plants import plant, tuned
from woakelm.errors import LimitError
from woakelm.export.onnx_file import onnx_bytes
from woakelm.models.kernels import KERNELS

FRAME = plant(200).assign(a=lambda frame: 1000 + np.exp(4 * frame.a))
# Training rows, new rows, and rows far beyond the range.
ROWS = np.vstack(
    [FRAME.to_numpy()[:, :3], np.random.default_rng(0).uniform([990, -1, -1], [1070, 2, 2], (200, 3))]
)


def assert_same_under_onnxruntime(model, rows=ROWS):
    onnx.checker.check_model(content := onnx_bytes(model), full_check=True)
    session = onnxruntime.InferenceSession(content)
    answers = session.run(None, {"inputs": rows})[0]
    np.testing.assert_allclose(answers, model.predict_prepared(rows), rtol=0, atol=1e-6 * FRAME.y.std())
    return json.loads(session.get_modelmeta().custom_metadata_map["columns"])


@pytest.mark.parametrize("split", ["random", "time"])
def test_each_preset(preset, split):
    assert assert_same_under_onnxruntime(tuned(FRAME, preset, split).predictor) == ["a", "b", "idle"]


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_kernel(kernel):
    assert_same_under_onnxruntime(tuned(FRAME, "auto", kernel=kernel).predictor)


@pytest.mark.parametrize("centres", [None, 15])
def test_local_models(centres):
    result = tuned(FRAME, "auto")
    kelm = replace(result.predictor.kelm.design, cell_rows=40, cell_centres=centres).fit(
        result.X, result.rows.actual
    )
    assert len(kelm.local) > 5
    assert_same_under_onnxruntime(replace(result.predictor, kelm=kelm))


def test_a_model_past_the_limit_of_onnx_is_refused(monkeypatch):
    model = tuned(FRAME, "auto").predictor
    monkeypatch.setattr("woakelm.export.onnx_file.MOST_BYTES", model.kelm.centres.nbytes)
    with pytest.raises(LimitError, match="at most 2 GB"):
        onnx_bytes(model)


def test_text_inputs_and_limits_of_the_target():
    result = tuned(FRAME.assign(idle=np.where(FRAME.idle > 0.5, "A", "B")))
    preparation = result.predictor.preparation
    rules = {**preparation.rules, "y": replace(preparation.rules["y"], low=9, high=12)}
    model = replace(result.predictor, preparation=replace(preparation, rules=rules))
    assert set(assert_same_under_onnxruntime(model, result.X)) == {"a", "b", "idle = A", "idle = B"}
