"""A KELM before and after fitting."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.errors import SettingsError
from woakelm.models.blueprint import Blueprint
from woakelm.models.cells import Gates
from woakelm.models.drift import Drift
from woakelm.models.expert import Expert
from woakelm.models.fitting import solve_design
from woakelm.models.kernels import KERNELS
from woakelm.models.parallel import blocks, in_parallel, single_threaded_blas
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Term
from woakelm.progress import Monitor

__all__ = ["KELM", "Design", "Expert"]

TASK_ROWS = 4_096
BATCH_VALUES = 2_000_000  # input values predicted at a time


@dataclass(frozen=True, eq=False)
class Design(Blueprint):
    """A blueprint that can be fitted and saved. With the same rows it gives the same model."""

    @classmethod
    def from_parameters(cls, saved: dict[str, Any]) -> Design:
        """The inverse of `parameters`, for a design with cells."""
        if "terms" not in saved:
            raise SettingsError(
                "These parameters are a plain KELM's. Rebuild it with KELMRegressor on min-max scaled inputs."
            )
        drift = saved["drift"]
        return cls(
            Scaling(np.array(saved["scaling"]["low"]), np.array(saved["scaling"]["span"])),
            saved["C"],
            saved["sigma"],
            tuple(map(Term.from_parameters, saved["terms"])),
            saved["linear"] and np.array(saved["linear"]),
            saved["trend_penalty"],
            drift and Drift(tuple(drift["shares"]), tuple(drift["spans"]), drift["horizon"]),
            saved["cell_rows"],
            saved.get("cell_centres"),
        )

    @property
    def kernel(self) -> str:
        return self.terms[0].kernel

    def fit(self, X: Floats, y: Floats, monitor: Monitor | None = None) -> KELM:
        return KELM(self, *solve_design(self, X, y, monitor or Monitor())[0])

    def fit_leaving_out(self, X: Floats, y: Floats, copies: Ints, monitor: Monitor) -> tuple[KELM, Floats]:
        """For a design with cells: the model, and for each row what it would have predicted without that row.

        `copies` has a code for each row, shared by identical rows that are left out together.
        """
        solution, errors = solve_design(self, X, y, monitor, copies)
        return KELM(self, *solution), y - errors

    def parameters(self) -> dict[str, Any]:
        """Plain JSON values: C, sigma and kernel, then whatever else rebuilds the model."""
        leading = {"C": self.C, "sigma": self.sigma, "kernel": self.kernel}
        if self.cell_rows is None:
            return leading
        return leading | {
            "scaling": {"low": self.scaling.low.tolist(), "span": self.scaling.span.tolist()},
            "terms": [term.parameters() for term in self.terms],
            "linear": None if self.linear is None else self.linear.tolist(),
            "trend_penalty": self.trend_penalty,
            "drift": self.drift and asdict(self.drift),
            "cell_rows": self.cell_rows,
            "cell_centres": self.cell_centres,
        }


@dataclass(frozen=True, eq=False)
class KELM:
    """The base expert, plus on a large table the local experts, blended by their gates."""

    design: Design
    centres: Floats  # scaled rows
    base: Expert
    fitted_rows: int
    local: tuple[Expert, ...] = ()
    gates: Gates | None = None

    def predict(self, X: Floats) -> Floats:
        """For (n, columns) unscaled inputs."""
        predictions = np.empty(len(X))
        with single_threaded_blas():
            for batch in blocks(len(X), BATCH_VALUES // X.shape[1]):
                predictions[batch] = self.predict_scaled(self.design.scaling.apply(X[batch]))
        return predictions

    def predict_scaled(self, rows: Floats) -> Floats:
        everywhere = np.arange(len(rows)), np.ones(len(rows))
        shares = self.gates.share_out(self.design.places(rows)) if self.gates else []
        tasks = [
            (expert, served[block], say[block])
            for expert, (served, say) in zip((self.base, *self.local), (everywhere, *shares), strict=True)
            for block in blocks(len(served), TASK_ROWS)
        ]
        terms, sigma = self.design.terms, self.design.sigma
        answers = in_parallel(lambda task: task[0].predict(terms, sigma, self.centres, rows[task[1]]), tasks)
        predictions = np.zeros(len(rows))
        for (_, served, say), answer in zip(tasks, answers, strict=True):
            predictions[served] += say * answer
        return predictions

    def describe(self) -> str:
        """What the model is, in a sentence or two for an engineer."""
        design, rows = self.design, f"{self.fitted_rows:,} rows"
        *others, last = [KERNELS[term.kernel].label for term in design.terms]
        kernel = f"a blend of the {', '.join(others)} and {last} kernels" if others else f"the {last} kernel"
        if self.local:
            size = round(float(np.median([len(expert.centres) for expert in self.local])), -1)
            each = (
                f"fitted to about {design.cell_rows:,} neighbouring rows with {size:,.0f} centres"
                if design.cell_centres
                else f"solved exactly on about {size:,.0f} neighbouring rows"
            )
            text = (
                f"{len(self.local):,} overlapping local KELMs with {kernel}, each {each} and blended at the "
                f"borders. Together they use all {rows}, which are too many for one exact solve."
            )
        elif len(self.base.centres) < self.fitted_rows:
            text = (
                f"One KELM with {kernel} on {len(self.base.centres):,} centres, fitted to all {rows}, "
                "which are too many for one exact solve."
            )
        else:
            text = f"One KELM with {kernel}, solved exactly on {rows}."
        if design.terms[0].warp:
            text += " Each input has a weight and a scale learnt from the data."
        if design.trend_penalty is not None:
            text += " A linear model comes first, and takes over away from the data."
        elif design.linear is not None:
            text += " A linear part carries the trend beyond the data."
        return text + (" The fit allows for slow drift." if design.drift else "")
