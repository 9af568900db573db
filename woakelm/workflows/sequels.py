"""How to read the files that follow the one that a model learnt from."""

from dataclasses import replace

from woakelm.data.table import ReadOptions
from woakelm.data.timing.settings import LabClock
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.vote.classifier import Classifier


def reading_for(model: Predictor | Classifier, options: ReadOptions) -> ReadOptions:
    """New rows go on the model's common interval, and its training file settles what they leave open."""
    options = replace(options, interval=options.interval or model.interval)
    return options.following(model.preparation.conventions)


def lab_reading_for(model: Predictor, sheet: str | None = None) -> ReadOptions:
    return ReadOptions(sheet).following(model.preparation.lab_conventions)


def lab_clock(model: Predictor) -> LabClock:
    """What was said of the lab's times when the model was tuned."""
    lags = model.preparation.lags
    return lags.settings.lab if lags else LabClock()
