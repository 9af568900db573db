"""Files of one size, from a plant on which nothing was designed."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.plant import TARGET, simulated_plant

INPUTS, SEED = 12, 2027
MOST_SHORTER_ROWS = 30_000
GRADE, OTHER_TARGET = "Grade", "Tag 12"
MAX_LAG = 30


@dataclass(frozen=True)
class Inputs:
    folder: Path
    plant: Path
    shorter: Path  # for the rarer kinds of run
    graded: Path  # as long as `shorter`, with a class as its target

    @classmethod
    def write(cls, folder, rows):
        folder.mkdir()
        inputs = cls(folder, *(folder / f"{name}.csv" for name in ("plant", "shorter", "graded")))
        frame = simulated_plant(rows, INPUTS, SEED)
        shorter = frame.tail(MOST_SHORTER_ROWS)
        grades = pd.qcut(shorter[TARGET], 3, ["low", "normal", "high"])
        frame.to_csv(inputs.plant, index=False)
        shorter.to_csv(inputs.shorter, index=False)
        shorter.drop(columns=TARGET).assign(**{GRADE: grades}).to_csv(inputs.graded, index=False)
        return inputs
