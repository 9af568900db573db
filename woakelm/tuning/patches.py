"""Small exact problems that stand for a large one while C and σ are searched."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.cells import nearest_anchor, place_anchors, positions_by_label
from woakelm.models.kelm import Design
from woakelm.models.kernels import measure_against, squared_distances
from woakelm.models.ridge import fit_trend, trend_penalty
from woakelm.models.solve import invert_lower, solve_factored
from woakelm.tuning.folds import Fold

# Below this share of the kernel's trace, 1/C drowns in rounding and the final solve could fail.
LEAST_PENALTY = 5e-14
MOST_ROUNDING = 2e-8  # of the target's spread, so that an exported model can match to 1e-6


@dataclass(frozen=True)
class Effort:
    whole_rows: int  # a fold that fits up to so many is one patch
    patch_rows: int
    patches: int  # over all folds


@dataclass(frozen=True, eq=False)
class Patch:
    """Scaled rows, and what the trend leaves of their targets."""

    design: Design
    rows: Floats
    y: Floats
    ages: Ints  # rows since the fold's last fitted one
    scored_rows: Floats
    scored_y: Floats
    rivals: Floats  # the sums of squared validation errors of the mean and of ridge regression
    own: Ints | None  # for leave-one-out, where the scored rows lie among the fitted ones

    def errors(self, C: Floats, sigma: float, steady: bool = False) -> tuple[Floats, Floats]:
        """For each C, the mean squared training error and the sum of squared validation errors.

        With R = LLᵀ and L⁻¹KL⁻ᵀ = QΛQᵀ, (R/C + K)⁻¹ = V (Λ + I/C)⁻¹ Vᵀ for V = L⁻ᵀQ: one decomposition
        answers every C. If `steady`, a C whose predictions would carry much rounding noise gets NaN.
        """
        design = replace(self.design, sigma=sigma)
        features = design.features(self.rows)
        kernel = design.gram(features, features)
        usable = LEAST_PENALTY * np.trace(kernel) * C < 1
        if not usable.any():
            return np.full(len(C), np.nan), np.full(len(C), np.nan)
        largest = kernel.diagonal().max()
        noise = design.drift.correlation(self.ages) if design.drift else None
        solve = self._solve_one if len(C) == 1 else self._solve_all
        weights, diagonal = solve(kernel, noise, np.where(usable, C, np.nan))
        if steady:
            weights[:, np.finfo(float).eps * largest * np.linalg.norm(weights, axis=0) > MOST_ROUNDING] = (
                np.nan
            )

        level = design.drift.carry_over(self.ages) @ weights / C if design.drift else 0.0
        missed = (weights if noise is None else noise @ weights) / C - level
        if diagonal is None:
            scored = design.gram(design.features(self.scored_rows), features) @ weights + level
            scored -= self.scored_y[:, None]
        else:
            scored = weights[self.own] / diagonal
        return np.mean(missed**2, axis=0), np.sum(scored**2, axis=0)

    def thinned(self, share: float) -> Patch:
        """With a random share of its fitted rows."""
        kept = np.random.default_rng(0).permutation(len(self.y))[: max(2, round(share * len(self.y)))]
        fewer = replace(self, rows=self.rows[kept], y=self.y[kept], ages=self.ages[kept])
        if self.own is None:
            return fewer
        others = np.setdiff1d(self.own, kept)
        if len(others) < len(self.own) / 3:
            own = np.flatnonzero(np.isin(kept, self.own))
            return replace(fewer, scored_rows=fewer.rows[own], scored_y=fewer.y[own], own=own)
        return replace(fewer, scored_rows=self.rows[others], scored_y=self.y[others], own=None)

    def _solve_all(self, kernel: Floats, noise: Floats | None, C: Floats) -> tuple[Floats, Floats | None]:
        """Weights, and for leave-one-out the inverse's diagonal at the scored rows; a column for each C."""
        if noise is None:
            spectrum, basis = np.linalg.eigh(kernel)
        else:
            whiten = invert_lower(np.linalg.cholesky(noise).astype(float, copy=False))
            spectrum, basis = np.linalg.eigh(whiten @ kernel @ whiten.T)
            basis = whiten.T @ basis
        gains = 1 / (np.maximum(spectrum, 0)[:, None] + 1 / C)
        weights = basis @ (gains * (self.y @ basis)[:, None])
        return weights, None if self.own is None else basis[self.own] ** 2 @ gains

    def _solve_one(self, kernel: Floats, noise: Floats | None, C: Floats) -> tuple[Floats, Floats | None]:
        kernel += (np.eye(len(kernel)) if noise is None else noise) / C[0]
        factor = np.linalg.cholesky(kernel).astype(float, copy=False)
        weights = solve_factored(factor, self.y[:, None])
        if self.own is None:
            return weights, None
        return weights, np.sum(invert_lower(factor)[:, self.own] ** 2, axis=0)[:, None]


