"""From training rows to the lags that a model is given."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.columns import find_column, match_column
from woakelm.data.dataset import DelayProfile
from woakelm.data.preparation import Input
from woakelm.data.timing.additive import Target
from woakelm.data.timing.delays import (
    MOST_MODELLED,
    Candidate,
    Effect,
    averages,
    extra_taps,
    main_effects,
    smoothings,
)
from woakelm.data.timing.lags import LaggedInput, Lags
from woakelm.data.timing.offers import HARMLESS, USEFUL, Offers
from woakelm.data.timing.sample import Sample
from woakelm.data.timing.settings import TimeSettings
from woakelm.data.timing.stops import Watch
from woakelm.data.timing.taps import Tap
from woakelm.data.timing.training import Training

FORECAST_LAG = 12  # the longest delay of a forecast's inputs, if none is given
LAB_WINDOW = 12
MOST_JUDGED = 24  # inputs
MOST_CATEGORIES = 8


@dataclass(frozen=True, eq=False)
class Learnt:
    lags: Lags
    profiles: dict[str, DelayProfile]  # empty if there was no choice of delay
    error: float  # of the sum of curves in cross-validation, as a share of the target's variance


def unlearnt(settings: TimeSettings, step: int | None, cleaning: CleaningSettings, target: str) -> Lags:
    """Lags that know only what the user has said. A rule on the target would give the target away."""
    exclusions = CleaningSettings(
        periods=cleaning.periods,
        row_ranges=cleaning.row_ranges,
        rules=tuple(rule for rule in cleaning.rules if find_column([target], rule.column) is None),
        censored=cleaning.censored,
        keep_shutdowns=cleaning.keep_shutdowns,
    )
    return Lags(settings, step, False, exclusions=exclusions)


def learn_lags(training: Training, insisted: Collection[str] = ()) -> Learnt:
    """An input may be left out if delays are sought, unless it is `insisted` on or its delay is set."""
    settings, inputs = training.lags.settings, training.plain.inputs
    names, lead = [item.name for item in inputs], settings.lead
    given = {match_column(names, name, "delayed input"): it - lead for name, it in settings.delays.items()}
    delays, shapes, span = _search_space(training, max(given.values(), default=0))
    sample = Sample.draw(training, span)
    candidates = {
        it.name: _candidate(training, sample, it, delays, shapes, given.get(it.name)) for it in inputs
    }
    effects, target = main_effects(candidates, sample.target)

    offers = Offers(training, sample)
    taps, blocks = _taps_and_terms(effects, {} if settings.window else candidates, offers, target)
    firm = {name for name in names if name in insisted or name in given or not (lead or len(delays) > 1)}
    kept, error = _kept(offers, effects, blocks, firm, is_forecast=lead > 0)
    lags = replace(
        training.lags,
        inputs=tuple(_lagged(item, taps[item.name], lead) for item in inputs if item.name in kept),
        past=offers.past(kept),
        cycles=offers.cycles(kept),
    )
    profiles = {
        name: DelayProfile(lead + it.delays, it.shares, lead + it.tap.delay, it.evidence > 0)
        for name, it in effects.items()
    }
    return Learnt(replace(lags, watch=_watch(training, lags)), profiles if len(delays) > 1 else {}, error)


def _search_space(training: Training, longest_given: int) -> tuple[range, tuple[Tap, ...], int]:
    """The delays and smoothings on offer, and the steps that they span."""
    settings = training.lags.settings
    longest, window, room = settings.max_lag, settings.window, max(0, training.affordable - settings.lead)
    if longest is not None:
        return (
            range(longest + 2 - (window or 1)),
            (Tap(0, window),) if window else smoothings(longest),
            longest,
        )
    longest = min(FORECAST_LAG, room) if settings.lead else 0
    shapes = smoothings(longest)
    if window or (training.table.lab and not settings.lead):
        shapes = (Tap(0, window),) if window else averages(min(LAB_WINDOW, room))
    averaged = max(shape.count for shape in shapes) - 1 if window or not longest else 0
    return range(longest + 1), shapes, max(longest, longest_given) + averaged


def _candidate(
    training: Training, sample: Sample, item: Input, delays: range, shapes: tuple[Tap, ...], given: int | None
) -> Candidate:
    def recall() -> Floats:
        return sample.recall([training.columns[name] for name in item.columns[:MOST_CATEGORIES]])

    delays = range(max(len(delays), (given or 0) + 1))
    return Candidate(recall, delays, shapes[:1] if item.kind == "text" else shapes, given)


def _taps_and_terms(
    effects: dict[str, Effect], open_to_more: dict[str, Candidate], offers: Offers, target: Target
) -> tuple[dict[str, list[Tap]], dict[str, Floats]]:
    """Each input's taps and, for the strongest, the columns by which it enters the sum of curves."""
    taps = {name: [effect.tap] for name, effect in effects.items()}
    blocks = {name: effects[name].terms for name in list(effects)[:MOST_JUDGED]}
    strong = {name: open_to_more[name] for name in list(effects)[:MOST_MODELLED] if name in open_to_more}
    known = [*offers.blocks.values(), *(blocks[name] for name in strong)]
    for name, tap, values in extra_taps(strong, known, target):
        if tap not in taps[name]:
            taps[name].append(tap)
            blocks[name] = np.column_stack([blocks[name], values])
    return taps, blocks


def _kept(
    offers: Offers, effects: dict[str, Effect], blocks: dict[str, Floats], firm: set[str], is_forecast: bool
) -> tuple[set[Hashable], float]:
    for name, block in blocks.items():
        price = USEFUL if is_forecast or effects[name].evidence <= 0 else HARMLESS
        offers.add(name, block, None if name in firm else price)
    kept, error = offers.prune(blocks)
    if is_forecast:
        return kept | firm, error
    partners = {other for name, effect in effects.items() if name in kept for other in effect.partners}
    unjudged = effects.keys() - blocks
    return kept | firm | partners | unjudged, error


def _lagged(item: Input, taps: list[Tap], lead: int) -> LaggedInput:
    moved = tuple(replace(tap, delay=lead + tap.delay) for tap in taps)
    return LaggedInput(item.name, dict.fromkeys(item.columns, item.fill), moved)


def _watch(training: Training, lags: Lags) -> Watch | None:
    if lags.exclusions.keep_shutdowns:
        return None
    history, columns = training.history, training.columns
    tags = {name: columns[name] for name in lags.delays if name in columns}
    working = np.flatnonzero(history.running[: training.places[-1] + 1])
    return Watch.learn(tags, history.clock.rows[working])
