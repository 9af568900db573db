"""How members see the inputs. A view is learnt from the rows that its member fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Warp
from woakelm.voting.builders import relevance_probe

KNOTS = 33
RANK_SHARE = 0.7
RELEVANCE_POWER = 0.6


def standardised(X: Floats, _: Ints, __: int) -> Warp:
    """Mean 0 and deviation 1, with long tails drawn in, so that a few spikes cannot flatten an input."""

    def drawn_in(column: Floats, knots: Floats) -> Floats:
        low, middle, high = np.quantile(column, [0.05, 0.5, 0.95])
        values: Floats = np.arcsinh(1.5 * (knots - middle) / (high - low or np.ptp(column)))
        return values

    warp = _warp(X, drawn_in)
    scaling = Scaling.standard(warp.apply(X))
    return replace(warp, values=scaling.apply(warp.values.T).T.copy())


def by_relevance(X: Floats, y: Ints, seed: int) -> Warp:
    """For distances: each input goes most of the way to its ranks, and counts as much as it tells of y."""

    def ranked(column: Floats, knots: Floats) -> Floats:
        below, up_to = np.searchsorted(column, knots), np.searchsorted(column, knots, "right")
        straight = (knots - column[0]) / np.ptp(column)
        values: Floats = RANK_SHARE * (below + up_to) / (2 * len(column)) + (1 - RANK_SHARE) * straight
        return values

    warp = _warp(X, ranked)
    probe = relevance_probe(seed).fit(warp.apply(X), y)
    return replace(warp, values=warp.values * probe.feature_importances_[:, None] ** RELEVANCE_POWER)


def _warp(X: Floats, curve: Callable[[Floats, Floats], Floats]) -> Warp:
    """`curve` gives a sorted column's values at its knots. Beyond the fitted rows a view stays level."""
    knots, values = np.tile(np.arange(KNOTS + 2.0), (X.shape[1], 1)), np.zeros((X.shape[1], KNOTS + 2))
    for place, column in enumerate(np.sort(X, axis=0).T):
        if column[0] == column[-1]:
            continue
        # The knots crowd into the tails, where rare faults lie.
        shares = (1 - np.cos(np.linspace(0, np.pi, KNOTS))) / 2
        inner = np.unique(np.quantile(column, shares, method="nearest"))
        step = max(np.ptp(column), np.abs(column).max())
        beyond = inner[-1] + step * np.arange(1, KNOTS + 2 - len(inner))
        knots[place] = np.concatenate([[inner[0] - step], inner, beyond])
        values[place] = np.pad(curve(column, inner), (1, len(beyond)), mode="edge")
    return Warp(np.arange(X.shape[1]), knots, values)
