"""What must be left after cleaning for a model to be worth fitting."""

from woakelm.arrays import Floats
from woakelm.data.dataset import Part
from woakelm.data.inputs import Choice
from woakelm.data.ledger import Ledger
from woakelm.data.splits import SplitSettings
from woakelm.errors import DataError

FEWEST_ROWS = 10
FEWEST_TRAINING_ROWS = 5


def need_enough_rows(ledger: Ledger) -> None:
    count = int(ledger.in_use.sum())
    if count < FEWEST_ROWS:
        raise DataError(
            f"There are too few rows: {count} usable, and a model needs at least {FEWEST_ROWS}."
            f"{ledger.losses} Use a longer export, or a target and settings that leave more."
        )


def need_every_part(ledger: Ledger, split: SplitSettings) -> None:
    sizes = {Part.TRAIN: 1, Part.VALIDATION: split.validation_size, Part.TEST: split.test_size}
    for part in filter(sizes.get, Part):
        count = len(ledger.rows(part))
        if count < (FEWEST_TRAINING_ROWS if part == Part.TRAIN else 1):
            name = "training" if part == Part.TRAIN else part.name.lower()
            raise DataError(
                f"There are too few rows left for {name}: {count}.{ledger.losses} "
                "Use a longer export, or change the sizes of the split."
            )


def need_varying_target(target: str, y: Floats, classes: tuple[str, ...]) -> None:
    if len(y) == 0 or y.min() < y.max():
        return
    if classes:
        raise DataError(
            f"The target '{target}' has only one class ('{classes[int(y[0])]}') in the training rows. "
            "Use rows that hold at least two, or a random split if the file is sorted by class."
        )
    raise DataError(
        f"The target '{target}' is constant ({y[0]:g}) in the training rows, so nothing can be learnt. "
        "Pick another target, or a period in which it varies."
    )


def need_an_input(choice: Choice) -> None:
    if not choice.preparation.inputs:
        reasons = "".join(f" '{entry.column}' is {entry.reason}." for entry in choice.log[:5])
        raise DataError(f"There is no usable input.{reasons} Pick at least one input that varies.")
