"""Fitted classifiers as plain arrays, which any later release can read. Outputs are (rows, classes)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.kernels import KERNELS

BLOCK_VALUES = 200_000  # kernel values at a time


@dataclass(frozen=True, eq=False)
class Network:
    """Linear layers with rectifiers between them, which give logits. One layer is a linear classifier."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def outputs(self, X: Floats) -> Floats:
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            X = np.maximum(X @ weights + biases, 0)
        return X @ self.weights[-1] + self.biases[-1]


@dataclass(frozen=True, eq=False)
class Gaussians:
    """The logarithm of prior times density, with independent inputs within each class."""

    means: Floats  # (classes, columns)
    variances: Floats
    priors: Floats

    def outputs(self, X: Floats) -> Floats:
        misfits = [
            ((X - mean) ** 2 / variance + np.log(variance)).sum(axis=1)
            for mean, variance in zip(self.means, self.variances, strict=True)
        ]
        logits: Floats = np.log(self.priors) - np.column_stack(misfits) / 2
        return logits


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Each class's share among the nearest rows, which count by the inverse of their distance."""

    rows: Floats
    classes: Ints
    count: int

    def outputs(self, X: Floats) -> Floats:
        from sklearn.neighbors import KNeighborsClassifier  # slow to load, and seldom needed

        search = KNeighborsClassifier(self.count, weights="distance").fit(self.rows, self.classes)
        shares: Floats = search.predict_proba(X)
        return shares


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """Margins: intercept + Σ weight · kernel(row / σ, centre / σ).

    With `duels`, there is a margin for each pair of classes, and a class has that of its closest duel.
    """

    kernel: str
    sigma: float
    centres: Floats
    weights: Floats  # (centres, margins)
    intercepts: Floats
    duels: Ints | None = None  # (margins, 2): the class that a positive margin favours, and its rival

    def outputs(self, X: Floats) -> Floats:
        kernel = KERNELS[self.kernel].against(self.centres / self.sigma)
        blocks = np.array_split(
            X / self.sigma, 1 + min(len(X) - 1, len(X) * len(self.centres) // BLOCK_VALUES)
        )
        margins = np.vstack([kernel(block) @ self.weights for block in blocks]) + self.intercepts
        if self.duels is None:
            return margins
        both_ways, favoured = np.hstack([margins, -margins]), self.duels.T.ravel()
        return np.column_stack([both_ways[:, favoured == each].min(axis=1) for each in np.unique(favoured)])
