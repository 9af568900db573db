"""The verdict on a model, in plain words, with its evidence and its remedy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from woakelm.arrays import Floats
from woakelm.evaluation.metrics import Metrics, rmse, rounded
from woakelm.evaluation.scores import ScoredRows, Scores
from woakelm.evaluation.surroundings import Surroundings

Verdict = Literal["good", "overfit", "underfit", "drift", "no_signal"]

CLEARLY_BETTER = 0.85  # times the RMSE
FAR_ABOVE = 1.5
FAR_WORSE = 2.0
GOOD = 0.25  # a share of the variance left unexplained
LARGE = 0.3  # an RMSE above this share of the mean's


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    headline: str
    evidence: tuple[str, ...]
    advice: tuple[str, ...]
    caveats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    rows: ScoredRows
    scores: Scores
    surroundings: Surroundings
    ordered: bool
    target: str
    unit: str

    @property
    def test(self) -> Metrics | None:
        return self.scores.metrics["test"]

    def amount(self, value: float) -> str:
        return f"{rounded(value, 3)} {self.unit}".strip()

    def root(self, square: float) -> str:
        return self.amount(square**0.5)


def diagnose(case: Case) -> Diagnosis:
    """The first verdict that applies."""
    return _misfit(case) or _drift(case) or _no_signal(case) or _good(case)


def is_poor(case: Case, diagnosis: Diagnosis) -> bool:
    """Anything short of a good fit."""
    error, mean = _errors(case)
    return diagnosis.verdict != "good" or error**2 >= GOOD * mean**2


def _misfit(case: Case) -> Diagnosis | None:
    """Overfit or underfit. A gap alone proves nothing: something else must validate clearly better."""
    around = case.surroundings
    chosen, other = around.chosen, around.best_tried
    better = min(other.validation_error, around.linear_error)
    if better > CLEARLY_BETTER**2 * chosen.validation_error:
        return None
    is_linear = around.linear_error < other.validation_error
    rival = "A linear model" if is_linear else f"C = {10**other.log_c:.3g} with σ = {10**other.log_sigma:.3g}"
    evidence = (
        f"RMSE is {case.root(chosen.train_error)} on the training rows and "
        f"{case.root(chosen.validation_error)} on the validation rows.",
        f"{rival} validates clearly better, at {case.root(better)}.",
    )
    reach = (
        "The auto preset has a linear part, which suits these rows."
        if is_linear
        else f"Let the bounds take in log C = {other.log_c:.3g} and log σ = {other.log_sigma:.3g}."
    )
    if chosen.validation_error > FAR_ABOVE**2 * chosen.train_error:
        if is_linear or other.log_c < chosen.log_c or other.log_sigma > chosen.log_sigma:
            headline = "Overfit: the model follows its training rows closely and misses on others."
            return Diagnosis(
                "overfit", headline, evidence, ("Smooth it with a lower C or a larger σ.", reach)
            )
    elif chosen.validation_error > LARGE**2 * around.mean_error:
        headline = "Underfit: the model is too stiff to follow even its training rows."
        return Diagnosis("underfit", headline, evidence, ("Let it fit harder with a higher C.", reach))
    return None


def _drift(case: Case) -> Diagnosis | None:
    validation, test = case.scores.metrics["validation"], case.test
    if not (case.ordered and validation and test and _beats_mean(case, "validation")):
        return None
    elsewhere = float(case.rows.extrapolating[case.rows.of("test")].mean())
    mean = case.scores.baselines["mean"].rmse
    worse = test.rmse / max(validation.rmse, 1e-300)
    has_failed = worse > FAR_WORSE or (worse > 1.25 and elsewhere > 0.5) or (worse > 1 and test.rmse > mean)
    if not has_failed or test.rmse < 0.1 * min(mean, float(case.rows.actual[case.rows.of("train")].std())):
        return None
    evidence = [
        f"RMSE was {case.amount(validation.rmse)} in validation and {case.amount(test.rmse)} on the later "
        f"test rows, where always saying the mean scores {case.amount(mean)}."
    ]
    if elsewhere >= 0.1:
        evidence.append(f"{elsewhere:.0%} of the test rows lie where the model has seen no data.")
    advice = (
        "Look for what changed: feed, season, fouling or a recalibrated instrument. Add it as an input.",
        "Refit on all rows before use, so that the model knows the newest conditions, and retune often.",
    )
    headline = "Drift between periods: the model fitted the earlier rows, but the plant has since moved."
    return Diagnosis("drift", headline, tuple(evidence), advice)


def _no_signal(case: Case) -> Diagnosis | None:
    if _beats_mean(case, "validation", "test") or _beats_mean(case, "test"):
        return None
    rows, predicted = case.rows.pairs(part := case.rows.judged_part)
    actual = case.rows.actual[rows]
    evidence = (
        f"RMSE on the {part} rows is {case.amount(rmse(actual, predicted))}; always saying the mean scores "
        f"{case.amount(rmse(actual, _running_mean(case)[rows]))}. Over all held-out rows, no gain is "
        "larger than chance.",
    )
    advice = ("Check the target, and add the inputs that drive it, or more rows. More tuning will not help.",)
    headline = f"Nothing learnt: these inputs predict {case.target} no better than its mean does."
    return Diagnosis("no_signal", headline, evidence, advice)


def _errors(case: Case) -> tuple[float, float]:
    """The RMSE of the model and of the mean, on the judged rows."""
    rows, predicted = case.rows.pairs(case.rows.judged_part)
    actual = case.rows.actual[rows]
    return rmse(actual, predicted), rmse(actual, _running_mean(case)[rows])


def _good(case: Case) -> Diagnosis:
    part, (error, mean) = case.rows.judged_part, _errors(case)
    rows = case.rows.pairs(part)[0]
    unexplained = (error / mean) ** 2 if mean else 1.0
    grade = "Good fit" if unexplained < GOOD else "Fair fit" if unexplained < 0.6 else "Weak fit"
    where = "on rows that it has never seen" if case.test else "in validation"
    evidence = [f"Always saying the mean scores {case.amount(mean)} on the same {len(rows):,} {part} rows."]
    if not case.test:
        evidence.append("No test rows were kept. Validation steered the search, so it may flatter a little.")
    advice = () if unexplained < 0.6 else ("Much is left unexplained. Look for inputs that are missing.",)
    headline = f"{grade}: the model predicts {case.target} with an RMSE of {case.amount(error)} {where}."
    return Diagnosis("good", headline, tuple(evidence), advice)


def _running_mean(case: Case) -> Floats:
    """What the mean baseline says for each row: in time order, it knows only the rows fitted before it."""
    rows = case.rows
    means = np.full(len(rows.actual), rows.actual[rows.of("train")].mean())
    if case.ordered and not rows.of("validation").any():
        # Walking forward, a model is some way behind the row that it predicts.
        known = np.maximum(np.arange(len(means)) - len(means) // 10, 0)
        means = (np.cumsum(rows.actual) / np.arange(1, len(means) + 1))[known]
    means[rows.of("test")] = rows.actual[~rows.of("test")].mean()
    return means


def _beats_mean(case: Case, *parts: str) -> bool:
    """By more than chance, row for row, and by enough to matter."""
    rows, predicted = (np.concatenate(values) for values in zip(*map(case.rows.pairs, parts), strict=True))
    if len(rows) < 2:
        return False
    actual = case.rows.actual[rows]
    mean_squares = (actual - _running_mean(case)[rows]) ** 2
    gains = mean_squares - (actual - predicted) ** 2
    if gains.mean() > 0.75 * mean_squares.mean():  # one outlier, well predicted, would inflate the spread
        return True
    return bool(gains.mean() > max(2.5 * gains.std() / np.sqrt(len(gains)), 0.04 * mean_squares.mean()))
