"""A finished vote: everything between a table's raw columns and a class with its probabilities."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from woakelm.arrays import Floats, Ints
from woakelm.data.categories import MOST_CLASSES
from woakelm.data.columns import find_column
from woakelm.data.preparation import Preparation
from woakelm.data.prepared import Prepared
from woakelm.data.table import Table
from woakelm.evaluation.domain import Domain
from woakelm.progress import Monitor
from woakelm.voting.ensemble import Ensemble
from woakelm.voting.scores import Confusion
from woakelm.workflows.blockwise import blockwise
from woakelm.workflows.features import Feature, OperatingPoint, Rows, as_table, point_table
from woakelm.workflows.predict import Predictions
from woakelm.workflows.predictor import statuses


@dataclass(frozen=True, eq=False)
class Classifier:
    preparation: Preparation
    ensemble: Ensemble
    domain: Domain
    features: dict[str, Feature]
    target_label: str
    numeric_labels: bool  # whether the file gave the classes as numbers
    interval: str | None = None  # the common interval that the tags were put on

    @property
    def target(self) -> str:
        return self.preparation.target

    @property
    def classes(self) -> NDArray[Any]:
        return self._typed(self.preparation.classes)

    @property
    def probability_columns(self) -> list[str]:
        return [f"probability_{label}" for label in self.preparation.classes]

    def predict(self, rows: Rows) -> NDArray[Any]:
        """A label for each row, or None if all its inputs are missing. Columns are matched by name."""
        codes = winners(self.predict_proba(rows))
        choices = self.classes if (codes >= 0).all() else np.array([*self.classes.tolist(), None])
        labels: NDArray[Any] = choices[codes]
        return labels

    def predict_proba(self, rows: Rows) -> Floats:
        """(rows, classes), in the order of `classes`."""
        return self._probabilities(self.preparation.transform(as_table(rows, self.features)))

    def assess(self, rows: Rows, monitor: Monitor | None = None) -> pd.DataFrame:
        """For each row: `prediction`, a probability for each class, `status`, and the `reason` for that."""
        prepared = self.preparation.transform(as_table(rows, self.features))
        status, reason = statuses(prepared, self.domain.locate(prepared.X), self.preparation.owners)
        return self.answers(self._probabilities(prepared, monitor)).assign(status=status, reason=reason)

    def what_if(self, point: OperatingPoint) -> pd.DataFrame:
        """Like `assess`, at given values, with the other inputs at their typical ones."""
        return self.assess(point_table(point, self.features))

    def answers(self, probabilities: Floats) -> pd.DataFrame:
        frame = pd.DataFrame(probabilities, columns=self.probability_columns)
        frame.insert(0, "prediction", self.column(winners(probabilities), self.preparation.classes))
        return frame

    def column(self, codes: Ints, labels: tuple[str, ...]) -> pd.Series:
        """Codes as the file's own labels, blank for -1."""
        return pd.Series(pd.array(self._typed(labels)).take(codes, allow_fill=True))

    def _probabilities(self, prepared: Prepared, monitor: Monitor | None = None) -> Floats:
        is_empty = prepared.missing.all(axis=1, keepdims=True)
        return np.where(is_empty, np.nan, blockwise(self.ensemble.probabilities, prepared.X, monitor))

    def _typed(self, labels: tuple[str, ...]) -> NDArray[Any]:
        texts = np.array(labels, dtype=object)
        numbers: NDArray[Any] = pd.to_numeric(texts, errors="coerce")
        return numbers if self.numeric_labels and not np.isnan(numbers).any() else texts


def winners(probabilities: Floats) -> Ints:
    """The likeliest class of each row, or -1 where there are no probabilities."""
    return np.where(np.isnan(probabilities[:, 0]), -1, probabilities.argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Classified:
    """A vote applied to a new file."""

    predictions: Predictions
    labels: tuple[str, ...]  # the model's, then any that are new in the file
    confusion: Confusion | None  # if the file has the target

    def scores(self) -> pd.DataFrame:
        return self.confusion.table(self.labels) if self.confusion else pd.DataFrame()


def classify(model: Classifier, table: Table, monitor: Monitor | None = None) -> Classified:
    answers, labels, confusion = model.assess(table, monitor), model.preparation.classes, None
    if (name := find_column(table.frame.columns, model.target)) is not None:
        actual, found = model.preparation.target_labels(table, name)
        named = winners(answers[model.probability_columns].to_numpy())
        answers["actual"] = model.column(actual, found)
        # A column of that name with a label of its own in every row is no record of these classes.
        if (known := (actual >= 0) & (named >= 0)).any() and len(found) <= 2 * MOST_CLASSES:
            labels, confusion = found, Confusion.of(actual[known], named[known], len(found))
    return Classified(Predictions(table, answers, None, None, None), labels, confusion)
