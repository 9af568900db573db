"""What is worked out from a result, a table or a dataset is worked out once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Value = TypeVar("Value")

MOST_FOR_A_RECORD = 200
_values: WeakKeyDictionary[object, dict[Hashable, object]] = WeakKeyDictionary()


def kept(work: Callable[..., Value], record: Any, *choices: Hashable) -> Value:
    """`work(record, *choices)`, remembered for as long as the record lives.

    `work` is a named function, since a lambda is new on every run. Neither the choices nor the value may
    hold the record, which would then live for ever.
    """
    values = _values.setdefault(record, {})
    if (question := (work, choices)) not in values:
        if len(values) >= MOST_FOR_A_RECORD:
            del values[next(iter(values))]
        values[question] = work(record, *choices)
    return cast("Value", values[question])
