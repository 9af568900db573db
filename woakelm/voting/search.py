"""WOA's search for the weights."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.parallel import single_threaded_blas
from woakelm.optimizers.driver import minimise_together
from woakelm.optimizers.pod import PodWOA
from woakelm.progress import Monitor, Trace
from woakelm.voting.ensemble import Weighting
from woakelm.voting.fitness import Fitness, lifts, normalised
from woakelm.voting.settings import VotingSettings


def search_weights(
    opinions: Mapping[str, Floats],
    y: Ints,
    shares: Floats,
    settings: VotingSettings,
    monitor: Monitor | None = None,
) -> tuple[Weighting, Trace]:
    with single_threaded_blas():
        fitness = Fitness(np.array(list(opinions.values())), y, shares, settings.fitness)
        bounds = np.tile([0.0, 1.0], (fitness.dimensions, 1))
        pod = PodWOA(bounds, settings.whales, settings.iterations, settings.seed, _starts(fitness))
        trace = minimise_together(fitness, pod, monitor)
    weights, emphasis = np.split(trace.leaders[-1], [fitness.members])
    by_member = dict(zip(opinions, normalised(weights).tolist(), strict=True))
    return Weighting(by_member, lifts(shares, emphasis.sum())), trace


def _starts(fitness: Fitness) -> list[list[float]]:
    """Each member alone, and the equal vote, best first."""
    points = np.zeros((fitness.members + 1, fitness.dimensions))
    points[:, : fitness.members] = np.vstack([np.eye(fitness.members), np.full(fitness.members, 0.5)])
    starts: list[list[float]] = points[np.argsort(fitness(points), kind="stable")].tolist()
    return starts
