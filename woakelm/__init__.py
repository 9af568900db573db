"""Kernel extreme learning machines, tuned by the whale optimisation algorithm."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from woakelm.data.reading import read_table
    from woakelm.errors import WoaKelmError
    from woakelm.export.model_file import load_model
    from woakelm.models.estimator import KELMRegressor
    from woakelm.tuning.estimator import WOAKELMRegressor
    from woakelm.voting.estimator import WOAVotingClassifier

__version__ = "0.2.0"
__all__ = [
    "KELMRegressor",
    "WOAKELMRegressor",
    "WOAVotingClassifier",
    "WoaKelmError",
    "load_model",
    "read_table",
]

# Loaded on first use, so that `woakelm --help` does not wait for SciPy.
_HOMES = {
    "KELMRegressor": "models.estimator",
    "WOAKELMRegressor": "tuning.estimator",
    "WOAVotingClassifier": "voting.estimator",
    "WoaKelmError": "errors",
    "load_model": "export.model_file",
    "read_table": "data.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'woakelm' has no attribute {name!r}")
    return getattr(import_module(f"woakelm.{_HOMES[name]}"), name)
