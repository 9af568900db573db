"""The dragonfly algorithm (Mirjalili, 2016), with the schedules of its reference implementation."""

import math

import numpy as np
import scipy

from woakelm.arrays import Floats, Mask
from woakelm.optimizers.base import Generational

TOP_SPEED = 0.1  # of the box
LEVY_EXPONENT = 1.5  # β
LEVY_SCALE = (
    math.gamma(1 + LEVY_EXPONENT)
    * math.sin(math.pi * LEVY_EXPONENT / 2)
    / (math.gamma((1 + LEVY_EXPONENT) / 2) * LEVY_EXPONENT * 2 ** ((LEVY_EXPONENT - 1) / 2))
) ** (1 / LEVY_EXPONENT)


class Dragonfly(Generational):
    """Small swarms explore. As sight widens they merge into one, which makes for the food: the best point."""

    def _begin(self) -> None:
        self._steps = np.zeros_like(self.positions)

    def _plan(self) -> Floats:
        flies, progress = self.positions, self.iteration / self.iterations
        enemy = flies[self.fitness.argmax()]
        seen = self._sees(np.vstack([flies, self.leader, enemy]), radius=0.25 + 2 * progress)
        neighbours, sees_food, sees_enemy = seen[:, :-2], seen[:, -2:-1], seen[:, -1:]
        np.fill_diagonal(neighbours, False)
        count = neighbours.sum(axis=1, keepdims=True)
        separation = neighbours @ flies - count * flies
        alignment = neighbours @ self._steps / np.maximum(count, 1)
        cohesion = separation / np.maximum(count, 1)
        swarming = np.stack([separation, alignment, cohesion])

        inertia, caution = 0.9 - 0.5 * progress, max(0.1 - 0.2 * progress, 0)
        weights = 2 * self.rng.random(4)  # s, a, c and f
        hunting = (
            caution * np.tensordot(weights[:3], swarming, 1)
            + weights[3] * (self.leader - flies)
            + caution * sees_enemy * (enemy + flies)
        )
        roaming = (self.rng.random(swarming.shape) * swarming).sum(axis=0)
        limit = TOP_SPEED * (self.high - self.low)
        steps = np.clip(inertia * self._steps + np.where(sees_food, hunting, roaming), -limit, limit)
        is_alone = (count == 0) & ~sees_food
        self._steps = np.where(is_alone, 0, steps)
        return flies + np.where(is_alone, levy_flight(self.rng, flies.shape) * flies, steps)

    def _sees(self, others: Floats, radius: float) -> Mask:
        """(flies, others): whether each is within `radius` of the box in every dimension."""
        widths = np.where(self.high > self.low, self.high - self.low, 1)
        near: Mask = (
            scipy.spatial.distance.cdist(self.positions / widths, others / widths, "chebyshev") <= radius
        )
        return near


def levy_flight(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Mostly short steps, and now and then a long one."""
    return 0.01 * rng.normal(0, LEVY_SCALE, shape) / np.abs(rng.normal(size=shape)) ** (1 / LEVY_EXPONENT)