def cut_patches(design: Design, X: Floats, y: Floats, fold: Fold, effort: Effort, count: int) -> list[Patch]:
    """At most `count` patches: clusters of scored rows, each with the fitted rows nearest to it."""
    rows, scored_rows = design.scaling.apply(X[fold.fitted]), design.scaling.apply(X[fold.scored])
    slope, intercept = fit_trend(rows, y[fold.fitted], design.trend_penalty)
    left, scored_left = (
        y[fold.fitted] - intercept - rows @ slope,
        y[fold.scored] - intercept - scored_rows @ slope,
    )
    ages = fold.fitted[-1] - fold.fitted
    own = np.searchsorted(fold.fitted, fold.scored) if fold.leaves_one_out else None
    rivals = _rival_errors(rows, y[fold.fitted], scored_rows, y[fold.scored], own)

    def patch(fitted: Ints, scored: Ints) -> Patch:
        inner = None if own is None else np.searchsorted(fitted, own[scored])
        scoring = scored_rows[scored], scored_left[scored], np.sum(rivals[:, scored] ** 2, axis=1)
        return Patch(design, rows[fitted], left[fitted], ages[fitted], *scoring, inner)

    if len(rows) <= effort.whole_rows:
        return [patch(np.arange(len(rows)), spread(np.arange(len(scored_rows)), 2 * effort.whole_rows))]

    places = design.places(rows)
    scored_places = (
        places if len(scored_rows) == len(rows) and own is not None else design.places(scored_rows)
    )
    # For leave-one-out a cluster spans half a patch, so that its rows have neighbours all round. Rows of
    # another period bunch together, and can share a patch more widely.
    spans = len(rows) / effort.patch_rows
    clusters = math.ceil(2 * spans) if own is not None else count * max(1, round(spans / count / 3))
    patches = []
    for anchor, members in _some_clusters(scored_places, clusters, count):
        scored = spread(members, 2 * effort.patch_rows // 3)
        distances = squared_distances(anchor[None], places)[0]
        if own is None:
            fitted = _nearest_in_turn(places, least(distances, 12 * effort.patch_rows), scored_places[scored])
        else:
            distances[own[scored]] = -1
            fitted = least(distances, effort.patch_rows)
        patches.append(patch(np.sort(fitted[: effort.patch_rows]), scored))
    return patches


def _some_clusters(points: Floats, clusters: int, count: int) -> list[tuple[Floats, Ints]]:
    """The centres and members of at most `count` out of so many clusters."""
    if clusters > 4 * count:  # so few of them can hardly overlap, and need no k-means
        anchors, size = points[spread(np.arange(len(points)), count)], max(1, len(points) // clusters)
        return [(anchor, least(squared_distances(anchor[None], points)[0], size)) for anchor in anchors]
    anchors = place_anchors(points, clusters)
    members = positions_by_label(nearest_anchor(points, anchors), len(anchors))
    return [(anchors[at], members[at]) for at in spread(np.flatnonzero(list(map(len, members))), count)]


def least(values: Floats, count: int) -> Ints:
    """Where the `count` least values are, in no order."""
    return np.argpartition(values, min(count, len(values)) - 1)[:count]


def _nearest_in_turn(places: Floats, candidates: Ints, targets: Floats) -> Ints:
    """The candidates in order: each target's nearest, then each one's second nearest, and so on."""
    turns = np.argsort(measure_against("squared", places[candidates])(targets), axis=1).T.ravel()
    first_turn = np.empty(len(candidates), dtype=np.int64)
    first_turn[turns[::-1]] = np.arange(len(turns))[::-1]
    return candidates[np.argsort(first_turn)]


def _rival_errors(rows: Floats, y: Floats, scored_rows: Floats, scored_y: Floats, own: Ints | None) -> Floats:
    """(2, scored rows): the validation errors of the mean and of ridge regression."""
    penalty = trend_penalty(rows, y)
    slope, intercept = fit_trend(rows, y, penalty)
    errors: Floats = np.array([scored_y - y.mean(), scored_y - intercept - scored_rows @ slope])
    if own is not None:
        centred = rows - rows.mean(axis=0)
        pulled = np.linalg.solve(centred.T @ centred + penalty * np.eye(len(slope)), centred[own].T)
        errors[0] /= 1 - 1 / len(y)
        errors[1] /= np.maximum(1 - 1 / len(y) - np.einsum("ij,ji->i", centred[own], pulled), 1e-9)
    return errors


def spread(items: Ints, count: int) -> Ints:
    """At most `count` of the items, evenly spaced."""
    if len(items) <= count:
        return items
    return items.take((2 * np.arange(count) + 1) * len(items) // (2 * count))
