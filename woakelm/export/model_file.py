"""The .woakelm model file."""

import io
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np

from woakelm.errors import StorageError
from woakelm.export.archive import pack, unpack
from woakelm.export.envelope import Envelope
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.vote.classifier import Classifier

Model = Predictor | Classifier

FORMAT: Envelope[Model] = Envelope("model", 1, Predictor, (Envelope("vote model", 1, Classifier),))


def model_bytes(model: Model) -> bytes:
    return pack(FORMAT, model)


def load_model(source: str | PathLike[str] | bytes) -> Model:
    """Open a model from a path, or from the bytes of its file. This runs no code from the file."""
    with io.BytesIO(source) if isinstance(source, bytes) else _opened(Path(source)) as file:
        model = unpack(FORMAT, file)
    try:
        works = np.isfinite(model.what_if({}).select_dtypes(float).to_numpy(dtype=float)).all()
    except (ValueError, LookupError, TypeError, ArithmeticError):
        works = False
    if not works:
        raise FORMAT.refusal("its parts do not fit together")
    return model


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise StorageError(f"The model file {path} cannot be opened: {error.strerror}.") from None
