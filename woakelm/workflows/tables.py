"""A result as small tables, which the page, the report, the workbook and the terminal all show."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple

import pandas as pd

from woakelm.data.dataset import LogEntry
from woakelm.data.timing.clock import duration
from woakelm.evaluation.metrics import Metrics, rounded
from woakelm.evaluation.scores import BASELINE_NAMES, PART_NAMES
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.result import FITNESS_NAMES, TuneResult

METRIC_COLUMNS = ["RMSE", "MAE", "R²", "MAPE (%)", "Largest error (%)"]


def number(value: object) -> str:
    """A cell for people: four significant digits, and no exponent for everyday sizes."""
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
    return "" if value != value else rounded(value)


def metric_table(heading: str, metrics: Mapping[str, Metrics | None]) -> pd.DataFrame:
    rows = [(name, *astuple(scores)) for name, scores in metrics.items() if scores]
    table = pd.DataFrame(rows, columns=[heading, *METRIC_COLUMNS]).astype(
        dict.fromkeys(METRIC_COLUMNS, float)
    )
    table[METRIC_COLUMNS[-2:]] *= 100
    return table


def scores_table(result: TuneResult) -> pd.DataFrame:
    names = {part: f"{name} ({len(result.rows.pairs(part)[0]):,})" for part, name in PART_NAMES.items()}
    return metric_table("Rows", {names[part]: scores for part, scores in result.scores.metrics.items()})


def baselines_table(result: TuneResult) -> pd.DataFrame:
    rivals = {BASELINE_NAMES[name]: scores for name, scores in result.scores.baselines.items()}
    ours = {"This KELM": result.scores.metrics["test"]}
    if rivals:
        ours["Without bias correction"] = result.scores.uncorrected
    return metric_table("On the test rows", ours | rivals)


def delays_table(result: TuneResult) -> pd.DataFrame:
    lags, rows = result.predictor.preparation.lags, []
    for item in lags.inputs if lags and result.profiles else ():
        assert lags
        (main, *others), profile = item.taps, result.profiles[item.name]
        how = (
            "Set" if item.name in lags.settings.delays else "Found" if profile.is_clear else "No clear delay"
        )
        smoothing = duration(main.count, lags.step) if main.count > 1 else ""
        further = ", ".join(duration(delay, lags.step) for delay in sorted({tap.delay for tap in others}))
        rows.append((item.name, duration(main.delay, lags.step), main.delay, how, smoothing, further))
    return pd.DataFrame(rows, columns=["Input", "Delay", "Steps", "How", "Smoothed over", "Also read at"])


def time_facts(model: Predictor) -> dict[str, str]:
    """What the model knows of the past, in words."""
    if (lags := model.preparation.lags) is None:
        return {}
    settings, step, facts = lags.settings, lags.step, {}
    if settings.horizon:
        calendar = f", and the {' and '.join(lags.cycles).lower()}" if lags.cycles else ""
        facts["Forecast"] = (
            f"{duration(settings.horizon, step)} ahead, from values at least that old{calendar}"
        )
    if any(lags.delays.values()):
        facts["Delays"] = ", ".join(f"{name}: {duration(delay, step)}" for name, delay in lags.delays.items())
    if lags.past:
        oldest = max(tap.reach for tap in lags.past.taps)
        facts["The target's past"] = (
            f"Known after {duration(settings.wait, step)}"
            + (f", and used back to {duration(oldest, step)}" if oldest > settings.wait else "")
            + (". The KELM models the change since the last known value." if lags.past.is_anchor else ".")
        )
    if model.correction:
        known = f"after {duration(settings.wait, step)}" if settings.wait else "from the next row on"
        facts["Bias correction"] = f"A filtered offset follows the true values, which count as known {known}."
    if lags.reach:
        facts["History needed"] = f"{duration(lags.reach, step)} without a gap or a shutdown"
    return facts


def cleaning_table(log: Iterable[LogEntry]) -> pd.DataFrame:
    rows = [(entry.action, entry.column or "", entry.count, entry.reason) for entry in log]
    return pd.DataFrame(rows, columns=["What", "Column", "Count", "Why"])


def run_facts(result: TuneResult) -> dict[str, str]:
    """The settings and the model, in an engineer's words."""
    search, kelm, counts = result.settings.search, result.predictor.kelm, result.rows.counts()
    parameters, (log_c, log_sigma) = kelm.design.parameters(), result.trace.bounds[:2].tolist()
    facts = {
        "File": f"{result.source.name} ({result.source.rows:,} rows)",
        "Target": result.predictor.target_label,
        "Inputs": ", ".join(item.name for item in result.predictor.preparation.inputs) or "None",
        **time_facts(result.predictor),
        "Model": kelm.describe(),
        "C": number(parameters["C"]),
        "σ": number(parameters["sigma"]),
        "Split": f"{'In time order' if result.split == 'time' else 'Random'}: "
        + ", ".join(f"{count:,} {PART_NAMES[part].lower()}" for part, count in counts.items() if count)
        + " rows",
        "Validation": FITNESS_NAMES[result.fitness].capitalize(),
        "Search": f"{OPTIMIZER_NAMES[search.optimizer]}, {search.preset} preset, population {search.whales}, "
        f"{result.trace.iterations} iterations, seed {search.seed}",
        "Bounds": f"log C from {log_c[0]:.3g} to {log_c[1]:.3g}, "
        f"log σ from {log_sigma[0]:.3g} to {log_sigma[1]:.3g}",
    }
    if dropped := result.dropped:
        facts["Input selection"] = (
            f"Dropped {', '.join(dropped.names) or 'none'}. Validation RMSE went from "
            f"{number(dropped.rmse_before)} to {number(dropped.rmse_after)}."
        )
    if result.settings.refit_all:
        facts["Refit"] = "Refitted on all rows after the test. The scores are those of the test."
    if result.notes:
        facts["Notes"] = " ".join(result.notes)
    return {**facts, "Data fingerprint (SHA-256)": result.source.fingerprint}


def facts_table(facts: Mapping[str, str]) -> pd.DataFrame:
    return pd.DataFrame(facts.items(), columns=["Item", "Value"])


def scores_note(result: TuneResult) -> str:
    note, coverage = result.scores.percentages.describe(), result.scores.coverage
    return note if coverage is None else f"{note} The 90% intervals hold {coverage:.0%} of the test rows."


def side_by_side(results: Mapping[str, TuneResult]) -> pd.DataFrame:
    """A column for each named run."""
    columns = {}
    for name, result in results.items():
        scores = {
            f"{PART_NAMES[part]} {heading}": number(value)
            for part, metrics in result.scores.metrics.items()
            if metrics
            for heading, value in (("RMSE", metrics.rmse), ("R²", metrics.r2))
        }
        columns[name] = {"Verdict": result.diagnosis.headline, **scores, **run_facts(result)}
    return pd.DataFrame(columns).rename_axis("Run").reset_index()
