"""Put every member's scores on one footing: probabilities that come true as often as they say."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from woakelm.arrays import Floats, Ints

MOST_LOG_SLOPE = 5.0
# Priors, against the summed log loss. They keep a member that makes no mistake from certainty, and a class
# with few rows near the others.
STEEPNESS_PENALTY = 0.05
SPREAD_PENALTY = 5.0
OFFSET_PENALTY = 0.5


@dataclass(frozen=True, eq=False)
class Calibration:
    """softmax(slopes · scores + offsets), with a slope and an offset for each class."""

    slopes: Floats
    offsets: Floats

    @classmethod
    def learn(cls, scores: Floats, y: Ints) -> Calibration:
        """By maximum likelihood on out-of-fold scores, which are -inf for a class that a fold never met."""
        rows, classes = scores.shape
        by_class, truth = scores.T.copy(), np.arange(classes)[:, None] == y
        finite = np.where(np.isfinite(by_class), by_class, 0.0)

        def loss(point: Floats) -> tuple[float, Floats]:
            log_slopes, offsets = np.split(point, 2)
            slopes, spread = np.exp(log_slopes), log_slopes - log_slopes.mean()
            logs = scipy.special.log_softmax(slopes[:, None] * by_class + offsets[:, None], axis=0)
            excess = np.exp(logs) - truth
            prior = STEEPNESS_PENALTY * slopes.mean() + SPREAD_PENALTY * spread @ spread
            prior += OFFSET_PENALTY * offsets @ offsets
            by_slope = slopes * ((excess * finite).sum(axis=1) + STEEPNESS_PENALTY / classes)
            by_offset = excess.sum(axis=1) + 2 * OFFSET_PENALTY * offsets
            gradient = np.append(by_slope + 2 * SPREAD_PENALTY * spread, by_offset)
            return (prior - logs[truth].sum()) / rows, gradient / rows

        bounds = [(-MOST_LOG_SLOPE, MOST_LOG_SLOPE)] * classes + [(None, None)] * classes
        options = {"maxiter": 50, "ftol": 1e-6}
        best = scipy.optimize.minimize(
            loss, np.zeros(2 * classes), jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        return cls(np.exp(best.x[:classes]), best.x[classes:])

    def apply(self, scores: Floats) -> Floats:
        probabilities: Floats = scipy.special.softmax(self.slopes * scores + self.offsets, axis=1)
        return probabilities
