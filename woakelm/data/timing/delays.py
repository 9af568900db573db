"""Finding each input's dead time and smoothing, with the other inputs' effects taken out."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.timing.additive import OWN_TERMS, Remainder, Target, curves, standardised
from woakelm.data.timing.taps import Tap

SWEEPS = 3
DECAYS = (0.7, 1.4, 2.5, 4.0, 7.0, 12.0, 20.0, 35.0, 60.0, 100.0)
WINDOWS = (2, 3, 4, 6, 8, 12)
MOST_SCANNED = 64  # delays scored in full; of more, the likeliest are picked first
MOST_MODELLED = 12  # inputs whose effects are taken out
PARTNERS = 3
MOST_EXTRA_TAPS = 8
LEAST_EXTRA_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Candidate:
    """An input, with delays counted from the newest row that is allowed."""

    recall: Callable[[], Floats]  # gives (samples, delays, plain columns), without blanks
    delays: range
    shapes: tuple[Tap, ...]  # the smoothings to choose from, the plainest first
    set_delay: int | None = None


@dataclass(frozen=True, eq=False)
class Effect:
    tap: Tap
    terms: Floats  # the columns by which it enters the sum of curves
    evidence: float  # above 0 if it is more than chance
    delays: Ints
    shares: Floats  # explained at each of `delays`
    promise: float = 0.0  # evidence that it scales the effect of another input
    partners: tuple[str, ...] = ()  # the inputs that multiply it in `terms`


def smoothings(longest: int) -> tuple[Tap, ...]:
    """None, first-order lags and moving averages, as far as they fit."""
    lags = [Tap(0, math.ceil(3 * decay) + 1, decay) for decay in DECAYS if decay <= (longest + 1) / 2]
    return Tap(0), *lags, *averages(longest)[2::2]


def averages(longest: int) -> tuple[Tap, ...]:
    return Tap(0), *(Tap(0, count) for count in WINDOWS if count <= longest + 1)


def main_effects(candidates: Mapping[str, Candidate], target: Target) -> tuple[dict[str, Effect], Target]:
    """Backfitting: each input in turn is fitted to what the others leave, the strongest first."""
    everything = target.remainder([])
    effects = {name: _scan(it, it.recall(), it.shapes[0], everything, {}) for name, it in candidates.items()}
    modelled: dict[str, Floats] = {}
    for _ in range(SWEEPS):
        before, shared = [effect.tap for effect in effects.values()], None
        for name in _strongest(effects):
            if modelled.pop(name, None) is not None or shared is None:
                shared = target.remainder(modelled.values())
            others = [other for other in _strongest(effects) if other != name][:PARTNERS]
            partners = {
                other: np.tanh(effects[other].terms[:, 0] / 2)
                for other in others
                if max(effects[other].evidence, effects[other].promise) > 0
            }
            effects[name] = _fit(candidates[name], effects[name].tap, shared, partners)
            if effects[name].evidence > 0 and len(modelled) < MOST_MODELLED:
                modelled[name], shared = effects[name].terms, None
        earlier, target = target, target.given(modelled.values())
        is_settled = before == [effect.tap for effect in effects.values()]
        if is_settled and abs(target.lingering - earlier.lingering) < 0.1:
            break
    return {name: effects[name] for name in _strongest(effects)}, target


def extra_taps(
    candidates: Mapping[str, Candidate], known: Sequence[Floats], target: Target
) -> list[tuple[str, Tap, Floats]]:
    """Further taps, for as long as they explain much: a second path, or a response of another shape."""
    offers, columns = [], []
    for name, candidate in candidates.items():
        if (
            candidate.set_delay is None
            and len(candidate.delays) > 1
            and (past := candidate.recall()).shape[2] == 1
        ):
            delays = _likeliest(candidate, past, target.remainder(known), 0)
            taps = [_at(shape, delay, past) for shape in candidate.shapes[::2] for delay in delays]
            offers += [(name, tap) for tap in taps]
            columns.append(standardised(_tapped(past, taps)))
    if not offers:
        return []
    values, remainder = np.hstack(columns), target.given(known).remainder(known)
    white, errors, chosen = remainder.target.whitened(values), remainder.errors, []
    floor = 1e-6 * np.einsum("ij,ij->j", white, white) + 1e-300
    white -= remainder.basis @ (remainder.basis.T @ white)
    least = max(LEAST_EXTRA_SHARE, (np.log(len(errors)) + 2 * np.log(len(offers))) / len(errors))
    for _ in range(MOST_EXTRA_TAPS):
        gains = (errors @ white) ** 2 / (np.einsum("ij,ij->j", white, white) + floor)
        best = int(gains.argmax())
        if gains[best] <= least * (errors @ errors + 1e-6 * len(errors) * target.y.var()):
            break
        chosen.append((*offers[best], values[:, best]))
        direction = white[:, best] / np.linalg.norm(white[:, best])
        errors, white = (
            errors - direction * (direction @ errors),
            white - np.outer(direction, direction @ white),
        )
    return chosen


def _strongest(effects: Mapping[str, Effect]) -> list[str]:
    return sorted(effects, key=lambda name: -max(effects[name].evidence, effects[name].promise or -math.inf))


def _fit(candidate: Candidate, last: Tap, remainder: Remainder, partners: Mapping[str, Floats]) -> Effect:
    past = candidate.recall()
    shape = next((it for it in candidate.shapes if _at(it, last.delay, past) == last), candidate.shapes[0])
    effect = _scan(candidate, past, shape, remainder, partners, last.delay)
    if effect.evidence > -np.log(len(past)) and len(candidate.shapes) > 1:
        better, delay = _best_shape(candidate, past, effect.tap, remainder, partners)
        if better != shape:
            effect = _scan(candidate, past, better, remainder, partners, delay)
    if effect.evidence > 0 or candidate.set_delay is not None:
        return effect
    scaling = _scan(candidate, past, candidate.shapes[0], remainder.sizes(), {})
    promise = max(scaling.evidence - np.log(len(past)), 0.0)  # sizes of errors are skewed, and feign more
    tap = scaling.tap if promise else _at(candidate.shapes[0], 0, past)
    line = standardised(past[:, tap.delay])
    return replace(effect, tap=tap, terms=line, promise=float(promise), partners=())


def _scan(
    candidate: Candidate,
    past: Floats,
    shape: Tap,
    remainder: Remainder,
    partners: Mapping[str, Floats],
    near: int = 0,
) -> Effect:
    """The best delay for one smoothing."""
    delays = _likeliest(candidate, past, remainder, near)
    taps = [_at(shape, delay, past) for delay in delays]
    terms = _terms(past, taps, partners)
    shares = remainder.shares(terms)
    evidence = remainder.evidence(shares) - 2 * np.log(len(candidate.delays))
    best = int(evidence.max(axis=1).argmax())
    if candidate.set_delay is not None:
        best = delays.index(candidate.set_delay)
    size = int(evidence[best].argmax())
    used = terms[:, best, : size + 1].copy()
    effect = Effect(taps[best], used, float(evidence[best, size]), np.array(delays), shares[:, size])
    products = max(0, size + 1 - OWN_TERMS) if past.shape[2] == 1 else 0
    return replace(effect, partners=tuple(partners)[:products])


def _best_shape(
    candidate: Candidate, past: Floats, tap: Tap, remainder: Remainder, partners: Mapping[str, Floats]
) -> tuple[Tap, int]:
    """More smoothing goes with a shorter dead time, so each is tried around the same mean age."""
    age, offers = float(tap.weights @ np.array(tap.lags)), []
    for shape in candidate.shapes:
        own = float(_at(shape, tap.delay, past).weights @ np.arange(_at(shape, tap.delay, past).count))
        around = np.round(age - own + np.arange(-2, 3) * max(1, own / 5)).astype(int)
        delays = set(np.clip([*around, tap.delay], 0, candidate.delays[-1]).tolist())
        offers += [(shape, it) for it in (sorted(delays) if candidate.set_delay is None else [tap.delay])]
    taps = [_at(shape, delay, past) for shape, delay in offers]
    evidence = remainder.evidence(remainder.shares(_terms(past, taps, partners))).max(axis=1)
    evidence -= np.log(len(past)) * np.array([shape != candidate.shapes[0] for shape, _ in offers])
    return offers[int(evidence.argmax())]


def _likeliest(candidate: Candidate, past: Floats, remainder: Remainder, near: int) -> list[int]:
    """All delays or, of many, an even spread with those that stand out alone and those `near` the last."""
    delays = candidate.delays
    if len(delays) <= MOST_SCANNED:
        return list(delays)
    line = standardised(past[:, : len(delays), 0])
    scores = sum(
        (remainder.errors @ standardised(remainder.target.whitened(it))) ** 2 for it in (line, np.abs(line))
    )
    spread = np.linspace(0, len(delays) - 1, MOST_SCANNED // 2).astype(int).tolist()
    picked = {
        *spread,
        *np.argsort(scores)[-16:].tolist(),
        *range(near - 8, near + 9),
        candidate.set_delay or 0,
    }
    return sorted(delay for delay in picked if delay in delays)


def _at(shape: Tap, delay: int, past: Floats) -> Tap:
    """A smoothing moved to a delay, and cut off at the oldest row allowed."""
    count = min(shape.count, past.shape[1] - delay)
    return Tap(delay, count, shape.decay if count > 1 else 0.0)


def _tapped(past: Floats, taps: Sequence[Tap], column: int = 0) -> Floats:
    weights = np.zeros((past.shape[1], len(taps)))
    for place, tap in enumerate(taps):
        weights[tap.delay : tap.reach + 1, place] = tap.weights
    return np.ascontiguousarray(past[:, :, column]) @ weights


def _terms(past: Floats, taps: Sequence[Tap], partners: Mapping[str, Floats]) -> Floats:
    if past.shape[2] == 1:
        return curves(_tapped(past, taps), list(partners.values()))
    return np.stack([standardised(_tapped(past, taps, column)) for column in range(past.shape[2])], -1)
