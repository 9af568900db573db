"""Gradient steps on small batches of rows, so that their cost does not grow with the table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.kelm import Design
from woakelm.models.parallel import in_parallel
from woakelm.models.ridge import trend_penalty
from woakelm.models.scaling import Scaling
from woakelm.progress import Monitor
from woakelm.tuning.learning.adam import Parameter
from woakelm.tuning.learning.axes import Axes
from woakelm.tuning.learning.losses import Loss
from woakelm.tuning.learning.noise import LearningNoise
from woakelm.tuning.learning.term import LearningTerm

LEARNING = "Learning which inputs matter"
BLEND = ("l1", "laplace", "matern")
CELL_ROWS = 1_500
BATCH_ROWS = 350
POOL_VALUES = 1_000_000  # batches come from an even sample of at most this many input values
STEPS = (20, 160)  # fewest and most
RESCALING = (1 / 30, 3.0)
RATE = 0.2
ROUND = 10  # steps between reports
NEGLIGIBLE = 0.02  # a term that moves less than this share of the noise is dropped
ERROR_SHARE = 0.93  # of the loss, given rows enough
FAR_SHARE = 0.4  # of the batches, drawn from all over the table
LINEAR_STIFFNESS = 0.5


class Learner:
    """Learns a design for a standardised target. `ordered` rows are in time order."""

    def __init__(
        self, X: Floats, y: Floats, kernel: str | None, *, ordered: bool, groups: Ints | None, seed: int
    ) -> None:
        count, columns = X.shape
        self._rng = np.random.default_rng(seed)
        self._times = np.sort(self._rng.permutation(count)[: max(2_000, POOL_VALUES // columns)])
        self._scaling = Scaling.standard(X)
        self._rows, self._y = self._scaling.apply(X[self._times]), y[self._times] - y.mean()
        axes, names = Axes.of(self._rows, self._y), (kernel,) if kernel else BLEND
        self._terms = [LearningTerm(name, axes, 1 / len(names)) for name in names]
        self._linear_size = Parameter(-2.0 - np.log(columns))
        self._linear_weights = Parameter(np.zeros(columns), LINEAR_STIFFNESS)
        self._noise = LearningNoise(count, ordered, groups)
        enough = float(np.clip(count / columns / 30 - 0.5, 0, 1))
        self._loss = Loss(ERROR_SHARE * enough * (groups is None))
        self._trend_penalty = trend_penalty(self._rows, self._y) if ordered else None
        self.steps, self._taken = int(np.clip(count // 2, *STEPS)), 0

    def design(self, C: float | None = None) -> Design:
        """With σ = 1. Given a C, all amplitudes are rescaled so that it stands for the learnt noise.

        Only within limits: a fold that is scaled much further validates a model unlike the final one.
        """
        scale = 1.0 if C is None else float(np.clip(1 / (C * self._noise.variance), *RESCALING))
        terms = sorted(self._terms, key=lambda term: -term.variation)
        return Design(
            self._scaling,
            C or 1 / self._noise.variance,
            1.0,
            tuple(term.term(scale) for term in terms),
            scale * np.append(self._linear(), 1.0),
            self._trend_penalty,
            self._noise.drift(),
            CELL_ROWS,
        )

    def advance(self, until: float, monitor: Monitor) -> None:
        """Go on to a share of all steps."""
        places = (
            self.design().places(self._rows) if len(self._y) > BATCH_ROWS and not monitor.stopped else None
        )
        while self._taken < round(until * self.steps) and not monitor.stopped:
            self._step(self._batch(places), RATE * min(1.0, 2 * (1 - self._taken / self.steps)))
            self._taken += 1
        if self._taken > self.steps / 3:
            least = min(NEGLIGIBLE * self._noise.white, max(term.variation for term in self._terms))
            self._terms = [term for term in self._terms if term.variation >= least]

    def _linear(self) -> Floats:
        return self._linear_size.exp * self._linear_weights.exp

    def _batch(self, places: Floats | None) -> Ints:
        """The neighbours of a random row, which lie as densely as the model's rows will, or any rows."""
        if places is None:
            return np.arange(len(self._y))
        if self._rng.random() < FAR_SHARE:
            return self._rng.choice(len(places), BATCH_ROWS, replace=False)
        offsets = places - places[self._rng.integers(len(places))]
        return np.argpartition(np.einsum("ij,ij->i", offsets, offsets), BATCH_ROWS)[:BATCH_ROWS]

    def _step(self, batch: Ints, rate: float) -> None:
        rows, linear = self._rows[batch], self._linear()
        matrix = (rows * linear) @ rows.T + 1
        for term in self._terms:
            matrix += term.matrix(rows)
        self._noise.add_to(matrix, self._times[batch])
        by_matrix = self._loss.gradient(matrix, self._y[batch])
        by_matrix *= len(self._y) / len(batch)  # against the priors, a batch stands for all rows

        by_linear = linear * np.einsum("ij,ij->j", by_matrix @ rows, rows)
        self._linear_size.descend(by_linear.sum(), rate)
        self._linear_weights.descend(by_linear, rate)
        self._noise.descend(by_matrix, rate)
        for term in self._terms:
            term.descend(by_matrix, rate)


def learn(learners: Sequence[Learner], monitor: Monitor) -> None:
    """All advance together, so that a stop finds them equally far."""
    rounds = -(-max(learner.steps for learner in learners) // ROUND)
    for done in range(rounds):
        monitor.report(LEARNING, done / rounds)
        in_parallel(partial(Learner.advance, until=(done + 1) / rounds, monitor=monitor), learners)
