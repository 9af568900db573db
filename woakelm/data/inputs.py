"""Choose the inputs and learn their preparation, from training rows alone."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.categories import classes_in, count_labels, encode, why_not_classes
from woakelm.data.cleaning import CleaningSettings, suspects
from woakelm.data.cleaning.sequences import as_index, present, thinned
from woakelm.data.cleaning.values import learn_rules
from woakelm.data.columns import find_column, labels, match_column, time_order
from woakelm.data.dataset import DelayProfile, LogEntry
from woakelm.data.preparation import Input, Preparation
from woakelm.data.table import Conventions, Table
from woakelm.errors import DataError

# A default input may be this blank. Dropping its blank rows costs more than filling them.
MOST_BLANK = {"auto": 0.5, "fill": 0.5, "drop": 0.25}


@dataclass(frozen=True)
class Roles:
    """The part that each column plays, under the table's own names."""

    target: str
    is_class: bool
    group: str | None
    offered: tuple[Input, ...]  # not yet judged or learnt
    insisted: frozenset[str]  # those of them that the user asked for by name
    target_is_held: bool = False


@dataclass(frozen=True)
class Choice:
    preparation: Preparation
    log: tuple[LogEntry, ...]  # the columns left out
    near_copies: tuple[str, ...]
    profiles: dict[str, DelayProfile] = field(default_factory=dict)


def assign_roles(
    table: Table,
    target: str,
    features: tuple[str, ...] | None,
    group: str | None,
    settings: CleaningSettings,
    is_class: bool = False,
) -> Roles:
    names = list(table.frame.columns)
    target = match_column(names, target, "target")
    _check_target(table, target, is_class)
    group = None if group is None else match_column(names, group, "group column")
    if group == target:
        raise DataError(f"'{target}' is the target, so it cannot be the group column too. Pick another.")
    derived = _derived_inputs(table, target, settings)
    if features is None:
        insisted = {find_column(names, name) or name for name in settings.keep_columns}
        barred = {group, *(find_column(names, name) for name in settings.never_inputs)}
        wanted = (set(names) - barred | insisted) - {target, table.time_column}
    else:
        known = [*names, *(item.name for item in derived)]
        wanted = insisted = {match_column(known, name, "input") for name in features}
        _check_inputs(table, target, wanted)
    numeric = set(table.number_columns)
    columns = [
        Input(name, "number" if name in numeric else "text", (name,)) for name in names if name in wanted
    ]
    return Roles(
        target, is_class, group, (*columns, *derived), frozenset(insisted | {item.name for item in derived})
    )


def _check_target(table: Table, target: str, is_class: bool) -> None:
    if target == table.time_column:
        raise DataError(f"The target '{target}' is the time column. Pick another column.")
    if is_class and (reason := why_not_classes(table, target)):
        raise DataError(
            f"The target '{target}' {reason}. Pick a column of classes, or use Tune for a quantity."
        )
    if not is_class and target not in table.number_columns:
        examples = ", ".join(f"'{text[:30]}'" for text in labels(table, target)[1][:3])
        raise DataError(
            f"The target '{target}' holds text ({examples}), not numbers. "
            "Pick a numeric column or, for classes, use Classify (woakelm vote)."
        )


def _check_inputs(table: Table, target: str, inputs: set[str]) -> None:
    if target in inputs:
        raise DataError(f"'{target}' is the target, so it cannot be an input too. Remove it from the inputs.")
    if table.time_column in inputs:
        raise DataError(f"'{table.time_column}' is the time column, so it cannot be an input. Remove it.")


def _derived_inputs(table: Table, target: str, settings: CleaningSettings) -> list[Input]:
    inputs: dict[str, Input] = {}
    for added in settings.derived:
        left, right = (
            match_column(table.number_columns, name, "numeric column") for name in (added.left, added.right)
        )
        name = str(replace(added, left=left, right=right))
        if target in (left, right):
            raise DataError(f"The added input '{name}' is made from the target and gives it away. Remove it.")
        if name in table.frame.columns:
            raise DataError(f"The file already has a column '{name}'. Remove the added input of that name.")
        inputs[name] = Input(name, added.operation, (left, right))
    return list(inputs.values())


def choose_inputs(
    table: Table, roles: Roles, rows: Ints, settings: CleaningSettings, carry_forward: bool = False
) -> Choice:
    """Judge each offered input on `rows`, which are in time order. The choice may hold no input."""
    classes = classes_in(table, roles.target, rows) if roles.is_class else ()
    codes = encode(table, roles.target, classes)[0][rows].astype(np.float64) if roles.is_class else None
    rules = learn_rules(table, roles.target, rows, settings, codes)
    index = as_index(rows)
    y = rules[roles.target].read(table, roles.target)[index] if codes is None else codes
    places = np.argsort(time_order(table), kind="stable")[rows]
    inputs, log, near_copies, counters = [], [], [], []
    for item in roles.offered:
        if item.kind == "text":
            item, values = _with_categories(item, table, rows)
        else:
            values = item.values(table, rules)[index]
        if unusable := suspects.why_unusable(values):
            log.append(LogEntry("column left out", f"{unusable} in the training rows", item.name))
            continue
        if item.kind != "text":
            item = replace(item, fill=float(np.median(thinned(present(values)))))
        if item.name not in roles.insisted:
            is_date = item.name in table.date_parts
            doubt = "a part of the date" if is_date else _doubt(item, values, y, settings, roles.is_class)
            if not doubt and item.kind == "number":
                doubt = suspects.why_counter(item.name, values, places, table.time_column is not None)
                counters += [item] if doubt else []
            if doubt:
                log.append(LogEntry("column left out", doubt, item.name, undo="keep_columns"))
                continue
        inputs.append(item)
        if item.kind != "text" and abs(suspects.correlation(values, y)) >= suspects.NEAR_COPY:
            near_copies.append(item.name)
    if len(roles.offered) == 1 and counters:  # a curve y(x) sampled at x = 1, 2, 3
        inputs, log = counters, []
    everything = Preparation(
        roles.target,
        tuple(table.frame.columns),
        tuple(inputs),
        rules,
        carry_forward,
        classes,
        roles.target_is_held,
        conventions=table.understood.conventions,
        lab_conventions=table.lab.conventions if table.lab else Conventions(),
    )
    return Choice(everything.keep(item.name for item in inputs)[0], tuple(log), tuple(near_copies))


def _doubt(item: Input, values: Floats, y: Floats, settings: CleaningSettings, is_class: bool) -> str | None:
    blank = np.count_nonzero(np.isnan(values)) / len(values)
    if blank > MOST_BLANK[settings.blanks]:
        return f"{blank:.0%} blank"
    if is_class and suspects.is_relabelling(values, y):
        return "the target under other labels"
    if item.kind == "text":
        return suspects.why_not_categories(values)
    return "an exact rescaling of the target" if suspects.is_rescaling(values, y) else None


def _with_categories(item: Input, table: Table, rows: Ints) -> tuple[Input, Floats]:
    """The input with its commonest categories, and a number for the label in each of `rows`."""
    commonest = count_labels(table, item.name, rows).most_common(suspects.MOST_CATEGORIES)
    categories = tuple(sorted(label for label, _ in commonest))
    codes = encode(table, item.name, categories)[0][rows]
    return replace(item, categories=categories), np.where(codes < 0, np.nan, codes)
