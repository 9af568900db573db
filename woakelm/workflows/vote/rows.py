"""From a table to the rows of a vote."""

from dataclasses import replace

import numpy as np

from woakelm.data.classes import prepare_classes
from woakelm.data.dataset import Dataset, Part
from woakelm.data.table import Table
from woakelm.workflows.vote.settings import VoteSettings


def classes_for(table: Table, settings: VoteSettings, test_table: Table | None = None) -> Dataset:
    """Its classes are those that have training rows. Any other label comes after them."""
    split, seed = replace(settings.split, validation_size=0.0), settings.voting.seed
    data = prepare_classes(
        table, settings.target, settings.features, settings.cleaning, split, seed, test_table
    )
    codes = data.y.astype(np.int64)
    is_learnt = np.isin(np.arange(len(data.labels)), codes[data.parts == Part.TRAIN])
    order = np.argsort(~is_learnt, kind="stable")
    labels = tuple(data.labels[code] for code in order)
    preparation = replace(data.preparation, classes=labels[: is_learnt.sum()])
    return replace(data, y=np.argsort(order)[codes].astype(float), labels=labels, preparation=preparation)
