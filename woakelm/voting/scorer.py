"""One fitted member, from unscaled inputs to a score for each class."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import scipy
from threadpoolctl import ThreadpoolController

from woakelm.arrays import Floats
from woakelm.models.parallel import single_threaded_blas
from woakelm.models.terms import Warp
from woakelm.voting.forms import Gaussians, KernelMachine, Neighbours, Network
from woakelm.voting.trees import Trees

# Added before the logarithm: a share of 0 among a few votes is far from a certainty.
FLOORS = {"logits": 1e-4, "shares": 1e-2}


@dataclass(frozen=True, eq=False)
class Scorer:
    """Exactly one of the forms is set."""

    gives: Literal["logits", "shares", "margins"]
    network: Network | None = None
    gaussians: Gaussians | None = None
    neighbours: Neighbours | None = None
    machine: KernelMachine | None = None
    trees: Trees | None = None
    view: Warp | None = None

    def outputs(self, X: Floats) -> Floats:
        """Margins, or else the probabilities that scikit-learn's classifier gives."""
        form = self.network or self.gaussians or self.neighbours or self.machine or self.trees
        if form is None:
            raise ValueError("a member has no fitted form")
        outputs = form.outputs(self.view.apply(X) if self.view else X)
        return scipy.special.softmax(outputs, axis=1) if self.gives == "logits" else outputs

    def scores(self, X: Floats) -> Floats:
        return self.scores_from(self.outputs(X))

    def scores_from(self, outputs: Floats) -> Floats:
        """On a scale where calibration needs only a slope and offsets."""
        return outputs if self.gives == "margins" else np.log(outputs + FLOORS[self.gives])


@cache
def _openmp() -> ThreadpoolController:
    import sklearn  # noqa: F401  (a controller finds only the libraries that are loaded)

    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def on_one_thread() -> Iterator[None]:
    """So that sums and ties come out the same on any number of cores. OpenMP's limit is each thread's own."""
    with single_threaded_blas(), _openmp().limit(limits=1):
        yield
