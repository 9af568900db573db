"""Any ensemble of decision trees as a few flat arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from woakelm.arrays import Floats, Ints, Mask

BLOCK_WALKS = 50_000  # rows times trees at a time, so that they stay in cache


@dataclass(frozen=True, eq=False)
class Tree:
    """One tree, with an entry for each node. The root comes first, and children after their parent."""

    is_leaf: Mask
    columns: Ints
    thresholds: Floats
    left: Ints
    right: Ints
    values: Floats  # (nodes, outputs)


@dataclass(frozen=True, eq=False)
class Trees:
    """offset + the sum of the leaves that a row reaches. A link n >= 0 leads to fork n, and ~n to leaf n."""

    roots: NDArray[np.int32]  # a link for each tree
    columns: NDArray[np.int32]  # for each fork
    thresholds: Floats
    links: NDArray[np.int32]  # (forks, 2): for a value up to the threshold, and for one above it
    leaves: NDArray[np.float32]  # (leaves, outputs)
    offset: Floats
    single_precision: bool  # whether the trees were grown on inputs rounded to it

    def __post_init__(self) -> None:
        goes_back = (self.links >= 0) & (self.links <= np.arange(len(self.links))[:, None])
        if goes_back.any() or ~min(self.links.min(initial=0), self.roots.min()) >= len(self.leaves):
            raise ValueError("a tree has a branch that ends in no leaf")

    @classmethod
    def join(cls, trees: Iterable[Tree], offset: Floats, single_precision: bool) -> Trees:
        parts, forks, leaves = [], 0, 0
        for tree in trees:
            leaf, fork = tree.is_leaf, ~tree.is_leaf
            link = np.where(leaf, ~(leaves + np.cumsum(leaf) - 1), forks + np.cumsum(fork) - 1)
            links = np.column_stack([link[tree.left[fork]], link[tree.right[fork]]])
            parts.append((link[:1], tree.columns[fork], tree.thresholds[fork], links, tree.values[leaf]))
            forks, leaves = forks + len(links), leaves + int(leaf.sum())
        roots, columns, thresholds, links, values = map(np.concatenate, zip(*parts, strict=True))
        return cls(
            roots.astype(np.int32),
            columns.astype(np.int32),
            thresholds,
            links.astype(np.int32),
            values.astype(np.float32),
            offset,
            single_precision,
        )

    def outputs(self, X: Floats) -> Floats:
        if self.single_precision:
            X = X.astype(np.float32).astype(np.float64)
        step, count = max(1, BLOCK_WALKS // len(self.roots)), len(self.roots)
        columns, links = self.columns.astype(np.int64), self.links.ravel().astype(np.int64)
        leaves, sums = self.leaves.astype(np.float64), np.empty((len(X), len(self.offset)))
        for start in range(0, len(X), step):
            reached = self._walk(X[start : start + step], columns, links)
            choice = np.ones(len(reached)), reached, np.arange(0, len(reached) + 1, count)
            shape = len(reached) // count, len(leaves)
            sums[start : start + step] = scipy.sparse.csr_array(choice, shape) @ leaves
        return sums + self.offset

    def _walk(self, X: Floats, columns: Ints, links: Ints) -> Ints:
        """The leaf of each row in each tree. All walks go down one level together."""
        cells = X.ravel()
        row_starts = np.repeat(np.arange(len(X)) * X.shape[1], len(self.roots))
        ends = np.tile(self.roots.astype(np.int64), len(X))
        walks = np.flatnonzero(ends >= 0)
        while len(walks):
            forks = ends[walks]
            is_above = cells[row_starts[walks] + columns[forks]] > self.thresholds[forks]
            ends[walks] = following = links[2 * forks + is_above]
            walks = walks[following >= 0]
        return ~ends
