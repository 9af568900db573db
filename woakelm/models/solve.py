"""Output weights of a KELM for one C."""

from collections.abc import Callable

import numpy as np
import scipy

from woakelm.arrays import Floats
from woakelm.errors import SettingsError
from woakelm.progress import Monitor

Kernel = Callable[[Floats, Floats], Floats]

PANEL = 384
FITTING = "Fitting the final model"


def solve_exact(kernel: Kernel, X: Floats, y: Floats, C: float, monitor: Monitor | None = None) -> Floats:
    """β = (I/C + K)⁻¹ y by a Cholesky factorisation in column panels.

    Beside one LAPACK call, panels need half the memory and leave the interpreter free to serve pages.
    """
    starts = range(0, len(X), PANEL)
    panels: list[Floats] = []  # columns of L, from the diagonal down
    for start in starts:
        if monitor:
            monitor.report(FITTING, start / len(X))
        panel = kernel(X[start:], X[start : start + PANEL])
        width = panel.shape[1]
        panel[np.diag_indices(width)] += 1 / C
        for earlier in panels:
            below = earlier[len(earlier) - len(panel) :]
            panel -= below @ below[:width].T
        diagonal = cholesky(panel[:width], C)
        panel[:width] = diagonal
        panel[width:] = scipy.linalg.solve_triangular(
            diagonal, panel[width:].T, lower=True, check_finite=False
        ).T
        panels.append(panel)

    beta = np.array(y, dtype=float)
    for start, panel in zip(starts, panels, strict=True):
        end = start + PANEL
        beta[start:end] = scipy.linalg.solve_triangular(panel[:PANEL], beta[start:end], lower=True)
        beta[end:] -= panel[PANEL:] @ beta[start:end]
    for start, panel in zip(starts[::-1], panels[::-1], strict=True):
        end = start + PANEL
        remainder = beta[start:end] - panel[PANEL:].T @ beta[end:]
        beta[start:end] = scipy.linalg.solve_triangular(panel[:PANEL], remainder, lower=True, trans="T")
    return beta


def cholesky(matrix: Floats, C: float) -> Floats:
    try:
        return np.linalg.cholesky(matrix).astype(float, copy=False)
    except np.linalg.LinAlgError:
        raise SettingsError(
            f"With C = {C:.3g} the kernel matrix is too ill-conditioned to solve. Lower C or its upper bound."
        ) from None


def solve_factored(factor: Floats, y: Floats) -> Floats:
    """(L Lᵀ)⁻¹ y. SciPy would copy L, but not its transpose."""
    solution: Floats = scipy.linalg.cho_solve((factor.T, False), y, check_finite=False)
    return solution


def invert_lower(factor: Floats) -> Floats:
    """Invert a lower triangle in place, by matrix products, which unlike SciPy's LAPACK let threads run."""
    half = len(factor) // 2
    if half < 32:
        factor[:] = scipy.linalg.lapack.dtrtri(factor, lower=1)[0]
    else:
        first, second = invert_lower(factor[:half, :half]), invert_lower(factor[half:, half:])
        factor[half:, :half] = -second @ (factor[half:, :half] @ first)
    return factor
